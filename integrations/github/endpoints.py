"""Where one pull request lives in the API, and the one way to write there."""

from collections.abc import Mapping
from dataclasses import dataclass

from integrations.github.http.client import GitHub
from integrations.github.http.transport import Guard, Response


@dataclass(frozen=True)
class Endpoints:
    github: GitHub
    repository: str
    number: int
    guard: Guard | None = None
    """Whether the write is still wanted. It may ask GitHub."""
    fence: Guard | None = None
    """Whether this process still has the right to it. It may not ask GitHub."""

    @property
    def repo(self) -> str:
        return f"/repos/{self.repository}"

    @property
    def issue(self) -> str:
        return f"{self.repo}/issues/{self.number}"

    @property
    def pull(self) -> str:
        return f"{self.repo}/pulls/{self.number}"

    async def write(self, method: str, url: str, body: Mapping[str, object] | None = None) -> Response:
        return await self.github.write(method, url, body, self.guard, self.fence)
