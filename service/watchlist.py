"""The repositories that the settings name, as forges."""

from integrations.forge import Forge
from integrations.github.client import GitHub
from integrations.postgres.database import Queries
from service import repositories
from service.forges import open_forge
from service.settings import Settings


class Watchlist:
    def __init__(self, settings: Settings, github: GitHub) -> None:
        self.forges: dict[str, Forge] = {}
        """By repository id. Others hold this very dict, so it is changed in place."""
        self._settings, self._github = settings, github

    async def refresh(self, database: Queries) -> None:
        for name in self._settings.repos:
            forge = await open_forge(name, self._github)
            await repositories.register(database, forge.repository)
            self.forges.setdefault(forge.repository.id, forge)
