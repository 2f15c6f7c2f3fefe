"""Runs one queued job, a review through the graph or a reply, and says what becomes of it."""

from collections.abc import Mapping
from dataclasses import dataclass

import structlog

from agents.inputs import ReviewInputs, open_inputs
from graph.context import Context
from graph.run import advance
from graph.wiring import VERSION
from integrations.forge import Forge
from integrations.postgres.checkpoints import Checkpoints
from integrations.postgres.connect import translate_outages
from integrations.postgres.database import Database
from integrations.postgres.job import Job
from integrations.rules.load import load_rules
from memory.store import StoredMemory
from proofs.sandbox import Sandbox
from review.errors import OTHER_SERVICES, AccessDenied, Outage, Superseded, TercetError, TooLarge
from review.excerpt import Excerpts
from review.record import Review, outage_reason
from review.rules import Rules
from service.context import build_context
from service.daemon.notifier import notify
from service.excerpts import gather
from service.intent import with_failing_checks, with_intent
from service.logs import describe
from service.models import Models
from service.proving import executor_for
from service.publish import summary
from service.publish.earlier_threads import with_earlier_ids
from service.publish.publisher import Publisher
from service.replies.job import ReplyJob
from service.settings import Settings
from service.store import announcements, changes, decisions, excerpts, outages, polls, progress, reviews, spend, threads
from service.store.calls import StoredJournal

MAX_ATTEMPTS = 4
RETRY_SECONDS = 10


@dataclass(frozen=True)
class Worker:
    settings: Settings
    database: Database
    models: Models | None
    forges: Mapping[str, Forge]
    sandbox: Sandbox

    async def __call__(self, job: Job) -> float | None:
        with structlog.contextvars.bound_contextvars(review=job.review_id):
            try:
                repository_id = (await reviews.load(self.database, job.review_id)).repository_id
                forge = self.forges.get(repository_id)
                if forge is None:
                    return RETRY_SECONDS
                return await (self._reply(job, job.comment, forge) if job.comment else _Run(self, job, forge).attempt())
            except Superseded:
                return None
            except Outage as outage:
                log = structlog.get_logger()
                (log.error if isinstance(outage, AccessDenied) else log.warning)("waiting", cause=str(outage))
                # Longer than everyone's wait, so that a review which alone provokes the outage lets others by.
                return outages.backoff(job.attempt + 1) if outage.service != "database" else 1
            except Exception as error:
                # Even marking it as failed has failed. Without a wait, the job would be taken again at once, for ever.
                structlog.get_logger().error("the review is stuck", **describe(error))
                return outages.backoff(job.attempt + 1)

    async def _reply(self, job: Job, comment: str, forge: Forge) -> float | None:
        assert forge.host
        try:
            return await ReplyJob(self.settings, self.database, self.models, forge.host, job, comment).attempt()
        except Outage as outage:
            await _hold(self.database, outage)
            raise


async def _hold(database: Database, outage: Outage) -> None:
    """Has all work that needs the service wait."""
    # A forge may be failing this repository alone. Only the poller, which sees them all, can tell.
    if outage.service != "database" and (outage.service in OTHER_SERVICES or outage.retry_after is not None):
        await outages.extend(database, outage)


