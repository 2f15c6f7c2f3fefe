"""The repositories that the settings name, as forges."""

import asyncio

import structlog

from integrations.forge import Forge
from integrations.postgres.database import Queries
from review.errors import AccessDenied, BadInput, Outage
from service.forges import Forges
from service.logs import describe
from service.store import outages, repositories

REFRESH_SECONDS = 600


class Watchlist:
    def __init__(self, servers: Forges) -> None:
        self.forges: dict[str, Forge] = {}
        """By repository id. Others hold this very dict, so it is changed in place."""
        self.outage: Outage | None = None
        """What kept the last refresh from being complete, if waiting can cure it."""
        self._servers = servers
        self._started = False

    async def refresh(self, database: Queries) -> None:
        """Opens what is new, and drops what is gone. The first call raises if waiting would open nothing."""
        opened, failures = await self._servers.open_watched()
        found = {forge.repository.id: forge for forge in opened}
        passing = (error for _, error in failures if isinstance(error, Outage) and not isinstance(error, AccessDenied))
        self.outage = next(passing, None)
        if not (self._started or found or self.outage):
            cure = "Check --repo and what the token may read, or install the App on one."
            raise failures[0].error if failures else BadInput(f"The forge shows no repository to watch. {cure}")
        self._started = True
        for name, error in failures:
            structlog.get_logger().error("not opened", repository=name, cause=str(error))
        for gone in self.forges.keys() - found.keys():
            structlog.get_logger().info("no longer watched", repository=self.forges.pop(gone).repository.name)
        for repository_id, forge in found.items():
            if self.forges.get(repository_id) is not forge:
                await repositories.register(database, forge.repository)
                self.forges[repository_id] = forge

    async def keep_fresh(self, database: Queries) -> None:
        """Refresh every ten minutes, and sooner after an outage."""
        failures = 0
        while True:
            failures = failures + 1 if self.outage else 0
            wait = max(self.outage.retry_after or 0, outages.backoff(failures)) if self.outage else REFRESH_SECONDS
            await asyncio.sleep(wait)
            try:
                await self.refresh(database)
            except Exception as error:
                structlog.get_logger().error("finding repositories failed", **describe(error))
