"""The shapes in which GitHub describes a repository and a pull request. Gitea uses the same."""

from urllib.parse import urlsplit

from pydantic import AliasPath, Field

from integrations.forge import NotFound
from review.change import Change
from review.errors import ForgeKind
from review.value import Text, Value


class User(Value):
    login: str


class Place(Value):
    id: int
    full_name: str
    html_url: str

    def key(self, forge: ForgeKind) -> str:
        """The repository's id in Tercet, which survives a rename."""
        return f"{forge}:{urlsplit(self.html_url).netloc}:{self.id}"


class Repo(Place):
    clone_url: str
    archived: bool = False


class Delivery(Value):
    """What a webhook sends."""

    repository: Place


class Label(Value):
    name: Text


class Tip(Value):
    ref: Text
    sha: str


class Authored(Value):
    id: int
    author: str | None = Field(None, validation_alias=AliasPath("user", "login"))
    """None when the account is gone."""
    url: str = Field(validation_alias="html_url")


class Pull(Authored):
    number: int
    state: str
    title: Text
    body: Text | None = None
    draft: bool = False
    labels: tuple[Label, ...] = ()
    head: Tip
    base: Tip
    home: Place = Field(validation_alias=AliasPath("base", "repo"))

    def as_change(self, repository: str) -> Change:
        return Change(
            repository=repository,
            number=self.number,
            head=self.head.sha,
            branch=self.head.ref,
            target=self.base.ref,
            target_hint=self.base.sha,
            title=self.title,
            description=self.body or "",
            author=self.author,
            url=self.url,
            draft=self.draft,
            labels=tuple(label.name for label in self.labels),
        )

    def ensure_in(self, repo: Place) -> None:
        """Raises if it is another repository's. An old name redirects only until another repository takes it."""
        if self.home.id != repo.id:
            raise NotFound(f"{repo.full_name} is now the name of another repository. Check --repo.")

    def has_left(self, repo: Place) -> bool:
        return (self.home.id, self.home.full_name) != (repo.id, repo.full_name)
