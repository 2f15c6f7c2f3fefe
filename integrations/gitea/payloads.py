"""The parts of Gitea's answers that Tercet reads, beyond those in `integrations.payloads`."""

from typing import Annotated

from pydantic import AliasPath, AwareDatetime, BeforeValidator, Field

from integrations import forge, payloads
from integrations.forge import FeedKind, IncomingComment, ReviewVerdict
from integrations.payloads import LONG_AGO, Spare, Time, is_marked
from review.value import Text, Value

ACTIONS = -2
"""The id of Gitea Actions. The API shows any other bot's account just as it shows a person's."""
VERDICTS: dict[str, ReviewVerdict] = {"APPROVED": "approve", "REQUEST_CHANGES": "request-changes"}


class Repo(payloads.Repo):
    empty: bool
    mirror: bool
    has_pull_requests: bool
    may_push: bool = Field(False, validation_alias=AliasPath("permissions", "push"))
    is_admin: bool = Field(False, validation_alias=AliasPath("permissions", "admin"))

    @property
    def takes_pull_requests(self) -> bool:
        return self.has_pull_requests and not self.mirror


class Pull(payloads.Pull):
    updated_at: AwareDatetime


class Issue(Value):
    """A pull request as the list of issues has it. That list costs Gitea no work in git."""

    id: int
    number: int
    updated_at: AwareDatetime


class Written(payloads.Authored, forge.Comment):
    account: int = Field(0, validation_alias=AliasPath("user", "id"))
    """Below zero for a deleted account, and for Gitea Actions."""
    by_bot: Annotated[bool, BeforeValidator(lambda account: account == ACTIONS)] = Field(
        False, validation_alias=AliasPath("user", "id")
    )
    updated_at: Time = LONG_AGO

    @property
    def person(self) -> str | None:
        """Its author, unless that is Gitea Actions or Tercet, or is gone."""
        return self.author if self.account > 0 and not is_marked(self.body) else None


class Comment(Written):
    original_author: Text = ""
    """Set on a comment that was copied from another forge, which then bears the name of whoever copied it."""
    pull_request_url: Spare = ""
    created_at: Time = LONG_AGO

    def as_incoming(self, feed: FeedKind, thread: int | None = None) -> IncomingComment | None:
        """None unless it is on a pull request, and as a person first wrote it."""
        number = self.pull_request_url.rpartition("/")[2]
        unedited = self.updated_at == self.created_at != LONG_AGO
        if not (number.isdecimal() and self.person and unedited) or self.original_author:
            return None
        place = {"feed": feed, "id": self.id, "number": int(number), "thread": thread}
        return IncomingComment(**place, author=self.person, body=self.body, at=self.created_at)


class CodeComment(Comment):
    path: Text
    position: int
    original_position: int
    """Its line before the change, where `position` is 0."""
    commit_id: Spare = ""
    """The commit that last changed its line."""
    resolver: Text | None = Field(None, validation_alias=AliasPath("resolver", "login"))
    resolver_account: int = Field(0, validation_alias=AliasPath("resolver", "id"))

    @property
    def place(self) -> tuple[str, int, int]:
        return self.path, self.position, self.original_position


class Event(Value):
    """An entry in a pull request's timeline."""

    type: str
    review_id: int = 0
    body: Text = ""
    created_at: AwareDatetime


class Review(Written):
    """Its body stays as it was submitted. An edit changes only its event."""

    state: str
    commit_id: Spare = ""
    dismissed: bool
    comments_count: int
    begun_at: Time = Field(LONG_AGO, validation_alias="submitted_at")
    """Whatever Gitea calls it, this is when its draft was begun."""

    @property
    def is_for_the_feed(self) -> bool:
        """Whether a person submitted it, it stands, and it says something."""
        says_something = self.state in VERDICTS or (self.state == "COMMENT" and self.body.strip())
        return bool(self.person and says_something and not self.dismissed)

    def as_incoming(self, number: int, event: Event | None) -> IncomingComment | None:
        """None if an edit has left nothing of it."""
        verdict, body = VERDICTS.get(self.state), self.body if event and event.body == self.body else ""
        if not (verdict or body):
            return None
        said = {"author": self.person, "body": body, "verdict": verdict, "commit": self.commit_id or None}
        at = event.created_at if event else self.begun_at
        return IncomingComment(feed="reviews", id=self.id, number=number, at=at, **said)

    def as_posted(self) -> forge.PostedReview:
        state = "DISMISSED" if self.dismissed else self.state.replace("REQUEST_CHANGES", "CHANGES_REQUESTED")
        return forge.PostedReview(
            **self.model_dump(include={*forge.Comment.model_fields}), state=state, commit=self.commit_id
        )


class Reaction(Value):
    content: str
    author: str | None = Field(None, validation_alias=AliasPath("user", "login"))


class Status(Value):
    id: int
    context: str
    status: Spare = ""
    description: Spare = ""


class Label(payloads.Label):
    id: int


class Ref(Value):
    sha: str = Field(validation_alias=AliasPath("object", "sha"))


class Account(payloads.User):
    id: int


class Team(Value):
    id: int
    name: Text
    permission: str
    code: str = Field("none", validation_alias=AliasPath("units_map", "repo.code"))

    @property
    def administers(self) -> bool:
        return self.permission in ("admin", "owner")

    @property
    def may_push(self) -> bool:
        return self.administers or self.code == "write"


class Permission(Value):
    permission: str
