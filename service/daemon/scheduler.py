"""Polls each watched repository when its turn comes. One that is slow or broken holds up no other."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping
from datetime import datetime
from functools import partial
from secrets import token_hex

import structlog

from integrations.forge import Forge, Host
from integrations.postgres.database import Database
from integrations.tasks import all_of
from review.errors import Outage, TercetError
from service.commands import threads
from service.commands.listener import Listener
from service.daemon import overrides
from service.daemon.endings import finish_closed
from service.daemon.gatekeeper import Gatekeeper
from service.daemon.notifier import remind
from service.daemon.poller import Listing, list_only, poll
from service.logs import describe
from service.publish import summary
from service.settings import Settings
from service.store import announcements, changes, gates, outages, polls

MAX_AT_ONCE = 8
MIN_SWEEP_SECONDS = 5

Work = Callable[[Forge], Awaitable[None]]


class Scheduler:
    def __init__(self, settings: Settings, database: Database, forges: Mapping[str, Forge]) -> None:
        self.replica = token_hex(4)
        self._settings, self._database, self._forges = settings, database, forges
        self._listeners: dict[str, Listener] = {}
        self._polling: set[str] = set()
        self._freed = asyncio.Event()

    async def poll_all(self) -> None:
        await self._visit_all(await self._reachable(), partial(self._poll, once=True))

    async def settle_gates(self, since: datetime) -> None:
        """Sets the gates of the repositories in which a review has moved, and starts nothing."""
        if self._settings.mode != "shadow":
            due = await polls.active(self._database, await self._reachable(), since)
            await self._visit_all(due, self._settle_gate)

    async def _visit_all(self, repository_ids: Iterable[str], work: Work) -> None:
        ids = iter(repository_ids)

        async def lane() -> None:
            for repository_id in ids:
                await self._visit(repository_id, work)

        await all_of(lane() for _ in range(MAX_AT_ONCE))

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            while True:
                self._freed.clear()
                room = MAX_AT_ONCE - len(self._polling)
                due = await self._claim(room)
                for repository_id in due:
                    self._polling.add(repository_id)
                    tasks.create_task(self._visit(repository_id, self._poll))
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

    async def _visit(self, repository_id: str, work: Work) -> None:
        try:
            if forge := self._forges.get(repository_id):
                await polls.report(self._database, repository_id, await self._run_and_report(forge, work))
        except Outage as outage:
            structlog.get_logger().warning("polling waits", cause=str(outage))
        finally:
            self._polling.discard(repository_id)
            self._freed.set()

    async def _poll(self, forge: Forge, once: bool = False) -> None:
        """Polls one repository. With `once`, it waits for no push to settle, and reads every thread."""
        database, settings, host = self._database, self._settings, forge.host
        shown, failure = await gates.shown(database, forge.repository.id), None
        listing = await poll(
            database, forge, settle_seconds=0 if once else settings.settle_seconds, backlog=settings.backlog
        )
        if host and settings.mode != "shadow":
            if listing.changes:
                await changes.post_unposted(database, forge.repository.id)
            failure = await self._set_gates(host, listing, shown)
            await threads.sweep(database, host, 0 if once else max(settings.poll_seconds, MIN_SWEEP_SECONDS))
            await self._listener(host).poll()
            await overrides.post(database, host)
            await self._retract_announcements(host)
        if host:
            await finish_closed(database, host, listing, posts=settings.mode != "shadow")
            await outages.recovered(database, host.kind)
        await remind(database, forge, settings)
        if failure:
            raise failure

    async def _set_gates(self, host: Host, listing: Listing, shown: Mapping[str, str]) -> TercetError | None:
        overridden = await overrides.confirm(self._database, host, listing)
        return await Gatekeeper(self._database, host, self._settings, listing, overridden).reconcile(shown)

    async def _retract_announcements(self, host: Host) -> None:
        for key in await announcements.abandoned(self._database, host.repository.id):
            await summary.take_down(host.discussion(int(key)), "reviewing")
            await announcements.end(self._database, host.repository.id, key)

    async def _settle_gate(self, forge: Forge) -> None:
        if forge.host:
            shown = await gates.shown(self._database, forge.repository.id)
            listing = await list_only(self._database, forge)
            failure = await self._set_gates(forge.host, listing, shown)
            await overrides.post(self._database, forge.host)
            if failure:
                raise failure

    async def _run_and_report(self, forge: Forge, work: Work) -> str | None:
        """Does the work, and returns the cause if it failed."""
        try:
            await work(forge)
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
            known = self._listeners[host.repository.id] = Listener(
                self._database, host, gates=self._settings.mode == "gate"
            )
        return known
