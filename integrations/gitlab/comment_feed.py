"""Every comment and verdict on a project's merge requests. GitLab has no list of them, so each that moved is read."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, NamedTuple

import structlog
from pydantic import AwareDatetime

from integrations.forge import FeedKind, IncomingComment, NotFound, ReviewVerdict
from integrations.gitlab import approvals, graphql
from integrations.gitlab.client import GitLab
from integrations.gitlab.merge_request import MergeRequestApi, Thread
from integrations.gitlab.payloads import is_bot
from integrations.payloads import is_marked
from review.errors import Outage
from review.value import Value

if TYPE_CHECKING:
    from integrations.gitlab.forge import GitLabForge

QUIET = timedelta(seconds=65)
"""A note moves its merge request's time only if that is more than a minute old."""
VERDICTS: dict[str, ReviewVerdict] = {"APPROVED": "approve", "CHANGES_REQUESTED": "request-changes"}


class _Moved(Value):
    iid: int
    updated_at: AwareDatetime


class _Reading(NamedTuple):
    comments: list[IncomingComment]
    settled: bool
    """Whether any later note will move the merge request."""


class RecentComments:
    """Reads once in each poll, for all three feeds."""

    def __init__(self, gitlab: GitLab, forge: "GitLabForge") -> None:
        self.clock = gitlab.clock
        self._gitlab, self._forge = gitlab, forge
        self._poll: int | None = None
        self._since: datetime | None = None
        self._readings: dict[_Moved, _Reading] = {}
        self._unread = False
        """Whether a merge request could not be read. The others are heard, but the feed does not move on."""

    async def since(self, since: datetime) -> tuple[list[IncomingComment], datetime] | None:
        reaches_further = self._since is None or since < self._since
        if reaches_further or self._poll != self._forge.polls:
            await self._refresh(since, {} if reaches_further else self._readings)
        comments = [one for reading in self._readings.values() for one in reading.comments if one.at >= since]
        if self._unread:
            return comments, since
        # A time from the list, which came first. A later note's would hide one that came while the others were read.
        return (comments, max(moved.updated_at for moved in self._readings)) if self._readings else None

    async def _refresh(self, since: datetime, known: dict[_Moved, _Reading]) -> None:
        poll, path = self._forge.polls, f"{self._forge.project.api}/merge_requests"
        listed = await self._gitlab.listing(path, _Moved, updated_after=(since - QUIET).isoformat(), sort="asc")
        now, readings = self.clock.now(), {}
        self._unread = False
        for moved in listed:
            if not ((reading := known.get(moved)) and reading.settled):
                request = MergeRequestApi(self._gitlab, self._forge.project, moved.iid)
                try:
                    reading = _Reading(await _incoming(request, since), settled=moved.updated_at + QUIET <= now)
                except (Outage, NotFound) as error:
                    if isinstance(error, Outage) and error.concerns_all:
                        raise
                    change = f"{self._forge.repository.name}#{moved.iid}"
                    structlog.get_logger().warning("comments wait to be read", change=change, cause=str(error))
                    self._unread = True
                    continue
            readings[moved] = reading
        self._readings, self._poll, self._since = readings, poll, since


@dataclass(frozen=True)
class Feed:
    kind: FeedKind
    recent: RecentComments

    def now(self) -> datetime:
        return self.recent.clock.now()

    async def read(self, since: datetime) -> tuple[list[IncomingComment], datetime] | None:
        found = await self.recent.since(since)
        return found and ([comment for comment in found[0] if comment.feed == self.kind], found[1])


async def _incoming(request: MergeRequestApi, since: datetime) -> list[IncomingComment]:
    threads = await request.threads()
    return [*await _comments(request, threads, since), *await _verdicts(request, threads, since)]


async def _comments(request: MergeRequestApi, threads: list[Thread], since: datetime) -> list[IncomingComment]:
    notes = {
        note: thread.first.id if thread.is_inline else None
        for thread in threads
        for note in thread.written
        if note.created_at >= since and _is_by_a_person(note.login, note.body)
    }
    edited = {note.id for note in notes if note.updated_at != note.created_at}
    if edited:
        edited -= await graphql.unedited_notes(request.gitlab, request.project.path, request.number)
    return [
        IncomingComment(
            feed="pulls" if thread else "issues",
            id=note.id,
            number=request.number,
            author=note.login,
            body=note.body,
            thread=thread,
            at=note.created_at,
        )
        for note, thread in notes.items()
        if note.id not in edited
    ]


async def _verdicts(request: MergeRequestApi, threads: list[Thread], since: datetime) -> list[IncomingComment]:
    if not any(thread.first.system and thread.first.created_at >= since for thread in threads):
        return []
    return [
        IncomingComment(
            feed="reviews",
            id=verdict.id,
            number=request.number,
            author=verdict.author,
            body="",
            at=verdict.at,
            verdict=VERDICTS[verdict.state],
            commit=verdict.commit,
        )
        for verdict in await approvals.read(request, threads)
        if verdict.state in VERDICTS and _is_by_a_person(verdict.author, verdict.body)
    ]


def _is_by_a_person(login: str | None, body: str) -> bool:
    return login is not None and not is_bot(login) and not is_marked(body)
