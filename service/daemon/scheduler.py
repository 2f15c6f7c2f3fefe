"""Polls each watched repository when its turn comes. One that is slow or broken holds up no other."""

import asyncio
from collections.abc import Mapping
from secrets import token_hex

import structlog

from integrations.forge import Forge, Host
from integrations.postgres.database import Database
from integrations.tasks import all_of
from review.errors import Outage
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
        self._listeners: dict[str, Listener] = {}
        self._polling: set[str] = set()
        self._freed = asyncio.Event()

    async def poll_all(self) -> None:
        ids = iter(await self._reachable())

        async def lane() -> None:
            for repository_id in ids:
                await self._poll(repository_id, settle_seconds=0)

        await all_of(lane() for _ in range(MAX_AT_ONCE))

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            while True:
                self._freed.clear()
                room = MAX_AT_ONCE - len(self._polling)
                due = await self._claim(room)
                for repository_id in due:
                    self._polling.add(repository_id)
                    tasks.create_task(self._poll(repository_id, self._settings.settle_seconds))
                if len(due) < room:
                    await asyncio.sleep(min(self._settings.poll_seconds / 4, 1))
                else:
                    await self._freed.wait()

    async def _claim(self, limit: int) -> list[str]:
        every, grace = self._settings.poll_seconds, self._settings.stall_seconds
        try:
            idle = await self._reachable() - self._polling
            return await polls.claim(self._database, self.replica, idle, every=every, grace=grace, limit=limit)
        except Outage as outage:
            structlog.get_logger().warning("polling waits", cause=str(outage))
            return []

    async def _reachable(self) -> set[str]:
        held = await outages.held(self._database)
        return {name for name, forge in self._forges.items() if not (forge.host and forge.host.kind in held)}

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
        """Polls one repository, and returns what went wrong."""
        try:
            await poll(self._database, forge, settle_seconds=settle_seconds, backlog=self._settings.backlog)
            if host := forge.host:
                if self._settings.mode != "shadow":
                    await self._listener(host).poll()
                await outages.recovered(self._database, host.kind)
            await remind(self._database, forge, self._settings)
        except Exception as error:
            structlog.get_logger().error("poll failed", repository=forge.repository.name, **describe(error))
            if isinstance(error, Outage) and forge.host and await self._concerns_all(error, forge.host):
                await outages.extend(self._database, error)
            return describe(error)["cause"]
        return None

    async def _concerns_all(self, outage: Outage, host: Host) -> bool:
        """Whether a whole forge is down. A server error may be one repository's own, until all others fail too."""
        if outage.service != host.kind:
            return False
        if outage.concerns_all:
            return True
        hosts = filter(None, (forge.host for forge in self._forges.values()))
        others = [other.repository.id for other in hosts if other.kind == host.kind and other is not host]
        return not await polls.any_healthy(self._database, others)

    def _listener(self, host: Host) -> Listener:
        known = self._listeners.get(host.repository.id)
        if known is None or known.host is not host:
            known = self._listeners[host.repository.id] = Listener(self._database, host)
        return known
