"""The repositories that the settings name, as forges."""

import asyncio

import structlog

from integrations.forge import Forge
from integrations.github.http.client import GitHub
from integrations.postgres.database import Queries
from review.errors import AccessDenied, BadInput, Outage, TercetError
from service.forges import Opened, open_forges
from service.logs import describe
from service.settings import Settings
from service.store import outages, repositories

REFRESH_SECONDS = 600


class Watchlist:
    def __init__(self, settings: Settings, github: GitHub) -> None:
        self.forges: dict[str, Forge] = {}
        """By repository id. Others hold this very dict, so it is changed in place."""
        self.outage: Outage | None = None
        """What kept the last refresh from being complete, if waiting can cure it."""
        self._settings, self._github = settings, github
        self._opened: Opened = {}
        self._started = False

    async def refresh(self, database: Queries) -> None:
        """The first one raises if it opens nothing and waiting would not help."""
        results = await open_forges(self._settings, self._github, self._opened)
        failures: list[tuple[str, TercetError]] = [each for each in results if isinstance(each, tuple)]
        found = {each.repository.id: each for each in results if not isinstance(each, tuple)}
        outages = (each for _, each in failures if isinstance(each, Outage) and not isinstance(each, AccessDenied))
        self.outage = next(outages, None)
        if not (self._started or found or self.outage):
            cure = "Install the App on one, or check --repo and what the token may read."
            raise failures[0][1] if failures else BadInput(f"GitHub shows no repository to watch. {cure}")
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
