"""GitLab as a whole: finds projects by their paths."""

from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from integrations.forge import NotFound
from integrations.gitlab.client import GitLab
from integrations.gitlab.forge import GitLabForge
from integrations.gitlab.payloads import Project
from review.errors import BadInput


class GitLabServer:
    def __init__(self, url: str, token: str | None, mirrors: Path) -> None:
        self._gitlab, self._mirrors = GitLab(url, token), mirrors

    async def open(self, path: str) -> GitLabForge:
        try:
            project = await self._gitlab.get(f"/projects/{quote(path, safe='')}", Project)
        except NotFound:
            cure = "that the token may read it" if self._gitlab.token else "set GITLAB_TOKEN if it is private"
            raise BadInput(f"{self._gitlab.url} shows no project {path}. Check the name, and {cure}.") from None
        if not project.merge_requests_enabled:
            raise BadInput(f"{path} shows the token no merge requests. Turn them on in its settings, or name another.")
        return GitLabForge(self._gitlab, project, self._mirrors)

    async def owned_by(self, owner: str) -> list[GitLabForge]:
        """A group's projects include those of its subgroups, but not those that are only shared with it."""
        return [
            GitLabForge(self._gitlab, project, self._mirrors)
            for project in await self._projects(owner)
            if project.merge_requests_enabled and not project.archived
        ]

    async def installed_owners(self) -> list[str]:
        return []

    async def close(self) -> None:
        await self._gitlab.close()

    async def _projects(self, owner: str) -> list[Project]:
        name = quote(owner, safe="")
        with suppress(NotFound):
            query = {"include_subgroups": "true", "with_shared": "false"}
            return await self._gitlab.listing(f"/groups/{name}/projects", Project, sort="asc", **query)
        with suppress(NotFound):
            return await self._gitlab.listing(f"/users/{name}/projects", Project, sort="asc")
        raise BadInput(f"{self._gitlab.url} shows no group or user {owner}. Check the name and the token's role.")
