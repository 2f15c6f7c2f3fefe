"""Every comment on a repository's pull requests. A feed asks Gitea again only after there has been activity."""

from datetime import datetime
from typing import Final

from integrations.forge import IncomingComment
from integrations.gitea import threads
from integrations.gitea.activity import Activity
from integrations.gitea.client import Gitea
from integrations.gitea.payloads import Comment, Issue


class ConversationFeed:
    kind: Final = "issues"

    def __init__(self, gitea: Gitea, repo: str, activity: Activity) -> None:
        self._gitea, self._path, self._activity = gitea, f"{repo}/issues/comments", activity
        self._version: int | None = None
        self._comments: list[Comment] = []

    def now(self) -> datetime:
        return self._gitea.clock.now()

    async def read(self, since: datetime) -> tuple[list[IncomingComment], datetime] | None:
        if self._version != (version := self._activity.version):
            self._comments = await self._gitea.listing(self._path, list[Comment], since=_stamp(since))
            self._version = version
        recent = [comment for comment in self._comments if comment.updated_at >= since]
        incoming = [written for comment in recent if (written := comment.as_incoming(self.kind))]
        return (incoming, max(comment.updated_at for comment in recent)) if recent else None


class InlineFeed:
    """Gitea has no list of these, so each pull request that has moved is read through."""

    kind: Final = "pulls"

    def __init__(self, gitea: Gitea, repo: str, activity: Activity) -> None:
        self._gitea, self._repo, self._activity = gitea, repo, activity
        self._version: int | None = None
        self._comments: dict[Issue, list[threads.Threaded]] = {}
        self._settled: set[Issue] = set()

    def now(self) -> datetime:
        return self._gitea.clock.now()

    async def read(self, since: datetime) -> tuple[list[IncomingComment], datetime] | None:
        if self._version != (version := self._activity.version):
            await self._refresh(since)
            self._version = version
        incoming = [
            written
            for comments in self._comments.values()
            for comment, review, reply_to in comments
            # A comment that waited in a draft is published with its review, long after it was written.
            if max(comment.updated_at, review.updated_at) >= since
            if (written := comment.as_incoming(self.kind, reply_to or comment.id))
        ]
        return (incoming, max(pull.updated_at for pull in self._comments)) if self._comments else None

    async def _refresh(self, since: datetime) -> None:
        moved = await self._gitea.listing(
            f"{self._repo}/issues", list[Issue], type="pulls", state="all", since=_stamp(since)
        )
        self._comments = {
            pull: self._comments[pull]
            if pull in self._settled
            else await threads.read(self._gitea, f"{self._repo}/pulls/{pull.number}")
            for pull in moved
        }
        self._settled = {pull for pull in moved if self._activity.has_settled(pull.updated_at)}


def _stamp(at: datetime) -> str:
    return at.isoformat(timespec="seconds")
