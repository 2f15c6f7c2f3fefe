"""Every comment in a repository, from the two lists that GitHub keeps of them."""

import re
from datetime import UTC, datetime

import structlog
from pydantic import AliasPath, AwareDatetime, Field

from integrations.forge import MARKER_START, FeedKind, Forbidden, IncomingComment, NotFound
from integrations.github import graphql
from integrations.github.http.client import GitHub
from integrations.github.http.pagination import PAGE_SIZE, Listing
from integrations.payloads import Authored
from review.value import Text, Value

_HISTORIES = """query($ids: [ID!]!) { nodes(ids: $ids) {
  id ... on Comment { lastEditedAt } ... on PullRequestReviewComment { pullRequestReview { submittedAt } } } }"""


class _Entry(Authored):
    node_id: str
    body: Text = ""
    account: str | None = Field(None, validation_alias=AliasPath("user", "type"))
    in_reply_to_id: int | None = None
    created_at: AwareDatetime
    updated_at: AwareDatetime

    def as_incoming(self, feed: FeedKind) -> IncomingComment | None:
        """None unless a person wrote it on a pull request."""
        pull = re.search(r"/pull/(\d{1,9})(?:/files)?#", self.url)
        if pull is None or self.author is None or self.account == "Bot":
            return None
        thread = (self.in_reply_to_id or self.id) if feed == "pulls" else None
        place = {"feed": feed, "id": self.id, "number": int(pull[1]), "thread": thread}
        return IncomingComment(**place, author=self.author, body=self.body, at=self.created_at)

    @property
    def addresses_tercet(self) -> bool:
        return "/tercet" in self.body.lower() and not self.body.startswith(MARKER_START)


class _History(Value):
    id: str
    edited: datetime | None = Field(validation_alias="lastEditedAt")
    submitted: AwareDatetime | None = Field(None, validation_alias=AliasPath("pullRequestReview", "submittedAt"))
    """When a comment that waited in a draft was published with its review."""


class _Answer(graphql.Answer):
    histories: tuple[_History | None, ...] = Field((), validation_alias=AliasPath("data", "nodes"))


class GitHubFeed:
    def __init__(self, github: GitHub, repository: str, kind: FeedKind) -> None:
        self.kind = kind
        self._github = github
        self._path = f"/repos/{repository}/{kind}/comments"
        self._listing: Listing[_Entry] | None = None
        self._since: datetime | None = None
        self._entries: list[_Entry] = []
        self._published: dict[_Entry, datetime | None] = {}
        """When each comment that addresses Tercet was published. None if it has been edited."""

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
        await self._learn_histories([entry for entry in by_people if entry.addresses_tercet])
        # A push or a reaction can bring an old comment back into the list.
        comments = [
            comment for entry, comment in by_people.items() if (at := self._published_at(entry)) and at >= since
        ]
        return comments, max(entry.updated_at for entry in recent)

    def _published_at(self, entry: _Entry) -> datetime | None:
        return self._published.get(entry) if entry.addresses_tercet else _by_its_times(entry)

    async def _learn_histories(self, entries: list[_Entry]) -> None:
        """A comment's own times do not tell an edit: a new one's often differ, and a quick edit leaves them equal."""
        self._published = {entry: self._published[entry] for entry in entries if entry in self._published}
        unknown = [entry for entry in entries if entry not in self._published]
        for start in range(0, len(unknown), PAGE_SIZE):
            self._published |= await self._ask(unknown[start : start + PAGE_SIZE])

    async def _ask(self, entries: list[_Entry]) -> dict[_Entry, datetime | None]:
        """Leaves out those that GraphQL does not show, so that they are asked about again."""
        ids = [entry.node_id for entry in entries]
        try:
            answer = await graphql.ask(self._github, _HISTORIES, _Answer, "show edits", "pull requests: read", ids=ids)
        except (Forbidden, NotFound) as refusal:
            structlog.get_logger().warning("a command that may have been edited is ignored", cause=str(refusal))
            return {entry: _by_its_times(entry) for entry in entries}
        histories = {history.id: history for history in answer.histories if history}
        return {
            entry: None if history.edited else max(entry.created_at, history.submitted or entry.created_at)
            for entry in entries
            if (history := histories.get(entry.node_id))
        }


def _by_its_times(entry: _Entry) -> datetime | None:
    return entry.created_at if entry.updated_at == entry.created_at else None
