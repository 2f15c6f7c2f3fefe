"""The outer loop: poll, record, queue, work."""

import asyncio
import signal
from collections.abc import AsyncIterator, Awaitable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import structlog

from integrations.forge import Forge
from integrations.git.local import LocalForge
from integrations.github.forge import GitHubForge
from integrations.postgres.consumer import Consumer
from integrations.postgres.database import Database, open_database
from integrations.postgres.queue import queue_name
from integrations.tasks import all_of, first_of
from review.errors import BadInput, Outage
from service import repositories
from service.commands.listener import Listener
from service.forges import open_forge, open_github
from service.logs import describe
from service.models import Models, open_models
from service.paging import remind
from service.poller import poll
from service.settings import Settings, reveal
from service.worker import Worker

DRAIN_SECONDS = 20


class Daemon:
    def __init__(self, settings: Settings, database: Database, models: Models | None, forges: list[Forge]) -> None:
        self.settings, self.database = settings, database
        self.forges = {forge.repository.id: forge for forge in forges}
        self._listeners = {
            forge.repository.id: Listener(database, forge)
            for forge in forges
            if isinstance(forge, GitHubForge) and settings.mode != "shadow"
        }
        self._consumer = Consumer(
            database,
            Worker(settings, database, models, self.forges),
            lambda: [queue_name(each, quick=quick) for each in self.forges for quick in (False, True)],
            concurrency=settings.concurrency,
            stall_seconds=settings.stall_seconds,
        )

    async def run_once(self) -> None:
        """Poll once, then work until nothing can run."""
        await all_of(self._poll(forge, settle_seconds=0) for forge in self.forges.values())
        await first_of(self._consumer.run(), self._consumer.until_idle())

    async def run_until(self, stop: Awaitable[object]) -> None:
        async def poll_then_drain() -> None:
            await first_of(stop, *map(self._keep_polling, self.forges.values()))
            structlog.get_logger().info("stopping")
            await self._consumer.drain(DRAIN_SECONDS)

        await first_of(self._consumer.run(), poll_then_drain())

    async def _keep_polling(self, forge: Forge) -> None:
        while True:
            wait = await self._poll(forge, self.settings.settle_seconds)
            await asyncio.sleep(max(wait, self.settings.poll_seconds))

    async def _poll(self, forge: Forge, settle_seconds: float) -> float:
        """Returns how long the forge has asked us to stay away."""
        try:
            await poll(self.database, forge, settle_seconds)
            if listener := self._listeners.get(forge.repository.id):
                await listener.poll()
            await remind(self.database, forge, self.settings)
        except Exception as error:
            structlog.get_logger().error("poll failed", repository=forge.repository.name, **describe(error))
            return (error.retry_after or 0) if isinstance(error, Outage) else 0
        return 0


@asynccontextmanager
async def open_daemon(settings: Settings) -> AsyncIterator[Daemon]:
    if not settings.repos:
        raise BadInput("There is nothing to watch. Pass --repo OWNER/NAME or a path, or set TERCET_REPOS.")
    if not settings.static_only and settings.anthropic_api_key is None:
        raise BadInput("There is no model key. Set ANTHROPIC_API_KEY, or pass --model none for static checks alone.")
    async with open_models(settings) as models, open_github(settings) as github:
        forges = [await open_forge(name, github) for name in settings.repos]
        url, connections = reveal(settings.database_url), settings.concurrency * 2 + 4
        async with open_database(url, settings.home, connections=connections) as database:
            for forge in forges:
                await repositories.register(database, forge.repository)
            yield Daemon(settings, database, models, forges)


async def conclude(settings: Settings, database: Database, repository: str) -> None:
    """Act on the answers given about a local repository. That needs no model and posts nothing, so no daemon."""
    forge = await LocalForge.open(Path(repository))
    worker = Worker(settings, database, None, {forge.repository.id: forge})
    queues = [queue_name(forge.repository.id, quick=True)]
    consumer = Consumer(database, worker, lambda: queues, concurrency=1, stall_seconds=settings.stall_seconds)
    await first_of(consumer.run(), consumer.until_idle())


async def serve(settings: Settings) -> None:
    from service.web.app import build_app
    from service.web.server import serving

    stop = asyncio.Event()
    for each in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(each, stop.set)
    async with AsyncExitStack() as stack:
        daemon = await stack.enter_async_context(open_daemon(settings))
        port = await stack.enter_async_context(serving(build_app(), *settings.address))
        listen = f"{settings.address[0]}:{port}"
        structlog.get_logger().info("started", repositories=len(daemon.forges), model=settings.model, listen=listen)
        await daemon.run_until(stop.wait())
