"""Where one pull request lives in the API, and the one way to write there."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass

from integrations.github.client import GitHub, Response

Guard = Callable[[], Awaitable[None]]
"""Awaited before a write, which it stops by raising."""


@dataclass(frozen=True)
class Endpoints:
    github: GitHub
    repository: str
    number: int
    guard: Guard | None = None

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
        if self.guard:
            await self.guard()
        return await self.github.send(method, url, body)
