"""Every comment and review on a repository's pull requests. A feed asks Gitea again only after some activity."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from datetime import datetime
from typing import Final

from integrations.forge import IncomingComment
from integrations.gitea import threads
from integrations.gitea.activity import Activity
from integrations.gitea.client import Gitea
from integrations.gitea.payloads import Comment, Event, Issue, Review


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


@dataclass
class _Reading:
    """One pull request's reviews, and what each feed has made of them."""

    reviews: list[Review]
    version: int | None
    """The activity's version under which it holds. None if it holds until the pull request moves."""
    inline: list[threads.Threaded] | None = None
    events: dict[int, Event] | None = None


class MovedPulls:
    """Gitea has no list of reviews or inline comments, so each pull request that has moved is read, once for both."""

    def __init__(self, gitea: Gitea, repo: str, activity: Activity) -> None:
        self.gitea, self.repo, self._activity = gitea, repo, activity
        self._version: int | None = None
        self._since: datetime | None = None
        self._readings: dict[Issue, _Reading] = {}

    async def since(self, since: datetime) -> dict[Issue, _Reading]:
        version = self._activity.version
        if self._version != version or self._since is None or since < self._since:
            query = {"type": "pulls", "state": "all", "since": _stamp(since)}
            moved = await self.gitea.listing(f"{self.repo}/issues", list[Issue], **query)
            self._readings = {pull: await self._reading(pull, version) for pull in moved}
            self._version, self._since = version, since
        return {pull: reading for pull, reading in self._readings.items() if pull.updated_at >= since}

    async def _reading(self, pull: Issue, version: int) -> _Reading:
        if (known := self._readings.get(pull)) and known.version in (None, version):
            return known
        settled = self._activity.has_settled(pull.updated_at)
        reviews = await self.gitea.listing(f"{self.repo}/pulls/{pull.number}/reviews", list[Review])
        return _Reading(reviews, None if settled else version)


class _PullFeed(ABC):
    def __init__(self, pulls: MovedPulls) -> None:
        self._gitea, self._repo, self._pulls = pulls.gitea, pulls.repo, pulls

    def now(self) -> datetime:
        return self._gitea.clock.now()

    async def read(self, since: datetime) -> tuple[list[IncomingComment], datetime] | None:
        moved = await self._pulls.since(since)
        incoming = [item for pull, reading in moved.items() for item in await self._on(pull, reading, since)]
        return (incoming, max(pull.updated_at for pull in moved)) if moved else None

    @abstractmethod
    async def _on(self, pull: Issue, reading: _Reading, since: datetime) -> list[IncomingComment]: ...


class InlineFeed(_PullFeed):
    kind: Final = "pulls"

    async def _on(self, pull: Issue, reading: _Reading, since: datetime) -> list[IncomingComment]:
        if reading.inline is None:
            reading.inline = await threads.read(self._gitea, f"{self._repo}/pulls/{pull.number}", reading.reviews)
        return [
            written
            for comment, review, reply_to in reading.inline
            # A comment that waited in a draft is published with its review, long after it was written.
            if max(comment.updated_at, review.updated_at) >= since
            if (written := comment.as_incoming(self.kind, reply_to or comment.id))
        ]


class ReviewFeed(_PullFeed):
    kind: Final = "reviews"

    async def _on(self, pull: Issue, reading: _Reading, since: datetime) -> list[IncomingComment]:
        found = [
            review.as_incoming(pull.number, (await self._events(pull, reading)).get(review.id))
            for review in reading.reviews
            if review.is_for_the_feed and review.updated_at >= since
        ]
        return [review for review in found if review and review.at >= since]

    async def _events(self, pull: Issue, reading: _Reading) -> dict[int, Event]:
        """Each review's last entry in the timeline. Only that tells when it was submitted, and shows an edit."""
        if reading.events is None:
            begun = min(review.begun_at for review in reading.reviews if review.is_for_the_feed)
            timeline = f"{self._repo}/issues/{pull.number}/timeline"
            events = await self._gitea.unpaged(timeline, list[Event], since=_stamp(begun))
            reading.events = {event.review_id: event for event in events if event.type == "review"}
        return reading.events


def _stamp(at: datetime) -> str:
    return at.isoformat(timespec="seconds")
