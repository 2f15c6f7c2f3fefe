"""The repositories that a daemon watches."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from integrations.forge import Forge
from integrations.git.local import LocalForge
from integrations.github.client import GitHub
from integrations.github.forge import GitHubForge
from integrations.github.pace import Pace
from review.errors import BadInput
from service.settings import Settings, reveal


@asynccontextmanager
async def open_github(settings: Settings) -> AsyncIterator[GitHub]:
    pace = Pace(settings.github_reads_per_minute, settings.github_writes_per_minute)
    github = GitHub(settings.github_api_url, reveal(settings.github_token), settings.home / "mirrors", pace)
    try:
        yield github
    finally:
        await github.close()


async def open_forge(name: str, github: GitHub) -> Forge:
    """`name` is a path if there is such a folder, and else a repository on GitHub, by name or address."""
    if (folder := _folder(name)) is not None:
        return await LocalForge.open(folder)
    if not await github.identity.token():
        raise BadInput(f"{name} is no folder, and watching it on GitHub needs a token. Set GITHUB_TOKEN.")
    return await GitHubForge.open(github, re.sub(r"^https?://[^/]+/|(\.git)?/?$", "", name))


def _folder(name: str) -> Path | None:
    path = Path(name).expanduser()
    return path if path.is_dir() or name.startswith(("/", "./", "../", "~")) else None
