"""The parts of GitHub's answers that Tercet reads."""

from typing import Literal
from urllib.parse import urlsplit

from pydantic import AliasPath, Field

from review.change import Change
from review.value import Text, Value

StatusState = Literal["pending", "success", "failure", "error"]


class User(Value):
    login: str


class Viewer(Value):
    login: str | None = Field(None, validation_alias=AliasPath("data", "viewer", "login"))


class Place(Value):
    id: int
    full_name: str
    html_url: str

    @property
    def host(self) -> str:
        return urlsplit(self.html_url).netloc

    @property
    def key(self) -> str:
        return f"github:{self.host}:{self.id}"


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


class Comment(Authored):
    """A comment in the conversation, or the body of a review."""

    body: Text = ""


class PostedReview(Comment):
    state: str
    commit: str | None = Field(None, validation_alias="commit_id")


class CommitStatus(Value):
    context: str
    state: StatusState
    description: Text | None = None


class InlineComment(Comment):
    review: int | None = Field(None, validation_alias="pull_request_review_id")
    reply_to: int | None = Field(None, validation_alias="in_reply_to_id")
    commit: str = Field(validation_alias="original_commit_id")
    """The head that it was written about."""
