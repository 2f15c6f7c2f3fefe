"""One attempt at answering a comment: work the answer out, store it, then post it."""

import asyncio
from dataclasses import dataclass

import structlog

from integrations.forge import Host
from integrations.postgres.database import Database
from integrations.postgres.job import Job
from integrations.tasks import first_of
from reports.pull_request import answers
from review.errors import Outage, Superseded
from review.record import Review
from service.logs import describe
from service.models import Models
from service.publish.optional import optional
from service.replies.composer import Composer
from service.replies.request import ReplyRequest
from service.replies.thread import Thread
from service.settings import Settings
from service.store import reviews, spend
from service.store.replies import ReplyResult, ReplyRow

MAX_ATTEMPTS = 3
RETRY_SECONDS = 10
GRACE_SECONDS = 60
"""How long a reply may keep its change's review or a person's decision waiting. Giving way wastes a call."""


class _Preempted(Exception):
    """The model is slow, and more urgent work waits for the change."""


@dataclass(frozen=True)
class ReplyJob:
    settings: Settings
    database: Database
    models: Models | None
    host: Host
    job: Job
    key: str
    """The comment's key."""

    async def attempt(self) -> float | None:
        """Returns the seconds after which to try again, or None when it is over. Raises `Outage` and `Superseded`."""
        await spend.settle_lost(self.database)
        row = self._row
        if (pending := await row.begin_attempt()) is None:
            return None
        try:
            # The attempt after the last one only says that it has failed.
            if self.settings.mode != "shadow" and pending.attempts <= MAX_ATTEMPTS + 1:
                request = ReplyRequest.model_validate_json(pending.request)
                await first_of(
                    self._answer(request, pending.result, gives_up=pending.attempts > MAX_ATTEMPTS),
                    self._yield_to_urgent_work(),
                )
        except _Preempted:
            await row.refund_attempt()
            return 0
        except Outage:
            await row.refund_attempt()
            raise
        except Superseded:
            raise
        except Exception as error:
            structlog.get_logger().error("attempt failed", attempt=pending.attempts, **describe(error))
            return RETRY_SECONDS * pending.attempts
        await row.close()
        return None

    @property
    def _row(self) -> ReplyRow:
        return ReplyRow(self.database, self.host.repository.id, self.key)

    async def _yield_to_urgent_work(self) -> None:
        await asyncio.sleep(GRACE_SECONDS)
        while not await self.job.holds_up_others():  # noqa: ASYNC110
            await asyncio.sleep(1)
        raise _Preempted

    async def _answer(self, request: ReplyRequest, result: ReplyResult | None, *, gives_up: bool) -> None:
        if result is None:
            review = await self._review()
            if await self.host.current(review.change) is None:
                return
            thread, history = await self._thread(request), await self._row.history()
            composer = Composer(self.settings, self.database, self.host, self.job, request, review, thread, history)
            result = await (
                composer.store(ReplyResult("failed", answers.FAILED)) if gives_up else composer.settle(self.models)
            )
        # Read afresh: a worker that was taken for dead may have posted meanwhile.
        thread = await self._thread(request)
        with optional("answer a comment"):
            if result.body:
                await thread.post_once(result.body)
            elif result.outcome in ("thanked", "acknowledged"):
                await thread.discussion.thumbs_up(request.comment)
        structlog.get_logger().info("reply", comment=self.key, outcome=result.outcome)

    async def _review(self) -> Review:
        """The change's latest review that has findings to talk about. There may have been pushes since the comment."""
        first, repository_id, _ = await reviews.load(self.database, self.job.review_id)
        return await reviews.latest(self.database, repository_id, first.change.key, read=True) or first

    async def _thread(self, request: ReplyRequest) -> Thread:
        discussion = self.host.discussion(request.comment.number, still_owner=self.job.ensure_owned)
        return await Thread.read(discussion, request.comment, can_reply="threads" not in self.host.lacks)
