"""People's reviews. GitHub has no list of them, but each moves its pull request in the list that a poll reads."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Final

from integrations.forge import IncomingComment, NotFound, ReviewVerdict
from integrations.github.edits import Edits
from integrations.github.http.client import GitHub
from integrations.github.http.pagination import Listing
from integrations.github.payloads import Written
from integrations.payloads import LONG_AGO, Time

SETTLE = timedelta(seconds=5)
"""Times are whole seconds, so a recent one may yet stand for a second event. One list may also lag behind another."""
VERDICTS: dict[str, ReviewVerdict] = {"APPROVED": "approve", "CHANGES_REQUESTED": "request-changes"}


class _Review(Written):
    state: str
    commit_id: str | None = None
    submitted_at: Time = LONG_AGO

    def as_incoming(self, number: int) -> IncomingComment | None:
        """None unless a person submitted it, it stands, and it says something."""
        verdict = VERDICTS.get(self.state)
        if self.person is None or not (verdict or (self.state == "COMMENTED" and self.body.strip())):
            return None
        said = {"author": self.person, "body": self.body, "verdict": verdict, "commit": self.commit_id}
        return IncomingComment(feed="reviews", id=self.id, number=number, at=self.submitted_at, **said)


@dataclass
class _Pull:
    listing: Listing[_Review]
    reviews: list[_Review] = field(default_factory=list)
    complete_for: datetime | None = None
    """While the pull request bears this time, it has no further review."""


class ReviewFeed:
    kind: Final = "reviews"

    def __init__(self, github: GitHub, repository: str, listed: Callable[[], Mapping[int, datetime]]) -> None:
        """`listed` gives the time at which each open pull request was last updated."""
        self._github, self._path, self._listed = github, f"/repos/{repository}/pulls", listed
        self._open: set[int] = set()
        self._closed: dict[int, datetime] = {}
        self._pulls: dict[int, _Pull] = {}
        self._edits = Edits[_Review](github)

    def now(self) -> datetime:
        return self._github.clock.now()

    async def read(self, since: datetime) -> tuple[list[IncomingComment], datetime] | None:
        listed = self._listed()
        if not (moved := self._moved(listed, since)):
            return None
        self._pulls = {number: self._pulls.get(number) or self._unread(number) for number in moved}
        for number, updated_at in moved.items():
            await self._refresh(self._pulls[number], updated_at)
        recent = {
            review: incoming
            for number, pull in self._pulls.items()
            for review in pull.reviews
            if review.submitted_at >= since and (incoming := review.as_incoming(number))
        }
        return await self._without_edits(recent), max([since, *listed.values()])

    def _moved(self, listed: Mapping[int, datetime], since: datetime) -> dict[int, datetime]:
        """One that has left the list counts as moved, since a review may have come just before its close."""
        self._closed |= dict.fromkeys(self._open - listed.keys(), self.now())
        self._closed = {number: at for number, at in self._closed.items() if at >= since}
        self._open = set(listed)
        return {number: at for number, at in {**self._closed, **listed}.items() if at >= since}

    def _unread(self, number: int) -> _Pull:
        return _Pull(Listing(self._github, f"{self._path}/{number}/reviews", list[_Review]))

    async def _refresh(self, pull: _Pull, updated_at: datetime) -> None:
        if pull.complete_for != updated_at:
            settled = updated_at + SETTLE <= self.now()
            with suppress(NotFound):
                pull.reviews = await pull.listing.read(polling=True)
            pull.complete_for = updated_at if settled else None

    async def _without_edits(self, reviews: Mapping[_Review, IncomingComment]) -> list[IncomingComment]:
        kept = []
        for review, history in (await self._edits.histories([*reviews])).items():
            incoming = reviews[review]
            if history and not history.edited:
                kept.append(incoming)
            # An edit may have taken the marker off Tercet's own approval.
            elif incoming.verdict and incoming.author != await self._github.login():
                kept.append(incoming.but(body=""))
        return kept
