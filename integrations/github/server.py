"""GitHub as a whole: finds repositories by their names."""

from pathlib import Path

from integrations.forge import NotFound
from integrations.github.app import App
from integrations.github.discovery import owned_by
from integrations.github.forge import GitHubForge
from integrations.github.http.client import GitHub
from integrations.github.http.rate_limit import Pace
from integrations.github.permissions import FINE_GRAINED, is_fine_grained
from integrations.payloads import Repo
from review.errors import BadInput


class GitHubServer:
    def __init__(self, api_url: str, identity: App | str | None, mirrors: Path, pace: Pace | None = None) -> None:
        self._github = GitHub(api_url, identity, mirrors, pace)
        self._app = identity if isinstance(identity, App) else None
        if self._app:
            self._app.clock = self._github.clock

    async def open(self, path: str) -> GitHubForge:
        github = await self._app.installed_on(self._github, path) if self._app else self._github
        try:
            return GitHubForge(github, await github.call("GET", f"/repos/{path}", Repo))
        except NotFound:
            has_token = await github.identity.token()
            cure = "that the token may read it" if has_token else "set GITHUB_TOKEN if it is private"
            hint = f" {FINE_GRAINED}" if await is_fine_grained(github) else ""
            raise BadInput(f"GitHub shows no repository {path}. Check the name, and {cure}.{hint}") from None

    async def owned_by(self, owner: str) -> list[GitHubForge]:
        github = (await self._app.installations(self._github)).get(owner.lower()) if self._app else self._github
        if github is None:
            raise BadInput(f"The App is not installed for {owner}. Check the name, or install it there.")
        return [GitHubForge(github, repo) for repo in await owned_by(github, owner)]

    async def installed_owners(self) -> list[str]:
        return list(await self._app.installations(self._github)) if self._app else []

    async def close(self) -> None:
        await self._github.close()
