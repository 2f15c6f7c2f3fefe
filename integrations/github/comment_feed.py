"""Every comment in a repository, from the two lists that GitHub keeps of them."""

import re
from datetime import UTC, datetime

from pydantic import AliasPath, Field

from integrations.forge import FeedKind, IncomingComment
from integrations.github.http.client import GitHub
from integrations.github.http.pagination import PAGE_SIZE, Listing
from integrations.github.payloads import Comment


class _Entry(Comment):
    account: str | None = Field(None, validation_alias=AliasPath("user", "type"))
    in_reply_to_id: int | None = None
    created_at: datetime
    updated_at: datetime

    def as_incoming(self, feed: FeedKind) -> IncomingComment | None:
        pull = re.search(r"/pull/(\d+)(?:/files)?#", self.url)
        if pull is None or self.author is None or self.account == "Bot" or self.updated_at != self.created_at:
            return None
        thread = (self.in_reply_to_id or self.id) if feed == "pulls" else None
        place = {"feed": feed, "id": self.id, "number": int(pull[1]), "thread": thread}
        return IncomingComment(**place, author=self.author, body=self.body, at=self.created_at)


class GitHubFeed:
    def __init__(self, github: GitHub, repository: str, kind: FeedKind) -> None:
        self.kind = kind
        self._github = github
        self._path = f"/repos/{repository}/{kind}/comments"
        self._listing: Listing[_Entry] | None = None
        self._since: datetime | None = None
        self._entries: list[_Entry] = []

    async def read(self, since: datetime) -> tuple[list[IncomingComment], datetime] | None:
        # An ETag belongs to one address, so the old one is kept for as long as its answer is short.
        if self._listing is None or (since != self._since and len(self._entries) > PAGE_SIZE // 2):
            stamp = f"{since.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
            self._listing, self._since = Listing(self._github, self._path, list[_Entry], since=stamp), since
        self._entries = await self._listing.read(polling=True)
        recent = [entry for entry in self._entries if entry.updated_at >= since]
        if not recent:
            return None
        comments = [comment for entry in recent if (comment := entry.as_incoming(self.kind))]
        return comments, max(entry.updated_at for entry in recent)
