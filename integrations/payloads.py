"""The shapes in which GitHub describes a repository, a pull request and an issue. Gitea uses the same."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import AliasPath, AwareDatetime, Field, OnErrorOmit, model_validator

from integrations.answers import or_else
from integrations.forge import MARKER_START, Ending, NotFound
from review.change import Change
from review.intent import Issue
from review.value import Text, Value

Spare = Annotated[Text, or_else("")]
"""A text that is not worth the loss of its item."""
LONG_AGO = datetime.fromtimestamp(0, UTC)
Time = Annotated[AwareDatetime, or_else(LONG_AGO)]


def is_marked(body: str) -> bool:
    """Whether a Tercet wrote it. With a person's token, nothing else tells Tercet's text from that person's."""
    return body.startswith(MARKER_START) or body.rpartition("\n")[2].startswith(MARKER_START)


class User(Value):
    login: str


class Place(Value):
    id: int
    full_name: str
    html_url: str


class Repo(Place):
    clone_url: str
    archived: bool = False


class Label(Value):
    name: Text


class Tip(Value):
    ref: Text
    sha: str = Field(pattern="^[0-9a-f]*$")


class Authored(Value):
    id: int
    author: Text | None = Field(None, validation_alias=AliasPath("user", "login"))
    """None when the account is gone."""
    url: Spare = Field("", validation_alias="html_url")

    @model_validator(mode="before")
    @classmethod
    def _names_its_author(cls, given: object) -> object:
        """A damaged author must not pass for an account that is gone."""
        match given:
            case {"user": None | {"login": str()}}:
                return given
        raise ValueError("it names no author")


class Pull(Authored):
    number: int = Field(gt=0, lt=2**31)
    state: Literal["open", "closed"]
    title: Spare
    body: Text | None = None
    draft: bool = False
    merged: bool = False
    """GitHub leaves it out of a list."""
    updated_at: Time = LONG_AGO
    labels: Annotated[tuple[OnErrorOmit[Label], ...], or_else(())] = ()
    head: Tip
    base: Tip
    home: Place = Field(validation_alias=AliasPath("base", "repo"))
    origin: Annotated[int | None, or_else(None)] = Field(None, validation_alias=AliasPath("head", "repo", "id"))
    """The repository that the head is in, unless that is gone."""

    def as_change(self, repository: str, target_tip: str | None = None) -> Change:
        return Change(
            repository=repository,
            number=self.number,
            head=self.head.sha,
            branch=self.head.ref,
            target=self.base.ref,
            target_hint=target_tip or self.base.sha,
            title=self.title,
            description=self.body or "",
            author=self.author,
            url=self.url,
            # On Gitea, anyone who may read a repository can push a pull request that has no branch.
            from_fork=self.origin != self.home.id or self.head.ref.startswith("refs/"),
            draft=self.draft,
            labels=tuple(label.name for label in self.labels),
        )

    def as_ending(self, repository: str) -> Ending | None:
        return Ending(merged=self.merged, change=self.as_change(repository)) if self.state == "closed" else None

    def ensure_in(self, repo: Place) -> None:
        """Raises if it is another repository's. An old name redirects only until another repository takes it."""
        if self.home.id != repo.id:
            raise NotFound(f"{repo.full_name} is now the name of another repository. Check --repo.")

    def has_left(self, repo: Place) -> bool:
        return (self.home.id, self.home.full_name) != (repo.id, repo.full_name)


class Numbered(Value):
    """What the address of an issue leads to. That may be a pull request, or an issue in another repository."""

    number: int
    html_url: str
    title: Spare = ""
    body: Spare = ""

    def as_issue_of(self, repo: Place) -> Issue | None:
        at_home = self.html_url.lower() == f"{repo.html_url}/issues/{self.number}".lower()
        return Issue(number=self.number, title=self.title, body=self.body) if at_home else None