class _Run:
    def __init__(self, worker: Worker, job: Job, forge: Forge) -> None:
        self._settings, self._database, self._models = worker.settings, worker.database, worker.models
        self._job, self._forge, self._repository = job, forge, forge.repository.id
        self._sandbox = worker.sandbox
        self._rules: Rules | None = None
        self._inputs: ReviewInputs | None = None
        self._published: Review | None = None

    async def attempt(self) -> float | None:
        await spend.settle_lost(self._database)
        if (failed := await reviews.begin_attempt(self._database, self._job)) is None:
            return None
        try:
            review = await self._load()
            if review.status == "failed" or failed >= MAX_ATTEMPTS:
                await self._fail("Its worker died on every attempt.")
            elif review.status != "superseded":
                with translate_outages():
                    await self._review(review)
                failed = 0
        except Outage as outage:
            await self._wait_out(outage)
            raise
        except Superseded:
            if await self._job.still_owned():
                await changes.close(self._database, self._repository, review.change.key, review.id)
        except Exception as error:
            failed += 1
            structlog.get_logger().error("attempt failed", attempt=failed, **describe(error))
            cause = str(error) if isinstance(error, TercetError) else "An internal error; see the log."
            if failed < MAX_ATTEMPTS and not isinstance(error, TooLarge):
                await self._queue_again(f"Attempt {failed} of {MAX_ATTEMPTS} failed. {cause}")
                return RETRY_SECONDS * failed
            await self._fail(cause)
        finally:
            await reviews.end_attempt(self._database, self._job, failed)
        await progress.note_obstacle(self._database, self._job.review_id, None)
        if self._forge.host and self._settings.mode != "shadow":
            await polls.wake(self._database, self._repository)  # The poll is what sets the gate.
        return None

    async def _wait_out(self, outage: Outage) -> None:
        await _hold(self._database, outage)
        if outage.service != "database":
            await progress.note_obstacle(self._database, self._job.review_id, outage)
            await self._queue_again(outage_reason(str(outage)))

    async def _queue_again(self, why: str) -> None:
        if (review := await self._load()).status in ("queued", "running"):
            await self._save(review.but(status="queued", reason=review.reason if review.was_read else why))

    async def _review(self, review: Review) -> None:
        unposted = review.status not in ("queued", "running")
        async with self._forge.checkout(review.change) as (change, source):
            review = review.but(change=change, status="running" if review.status == "queued" else review.status)
            checkpoints = Checkpoints(self._database, self._job.ensure_owned)
            if review.graph not in (None, VERSION):
                await checkpoints.adelete_thread(review.id)
            if review.graph != VERSION and not review.was_read:
                review = await with_intent(review, source, self._forge.host)
                await self._announce(review)
            await self._save(review := review.but(graph=VERSION, reason=review.reason if review.was_read else ""))
            async with open_inputs(source, self._settings.home, tier=self._settings.tier) as inputs:
                self._rules, self._inputs = inputs.rules, inputs
                if not review.was_read and review.authority != inputs.rules.authority:
                    # The console needs to know who may override, most of all if the review gets no further.
                    await self._save(review := review.but(authority=inputs.rules.authority))
                answered = (await reviews.load(self._database, review.id)).answered
                review = await advance(answered, await self._context(review, inputs), checkpoints)
                if unposted and not self._published:
                    await self._publish(review)
        # The graph still has the checks that failed when it began.
        await self._save(review.but(intent=(self._published or answered).intent))
        if any(call.usage.output_tokens and not call.estimated for call in review.calls[len(answered.calls) :]):
            await outages.recovered(self._database, "model", "budget")
        cost = round(review.usage.cost_usd, 4)
        structlog.get_logger().info(review.status, change=change.label, verdict=review.verdict, cost_usd=cost)

    async def _context(self, review: Review, inputs: ReviewInputs) -> Context:
        journal = StoredJournal(self._database, self._settings, self._job)
        budget, change = await spend.budget(self._database, self._settings, review.id), review.change.key
        prior = None if review.was_read else await reviews.latest(self._database, self._repository, change, read=True)
        return build_context(
            self._settings,
            inputs,
            self._models.agents(inputs, journal, budget, review.calls) if self._models else None,
            executor=executor_for(
                self._settings, self._sandbox, review.change, inputs.unmasked, journal, self._job.aside
            ),
            prior=prior,
            dismissals=await decisions.dismissals(self._database, self._repository, change),
            withdrawals=await decisions.withdrawals(self._database, review.id),
            memory=StoredMemory(self._database, self._repository),
            recognise=self._recognise,
            publish=self._publish,
        )

    async def _recognise(self, review: Review) -> Review:
        if self._forge.host is None or self._settings.mode == "shadow":
            return review
        return await with_earlier_ids(self._forge.host.discussion(review.change.pull_number), review)

    async def _announce(self, review: Review) -> None:
        host, change = self._forge.host, review.change
        if (
            host
            and self._settings.mode != "shadow"
            and await announcements.begin(self._database, self._repository, change)
        ):
            await summary.announce(host.discussion(change.pull_number, still_owner=self._job.ensure_owned), change.head)

    async def _publish(self, review: Review) -> None:
        review = await with_failing_checks(review, self._forge.host)
        shown = await self._keep_excerpts(review)
        # Saved first, so that whatever is posted is on record even if the worker dies in the middle.
        await self._save(review if review.status == "failed" else review.but(status="running"))
        review = review.but(override=(await self._load()).override)
        rules = self._rules or await self._load_rules(review)
        if host := self._forge.host:
            closed = [finding.id for finding in review.findings if not finding.is_open]
            await threads.mark_closed(self._database, self._repository, review.change.key, closed)
            await Publisher(host, self._settings, rules, self._job.ensure_owned).publish(review, excerpts=shown)
        await self._job.ensure_owned()
        if self._settings.mode != "shadow":
            await announcements.end(self._database, self._repository, review.change.key)
        await notify(self._database, self._forge, review, self._settings, rules)
        self._published = review

    async def _keep_excerpts(self, review: Review) -> Excerpts | None:
        if self._inputs is None or review.status == "failed":
            return None
        known = await excerpts.load(self._database, review)
        if (shown := await gather(review, self._inputs, known)) is not known:
            await excerpts.save(self._database, review.id, shown)
        return shown

    async def _load_rules(self, review: Review) -> Rules:
        """The team's rules, for a review that has failed without them. If they cannot be had, it says the least."""
        try:
            async with self._forge.checkout(review.change) as (_, source):
                return await load_rules(source, [])
        except Exception as error:
            structlog.get_logger().warning("the rules could not be read", **describe(error))
            return Rules(max_comments=0)

    async def _fail(self, cause: str) -> None:
        review = await self._load()
        if review.status != "failed":
            review = review.but(status="failed", verdict=None, reason=f"The review could not be finished. {cause}")
        try:
            await self._publish(review)
        except Outage:
            raise
        except TercetError as error:
            structlog.get_logger().error("the failure could not be posted", cause=str(error))

    async def _load(self) -> Review:
        return (await reviews.load(self._database, self._job.review_id)).review

    async def _save(self, review: Review) -> None:
        await self._job.ensure_owned()
        if not await reviews.save(self._database, review, self._job, unposted=self._settings.mode == "shadow"):
            raise Superseded(f"Review {review.id} has been superseded.")
