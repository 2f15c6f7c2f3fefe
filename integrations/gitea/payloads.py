"""The parts of Gitea's answers that Tercet reads, beyond those in `integrations.payloads`."""

from datetime import UTC, datetime
from typing import Annotated

from pydantic import AliasPath, AwareDatetime, Field

from integrations import forge, payloads
from integrations.answers import or_else
from integrations.forge import FeedKind, IncomingComment
from integrations.payloads import Spare
from review.value import Text, Value

LONG_AGO = datetime.fromtimestamp(0, UTC)
Time = Annotated[AwareDatetime, or_else(LONG_AGO)]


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


class Comment(payloads.Authored, forge.Comment):
    account: int = Field(0, validation_alias=AliasPath("user", "id"))
    """Below zero for a deleted account, and for Gitea Actions."""
    original_author: Text = ""
    """Set on a comment that was copied from another forge, which then bears the name of whoever copied it."""
    pull_request_url: Spare = ""
    created_at: Time = LONG_AGO
    updated_at: Time = LONG_AGO

    def as_incoming(self, feed: FeedKind, thread: int | None = None) -> IncomingComment | None:
        """None unless it is on a pull request, and as a person first wrote it."""
        number = self.pull_request_url.rpartition("/")[2]
        by_person = self.account > 0 and not self.original_author
        unedited = self.updated_at == self.created_at != LONG_AGO
        if not (number.isdecimal() and self.author and by_person and unedited):
            return None
        place = {"feed": feed, "id": self.id, "number": int(number), "thread": thread}
        return IncomingComment(**place, author=self.author, body=self.body, at=self.created_at)


class CodeComment(Comment):
    path: Text
    position: int
    original_position: int
    """Its line before the change, where `position` is 0."""
    commit_id: Spare = ""
    """The commit that last changed its line."""

    @property
    def place(self) -> tuple[str, int, int]:
        return self.path, self.position, self.original_position


class Review(payloads.Authored, forge.Comment):
    state: str
    commit_id: Spare = ""
    dismissed: bool
    comments_count: int
    updated_at: Time = LONG_AGO

    def as_posted(self) -> forge.PostedReview:
        state = "DISMISSED" if self.dismissed else self.state.replace("REQUEST_CHANGES", "CHANGES_REQUESTED")
        return forge.PostedReview(
            id=self.id, author=self.author, url=self.url, body=self.body, state=state, commit=self.commit_id
        )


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
