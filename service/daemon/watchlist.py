"""The repositories that the settings name, as forges."""

import asyncio
from contextlib import suppress
from secrets import token_hex

import structlog

from checks.secrets import mask
from integrations.forge import Forge
from integrations.postgres.database import Queries
from review.change import Repository
from review.errors import AccessDenied, BadInput, Outage
from review.value import storable
from service import names
from service.logs import describe
from service.servers import Failure, Servers
from service.settings import Settings
from service.store import outages, repositories, watchlists

REFRESH_SECONDS = 600
VANISHED = (
    "The forge no longer lists it: Tercet has lost access, or it was archived, moved or deleted. "
    "Restore the access or, if this is intended, restart Tercet."
)


class Watchlist:
    def __init__(self, settings: Settings, servers: Servers) -> None:
        self.replica = token_hex(4)
        self.forges: dict[str, Forge] = {}
        """By repository id. Others hold this very dict, so it is changed in place."""
        self.outage: Outage | None = None
        """What kept the last refresh from being complete, if waiting can cure it."""
        self._settings, self._servers = settings, servers
        self._started = False
        self._failures: list[Failure] = []
        self._dropped: dict[str, Repository] = {}

    async def refresh(self, database: Queries) -> None:
        """Opens what is new, and drops what is gone. The first call raises if waiting would open nothing."""
        opened, failures = await self._servers.open_watched()
        found = {forge.repository.id: forge for forge in opened}
        passing = (error for _, error in failures if isinstance(error, Outage) and not isinstance(error, AccessDenied))
        self.outage = next(passing, None)
        if not (self._started or found or self.outage):
            cure = "Check --repo and what the token may read, or install the App on one."
            raise failures[0].error if failures else BadInput(f"The forge shows no repository to watch. {cure}")
        self._started, self._failures = True, failures
        for name, error in failures:
            structlog.get_logger().error("not opened", repository=name, cause=str(error))
        for gone in self.forges.keys() - found.keys():
            self._dropped[gone] = self.forges.pop(gone).repository
            structlog.get_logger().info("no longer watched", repository=self._dropped[gone].name)
        for repository_id, forge in found.items():
            if self.forges.get(repository_id) is not forge:
                await repositories.register(database, forge.repository)
                self.forges[repository_id] = forge
                self._dropped.pop(repository_id, None)
        await self.announce(database)

    async def keep_fresh(self, database: Queries) -> None:
        """Refreshes every ten minutes, and sooner after an outage. A name that is refused is tried with each poll."""
        failures = 0
        while True:
            failures = failures + 1 if self.outage else 0
            if self.outage:
                await asyncio.sleep(max(self.outage.retry_after or 0, outages.backoff(failures)))
            else:
                await asyncio.sleep(self._settings.poll_seconds if self._failures else REFRESH_SECONDS)
            try:
                await self.refresh(database)
            except Exception as error:
                structlog.get_logger().error("finding repositories failed", **describe(error))

    async def announce(self, database: Queries) -> None:
        """Tells every replica's console what this one watches. It must be repeated within `stall_seconds`."""
        await watchlists.renew(database, self.replica, self.forges, self._errors(), self._settings.stall_seconds)

    async def withdraw(self, database: Queries) -> None:
        """Removes this replica's list. It gives up soon, since the list lapses anyway and must not delay the exit."""
        with suppress(Outage, TimeoutError):
            await asyncio.wait_for(watchlists.remove(database, self.replica), 2)

    def _errors(self) -> dict[str, str]:
        errors = {self._shown(name): mask(storable(str(error))) for name, error in self._failures}
        # One that was deleted and made again has a new id under its old name.
        explained = {name.lower() for name in (*errors, *(forge.repository.name for forge in self.forges.values()))}
        return errors | {gone.name: VANISHED for gone in self._dropped.values() if gone.name.lower() not in explained}

    def _shown(self, name: str) -> str:
        """A name from the settings as its repository would be stored. An address may hold a password."""
        with suppress(BadInput):
            name = str(names.parse(name, self._settings) or name)
        return mask(storable(name))
