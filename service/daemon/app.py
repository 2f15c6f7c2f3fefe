"""The outer loop: poll, record, queue, work."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import structlog

from integrations.git.local import LocalForge
from integrations.postgres import queue
from integrations.postgres.consumer import Consumer
from integrations.postgres.database import Database, open_database
from integrations.settings import reveal
from integrations.tasks import first_of
from proofs.sandbox import MAX_WAITING
from review.errors import BadInput, Outage
from service import names
from service.daemon import retention
from service.daemon.scheduler import Scheduler
from service.daemon.watchlist import Watchlist
from service.daemon.worker import Worker
from service.logs import describe
from service.models import Models, open_models
from service.proving import open_sandbox
from service.servers import open_servers
from service.settings import Settings
from service.store import outages, polls, spend


class Daemon:
    def __init__(self, settings: Settings, database: Database, models: Models | None, watchlist: Watchlist) -> None:
        self.settings, self.database, self.watchlist, self.forges = settings, database, watchlist, watchlist.forges
        self._scheduler = Scheduler(settings, database, self.forges)
        worker = Worker(settings, database, models, self.forges, open_sandbox(settings))
        self._consumer = Consumer(
            database,
            worker,
            self._open_queues,
            concurrency=settings.concurrency,
            stall_seconds=settings.stall_seconds,
            max_aside=MAX_WAITING if settings.proof_envs else 0,
        )

    async def run_once(self) -> None:
        """Polls once, works until nothing can run, and sets the gates."""
        if self.watchlist.outage and not self.forges:
            raise self.watchlist.outage
        began = await polls.now(self.database)
        await self._scheduler.poll_all()
        await first_of(self._consumer.run(), self._consumer.until_idle(), *self._chores())
        await self._scheduler.settle_gates(began)
        await retention.clean_up(self.database, self.settings)

    async def run_until(self, stop: Awaitable[object]) -> None:
        async def poll_then_drain() -> None:
            await first_of(stop, self._scheduler.run(), *self._chores())
            structlog.get_logger().info("stopping")
            with suppress(Outage, TimeoutError):
                await asyncio.wait_for(polls.release(self.database, self._scheduler.replica), 2)
            await self._consumer.drain(self.settings.drain_seconds)

        await first_of(self._consumer.run(), poll_then_drain())

    def _chores(self) -> list[Awaitable[None]]:
        return [
            _every(self.settings.stall_seconds / 3, "settling lost calls", lambda: spend.settle_lost(self.database)),
            _every(retention.EVERY_SECONDS, "tidying", lambda: retention.clean_up(self.database, self.settings)),
            _every(self.settings.stall_seconds / 3, "announcing", lambda: self.watchlist.announce(self.database)),
            self.watchlist.keep_fresh(self.database),
        ]

    async def _open_queues(self) -> list[str]:
        """The queues that can run now. Acting on a person's word needs no model and no money, so it goes on."""
        held = await outages.held(self.database)
        lanes: list[queue.Lane] = ["quick"] if held & {"model", "budget"} else list(queue.PRIORITY)
        return [
            queue.queue_name(name, lane)
            for name, forge in self.forges.items()
            if not (forge.host and forge.host.kind in held)
            for lane in lanes
        ]


async def _every(seconds: float, name: str, chore: Callable[[], Awaitable[object]]) -> None:
    while True:
        await asyncio.sleep(seconds)
        try:
            await chore()
        except Exception as error:
            structlog.get_logger().error(f"{name} failed", **describe(error))


@asynccontextmanager
async def open_daemon(settings: Settings) -> AsyncIterator[Daemon]:
    if not settings.repos and not settings.github_app_id:
        raise BadInput(f"There is nothing to watch. Give --repo or TERCET_REPOS a path, {names.forms()}.")
    url, connections = reveal(settings.database_url), settings.concurrency * 2 + 4
    async with open_models(settings) as models, open_servers(settings) as servers:
        if models is None and not settings.static_only:
            raise BadInput(
                "There is no model key. Set ANTHROPIC_API_KEY, or pass --model none for static checks alone."
            )
        async with open_database(url, settings.home, connections=connections) as database:
            watchlist = Watchlist(settings, servers)
            await watchlist.refresh(database)
            await outages.try_again_now(database)
            await queue.end_backoff(database)
            try:
                yield Daemon(settings, database, models, watchlist)
            finally:
                await watchlist.withdraw(database)


async def apply_local_answers(settings: Settings, database: Database, repository: str) -> None:
    """Act on the answers given about a local repository. That needs no model and posts nothing, so no daemon."""
    forge = await LocalForge.open(Path(repository))

    async def quick_queue() -> list[str]:
        return [queue.queue_name(forge.repository.id, "quick")]

    worker = Worker(settings, database, None, {forge.repository.id: forge}, open_sandbox(settings))
    consumer = Consumer(database, worker, quick_queue, concurrency=1, stall_seconds=settings.stall_seconds)
    await first_of(consumer.run(), consumer.until_idle())
