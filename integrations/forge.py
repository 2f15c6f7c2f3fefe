"""Everything that Tercet does on a forge. CONTRIBUTING.md tells how to add one.

A call raises `Outage` if the forge is down, and `NotFound`, `Forbidden` or `Rejected` if it refuses.
A write is never retried here: one that failed may have been stored, and only the caller can tell.
"""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from datetime import datetime
from typing import Literal, Protocol

from review.change import Change, Repository
from review.errors import TercetError
from review.intent import Issue
from review.policy.gate import State
from review.source import Source
from review.value import Text, Value

STATUS_CONTEXT = "tercet"
"""The name of the status that a branch's protection requires."""
MARKER_START = "<!-- tercet:"
"""The first line of every comment that Tercet writes starts with this, or else the last line does."""

StatusState = State
Event = Literal["COMMENT", "REQUEST_CHANGES", "APPROVE"]
FeedKind = Literal["issues", "pulls", "reviews"]
"""The conversation, the threads on lines of code, and submitted reviews."""
ReviewVerdict = Literal["approve", "request-changes"]
Feature = Literal["suggestions", "threads", "dismissals", "reviews", "required status"]
"""What a forge may lack: one-click fixes, replying in and resolving a thread, dismissing a review, reviews that
hold comments or request changes, and a way to require a status, without which a change that has none may merge."""
Check = Callable[[], Awaitable[object]]
"""Awaited before a write, which it stops by raising."""


class NotFound(TercetError):
    """It does not exist, or the token may not see it: a forge does not say which."""


class Forbidden(TercetError):
    """The token is good but lacks a permission. Other repositories may be fine, so this is no outage."""


class NoStatus(Forbidden):
    """One change's status cannot be set, or not yet. The token is not at fault, and other changes may be fine."""


class Rejected(TercetError):
    """The forge understood a write and would not take it."""


class Comment(Value):
    id: int
    author: str | None
    """None when the account is gone."""
    url: str
    body: Text = ""
    by_bot: bool = False
    """Where the forge can tell."""


class PostedReview(Comment):
    state: str
    commit: str | None

    @property
    def is_verdict(self) -> bool:
        return self.state in ("APPROVED", "CHANGES_REQUESTED", "DISMISSED")


class InlineComment(Comment):
    review: int | None
    reply_to: int | None
    """The first comment of its thread, unless it is that comment."""
    commit: str
    """The head that it was written about."""


class Draft(Value):
    """An inline comment that is yet to be posted."""

    path: str
    line: int
    end_line: int
    side: Literal["new", "old"]
    body: str


class IncomingComment(Value):
    """A comment on a pull request or a review of it, as a person first wrote it."""

    feed: FeedKind
    id: int
    number: int
    author: str
    body: Text
    """Empty for a review whose body has been edited."""
    thread: int | None = None
    """The first comment of its thread. None in the conversation."""
    at: datetime
    verdict: ReviewVerdict | None = None
    commit: str | None = None
    """The head that a review is of."""

    @property
    def key(self) -> str:
        return f"{self.feed}-{self.id}"


class ThreadState(Value):
    """What people have done with a thread that Tercet opened."""

    first: int
    """The id of its first comment, which `body`, `up` and `down` describe."""
    body: Text
    resolved_by: str | None
    """None if it is open, or if Tercet, a bot or an account that is gone resolved it."""
    up: int
    down: int
    """The 👍 and 👎 of everyone but Tercet."""


class Ending(Value):
    """How a pull request ended."""

    merged: bool
    change: Change
    """With the head that it ended at, wherever its branch has gone since."""


class QueueEntry(Value):
    """A commit that a merge queue has built, and wants checked before it merges."""

    head: str
    target: Text
    changes: dict[int, str]
    """Every pull request in the commit, by number, with the head that it was queued at."""


class Forge(Protocol):
    """One repository, on a server or on disk."""

    @property
    def repository(self) -> Repository: ...

    @property
    def host(self) -> "Host | None":
        """The same repository as a place where people talk. None on disk."""

    async def open_changes(self) -> Sequence[Change]:
        """Every open change, drafts too, most recently updated first. Each one's `target_hint` is its target's tip.

        Cheap when nothing has moved.
        """

    async def current(self, change: Change) -> Change | None:
        """The change as it is this moment, or None if it has been closed."""

    async def default_branch(self) -> Change | None:
        """The tip of the default branch, as an empty change. None in an empty repository."""

    def checkout(self, change: Change) -> AbstractAsyncContextManager[tuple[Change, Source]]:
        """The change with its merge base filled in, and its code. No work tree is made."""


