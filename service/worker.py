"""Runs one queued review through the graph, and says what becomes of its job."""

import random
from collections.abc import Mapping
from dataclasses import dataclass

import structlog

from agents.budget import Budget
from checks.masking import MaskedSource
from graph.context import Context
from graph.run import advance
from integrations.forge import Forge
from integrations.github.forge import GitHubForge
from integrations.postgres.connect import naming_outages
from integrations.postgres.consumer import Job
from integrations.postgres.database import Database
from integrations.rules_file import load_rules
from memory.store import StoredMemory
from review.errors import AccessDenied, Outage, Superseded, TercetError, TooLarge
from review.record import Review
from review.rules import Rules
from review.source import Source
from service import changes, decisions, reviews
from service.journal import StoredJournal
from service.logs import describe
from service.models import Models
from service.paging import page
from service.publishing.publisher import Publisher
from service.settings import Settings

MOST_ATTEMPTS = 4
RETRY_SECONDS = 10


@dataclass(frozen=True)
class Worker:
    settings: Settings
    database: Database
    models: Models | None
    forges: Mapping[str, Forge]

    async def __call__(self, job: Job) -> float | None:
        with structlog.contextvars.bound_contextvars(review=job.review_id):
            try:
                repository_id = (await reviews.load(self.database, job.review_id)).repository_id
                return await _Run(self, job, self.forges[repository_id]).attempt()
            except Outage as outage:
                log = structlog.get_logger()
                (log.error if isinstance(outage, AccessDenied) else log.warning)("waiting", cause=str(outage))
                return max(outage.retry_after or 0, RETRY_SECONDS * random.uniform(0.5, 1.5))


class _Run:
    def __init__(self, worker: Worker, job: Job, forge: Forge) -> None:
        self._settings, self._database, self._models = worker.settings, worker.database, worker.models
        self._job, self._forge, self._repository = job, forge, forge.repository.id
        self._github = forge if isinstance(forge, GitHubForge) else None
        self._rules = Rules()

    async def attempt(self) -> float | None:
        """An attempt is counted before it begins, so that one which kills the worker counts too."""
        attempt = await reviews.count_attempt(self._database, self._job.review_id, +1)
        review = await self._load()
        if review.status == "superseded":
            return None
        try:
            if review.status == "failed" or attempt > MOST_ATTEMPTS:
                await self._park("Its worker died on every attempt.")
                return None
            with naming_outages():
                await self._review(review)
            await reviews.count_attempt(self._database, review.id, -attempt)
        except Outage:
            await reviews.count_attempt(self._database, review.id, -1)
            raise
        except Superseded:
            if await self._job.still_owned():
                await changes.close(self._database, self._repository, review.change.key, review.id)
        except Exception as error:
            structlog.get_logger().error("attempt failed", attempt=attempt, **describe(error))
            if attempt < MOST_ATTEMPTS and not isinstance(error, TooLarge):
                return RETRY_SECONDS * attempt
            await self._park(
                str(error) if isinstance(error, TercetError) else "An internal error; see the daemon's log."
            )
        return None

    async def _review(self, review: Review) -> None:
        async with self._forge.checkout(review.change) as (change, source):
            review = review.but(change=change, status="running" if review.status == "queued" else review.status)
            await self._save(review)
            self._rules = await load_rules(source, [file.path for file in await source.diff()])
            if review.status == "running" and (publisher := self._publisher()):
                await publisher.begin(review)
            context = await self._context(review, source)
            answered = (await reviews.load(self._database, review.id)).answered
            review = await advance(answered, context, self._database.checkpointer())
        await self._save(review)
        cost = round(review.usage.cost_usd, 4)
        structlog.get_logger().info(review.status, change=change.label, verdict=review.verdict, cost_usd=cost)

    async def _context(self, review: Review, source: Source) -> Context:
        masked, journal = MaskedSource(source), StoredJournal(self._database, review.id)
        budget, change = Budget(self._settings.review_budget_usd, await journal.spent()), review.change.key
        return Context(
            unmasked=source,
            source=masked,
            rules=self._rules,
            desk=self._models.desk(masked, journal, budget, self._rules, review.calls) if self._models else None,
            checks_suffice=self._settings.static_only,
            max_revisions=self._settings.max_revisions,
            prior=None if review.trace else await reviews.latest(self._database, self._repository, change, read=True),
            dismissals=await decisions.dismissals(self._database, self._repository, change),
            memory=StoredMemory(self._database, self._repository),
            publish=self._publish,
        )

    async def _publish(self, review: Review) -> None:
        # Saved first, so that whatever is posted is on record even if the worker dies in the middle.
        await self._save(review if review.status == "failed" else review.but(status="running"))
        if publisher := self._publisher():
            await publisher.publish(review)
        await self._ensure_owned()
        await page(self._database, self._repository, review, self._github, self._settings, self._rules)

    def _publisher(self) -> Publisher | None:
        return self._github and Publisher(self._github, self._settings, self._rules, self._ensure_owned)

    async def _park(self, cause: str) -> None:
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
        await self._ensure_owned()
        if not await reviews.save(self._database, review):
            raise Superseded(f"Review {review.id} has been superseded.")

    async def _ensure_owned(self) -> None:
        if not await self._job.still_owned():
            raise Superseded(f"Review {self._job.review_id} is no longer this worker's.")
