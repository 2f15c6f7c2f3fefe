"""Every comment in a repository, from the two lists that GitHub keeps of them."""

import re
from datetime import UTC, datetime

from pydantic import AwareDatetime

from integrations.forge import FeedKind, IncomingComment
from integrations.github.edits import Edits, History
from integrations.github.http.client import GitHub
from integrations.github.http.pagination import PAGE_SIZE, Listing
from integrations.github.payloads import Written


class _Entry(Written):
    in_reply_to_id: int | None = None
    created_at: AwareDatetime
    updated_at: AwareDatetime

    def as_incoming(self, feed: FeedKind) -> IncomingComment | None:
        """None unless a person wrote it on a pull request."""
        pull = re.search(r"/pull/(\d{1,9})(?:/files)?#", self.url)
        if pull is None or self.person is None:
            return None
        thread = (self.in_reply_to_id or self.id) if feed == "pulls" else None
        place = {"feed": feed, "id": self.id, "number": int(pull[1]), "thread": thread}
        return IncomingComment(**place, author=self.person, body=self.body, at=self.created_at)

    def published_at(self, history: History | None) -> datetime | None:
        """None if it has been edited, or if only its own times can tell and they differ."""
        if history is None:
            return self.created_at if self.updated_at == self.created_at else None
        return None if history.edited else max(self.created_at, history.submitted or self.created_at)


class GitHubFeed:
    def __init__(self, github: GitHub, repository: str, kind: FeedKind) -> None:
        self.kind = kind
        self._github = github
        self._path = f"/repos/{repository}/{kind}/comments"
        self._listing: Listing[_Entry] | None = None
        self._since: datetime | None = None
        self._entries: list[_Entry] = []
        self._edits = Edits[_Entry](github)

    def now(self) -> datetime:
        return self._github.clock.now()

    async def read(self, since: datetime) -> tuple[list[IncomingComment], datetime] | None:
        # An ETag belongs to one address, so the old one is kept for as long as its answer is short.
        keeps = self._since and (since == self._since or (since > self._since and len(self._entries) <= PAGE_SIZE // 2))
        if self._listing is None or not keeps:
            stamp = f"{since.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
            self._listing, self._since = Listing(self._github, self._path, list[_Entry], since=stamp), since
        self._entries = await self._listing.read(polling=True)
        recent = [entry for entry in self._entries if entry.updated_at >= since]
        if not recent:
            return None
        by_people = {entry: comment for entry in recent if (comment := entry.as_incoming(self.kind))}
        # A push or a reaction can bring an old comment back into the list.
        comments = [
            by_people[entry]
            for entry, history in (await self._edits.histories([*by_people])).items()
            if (at := entry.published_at(history)) and at >= since
        ]
        return comments, max(entry.updated_at for entry in recent)