class Host(Forge, Protocol):
    """A repository on a server, with pull requests and people."""

    @property
    def kind(self) -> str:
        """The name of its `ForgeKind`."""

    @property
    def lacks(self) -> frozenset[Feature]:
        """What Tercet must do without here."""

    @property
    def idle(self) -> bool:
        """Whether the last poll found no open pull request."""

    @property
    def outdated(self) -> bool:
        """Whether its name no longer leads straight to it, so that it should be opened again."""

    @property
    def rate_limit_remaining(self) -> int | None: ...

    async def change(self, number: int) -> Change:
        """A pull request, open or not."""

    async def ending(self, number: int) -> Ending | None:
        """None while the pull request is open. Raises `BadInput` if there is none, as `change` does."""

    async def issue(self, number: int) -> Issue | None:
        """None if there is none here: the number may be a pull request's, or the issue may have moved elsewhere."""

    async def failing_checks(self, change: Change) -> Collection[str]:
        """The names of its head's checks whose latest result is a failure, as far as the token may see them."""

    def discussion(
        self, number: int, *, still_current: Check | None = None, still_owner: Check | None = None
    ) -> "Discussion":
        """Each write first asks whether it is `still_current`, and last whether this process is `still_owner`.

        Only the first may make a request to the forge.
        """

    def comment_feeds(self) -> Sequence["CommentFeed"]:
        """New feeds. Keep them, and read them after each `open_changes`: they are cheap when nothing has moved."""

    async def queue_entries(self) -> Sequence[QueueEntry]:
        """The commits that merge queues have built. Cheap when nothing has moved."""

    async def status_holders(self) -> Mapping[str, str]:
        """What holds each open change's status, by its key, where that is not the commit. A new one has none yet."""

    async def fetched_merge_base(self, change: Change) -> str | None:
        """The merge base of a listed change, if it can be told with no request."""

    async def can_write(self, login: str) -> bool:
        """Whether the person may push to the repository. False if the forge will not say."""

    async def in_team(self, login: str, team: str) -> bool:
        """Whether the person is in `org/team`. False if the forge will not say."""

    async def missing_permissions(self, *, posts: bool, gates: bool) -> list[str]:
        """What the token lacks, each with its cure. Finding out changes nothing on the forge."""


class Discussion(Protocol):
    """What is written on one pull request. Lists are oldest first."""

    async def login(self) -> str:
        """The name under which Tercet's comments appear."""

    async def comments(self) -> Sequence[Comment]: ...

    async def reviews(self) -> Sequence[PostedReview]: ...

    async def inline_comments(self) -> Sequence[InlineComment]: ...

    async def inline_comment(self, comment_id: int) -> InlineComment | None: ...

    async def post_comment(self, body: str) -> None: ...

    async def edit_comment(self, comment: Comment, body: str) -> None: ...

    async def post_review(self, head: str, body: str, drafts: Sequence[Draft], event: Event = "COMMENT") -> None:
        """Posts the drafts together. Raises `Rejected` if any one of them is unacceptable.

        Without `reviews`, it can only approve.
        """

    async def withdraw_review(self, review: PostedReview, message: str) -> None:
        """Makes a verdict count no more. Without `dismissals`, this works only on one that has no inline comments."""

    async def post_inline(self, head: str, draft: Draft) -> None: ...

    async def edit_inline(self, comment: InlineComment, body: str) -> None: ...

    async def reply(self, thread: int, body: str) -> None:
        """Replies in the thread that begins with this comment. Needs `threads`."""

    async def resolve_threads(self, first_comments: Sequence[int]) -> None:
        """Resolves the threads that begin with these comments. Needs `threads`."""

    async def unresolve_threads(self, first_comments: Sequence[int]) -> None:
        """Opens the threads that begin with these comments again. Needs `threads`."""

    async def thread_states(self) -> Sequence[ThreadState]:
        """The threads that Tercet opened. Resolving and reacting leave no trace in any feed."""

    async def thumbs_up(self, comment: IncomingComment) -> None:
        """Reacts to a comment or a review. Doing so again changes nothing."""

    async def status(self, head: str) -> tuple[StatusState, str] | None:
        """The gate's state and description as they stand, whoever set them."""

    async def set_status(self, head: str, state: StatusState, description: str, url: str | None = None) -> None:
        """Sets the gate, with a link to `url`. Writes nothing if the commit has that state and description already."""

    async def add_label(self, name: str) -> None: ...

    async def remove_label(self, name: str) -> None: ...

    async def request_review(self, reviewer: str) -> None:
        """Asks a login, or `org/team`, for a review. One at a time, since one bad name fails a whole request."""


class CommentFeed(Protocol):
    """One kind of comment, or the reviews, on every pull request of a repository."""

    @property
    def kind(self) -> FeedKind: ...

    def now(self) -> datetime:
        """The time by the forge's clock."""

    async def read(self, since: datetime) -> tuple[list[IncomingComment], datetime] | None:
        """People's unedited comments since then, and the time of the latest comment of any sort. None if there is none.

        Whoever has write access can edit a comment, and it still bears its first author's name.
        A review is left out if it is dismissed, or has neither a verdict nor a body.
        """


class Server(Protocol):
    """One forge's server, and Tercet's identity on it."""

    async def open(self, path: str) -> Host:
        """Opens `owner/name`. Raises `BadInput` if there is no such repository."""

    async def owned_by(self, owner: str) -> Sequence[Host]:
        """The repositories of a user or an organisation that Tercet may see, less the archived ones."""

    async def installed_owners(self) -> Sequence[str]:
        """The owners that have installed Tercet as an app. A token has none."""

    async def close(self) -> None: ...
