"""Gitea as a whole: finds repositories by their names."""

from pathlib import Path

from integrations.forge import NotFound
from integrations.gitea.client import Gitea
from integrations.gitea.forge import GiteaForge
from integrations.gitea.payloads import Repo
from review.errors import BadInput


class GiteaServer:
    def __init__(self, url: str, token: str | None, mirrors: Path) -> None:
        self._gitea, self._mirrors = Gitea(url, token), mirrors

    async def open(self, path: str) -> GiteaForge:
        try:
            repo = await self._gitea.get(f"/repos/{path}", Repo)
        except NotFound:
            cure = "that the token's account may read it" if self._gitea.token else "set GITEA_TOKEN if it is private"
            raise BadInput(f"Gitea shows no repository {path}. Check the name, and {cure}.") from None
        if not repo.takes_pull_requests:
            raise BadInput(f"{path} takes no pull requests on Gitea. Turn them on in its settings, or name another.")
        return GiteaForge(self._gitea, repo, self._mirrors)

    async def owned_by(self, owner: str) -> list[GiteaForge]:
        try:
            repos = await self._gitea.listing(f"/users/{owner}/repos", list[Repo])
        except NotFound:
            raise BadInput(f"Gitea shows no user or organisation {owner}. Check the name.") from None
        return [
            GiteaForge(self._gitea, repo, self._mirrors)
            for repo in repos
            if repo.takes_pull_requests and not repo.archived
        ]

    async def installed_owners(self) -> list[str]:
        return []

    async def close(self) -> None:
        await self._gitea.close()
