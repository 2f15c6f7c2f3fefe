"""Polls each watched repository when its turn comes. One that is slow or broken holds up no other."""

import asyncio
from collections.abc import Mapping
from secrets import token_hex

import structlog

from integrations.forge import Forge
from integrations.github.forge import GitHubForge
from integrations.postgres.database import Database
from integrations.tasks import all_of
from review.errors import AccessDenied, Outage
from service.commands.listener import Listener
from service.daemon.notifier import remind
from service.daemon.poller import poll
from service.logs import describe
from service.settings import Settings
from service.store import outages, polls

MAX_AT_ONCE = 8


class Scheduler:
    def __init__(self, settings: Settings, database: Database, forges: Mapping[str, Forge]) -> None:
        self.replica = token_hex(4)
        self._settings, self._database, self._forges = settings, database, forges
        self._listeners: dict[str, tuple[Forge, Listener]] = {}
        self._polling: set[str] = set()
        self._freed = asyncio.Event()

    async def poll_all(self) -> None:
        ids = iter(await self._reachable())

        async def lane() -> None:
            for each in ids:
                await self._poll(each, settle_seconds=0)

        await all_of(lane() for _ in range(MAX_AT_ONCE))

    async def run(self) -> None:
        async with asyncio.TaskGroup() as polls:
            while True:
                self._freed.clear()
                room = MAX_AT_ONCE - len(self._polling)
                due = await self._claim(room)
                for each in due:
                    self._polling.add(each)
                    polls.create_task(self._poll(each, self._settings.settle_seconds))
                if len(due) < room:
                    await asyncio.sleep(min(self._settings.poll_seconds / 4, 1))
                else:
                    await self._freed.wait()

    async def _claim(self, most: int) -> list[str]:
        every, grace = self._settings.poll_seconds, self._settings.stall_seconds
        try:
            idle = await self._reachable() - self._polling
            return await polls.claim(self._database, self.replica, idle, every=every, grace=grace, most=most)
        except Outage as outage:
            structlog.get_logger().warning("polling waits", cause=str(outage))
            return []

    async def _reachable(self) -> set[str]:
        held = any(each.active and each.service == "github" for each in await outages.current(self._database))
        return {name for name, forge in self._forges.items() if not (held and isinstance(forge, GitHubForge))}

    async def _poll(self, repository_id: str, settle_seconds: float) -> None:
        try:
            if forge := self._forges.get(repository_id):
                await polls.report(self._database, repository_id, await self._try(forge, settle_seconds))
        except Outage as outage:
            structlog.get_logger().warning("polling waits", cause=str(outage))
        finally:
            self._polling.discard(repository_id)
            self._freed.set()

    async def _try(self, forge: Forge, settle_seconds: float) -> str | None:
        """Returns what went wrong."""
        try:
            await poll(self._database, forge, settle_seconds=settle_seconds, backlog=self._settings.backlog)
            if isinstance(forge, GitHubForge):
                if self._settings.mode != "shadow":
                    await self._listener(forge).poll()
                await outages.recovered(self._database, "github")
            await remind(self._database, forge, self._settings)
        except Exception as error:
            structlog.get_logger().error("poll failed", repository=forge.repository.name, **describe(error))
            if isinstance(error, Outage) and error.service == "github" and await self._concerns_all(error, forge):
                await outages.extend(self._database, error)
            return describe(error)["cause"]
        return None

    async def _concerns_all(self, outage: Outage, forge: Forge) -> bool:
        """A server error may be one repository's own. It is GitHub's once every other one is failing too."""
        if outage.retry_after is not None or isinstance(outage, AccessDenied):
            return True
        others = [name for name, each in self._forges.items() if isinstance(each, GitHubForge) and each is not forge]
        query = "SELECT 1 FROM repositories WHERE id = ANY(%(ids)s) AND poll_error IS NULL LIMIT 1"
        return not await self._database.row(query, ids=others)

    def _listener(self, forge: GitHubForge) -> Listener:
        known = self._listeners.get(forge.repository.id)
        if known is None or known[0] is not forge:
            known = self._listeners[forge.repository.id] = forge, Listener(self._database, forge)
        return known[1]
