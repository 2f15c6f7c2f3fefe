"""From the names in the settings to forges."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from integrations.forge import Forge
from integrations.git.local import LocalForge
from integrations.github import permissions
from integrations.github.app import App
from integrations.github.discovery import owned_by
from integrations.github.forge import GitHubForge
from integrations.github.http.client import GitHub
from integrations.github.http.rate_limit import Pace
from review.errors import BadInput, TercetError
from service.settings import Settings, reveal

Opened = dict[str, list[Forge]]
"""What each name has stood for."""


@asynccontextmanager
async def open_github(settings: Settings) -> AsyncIterator[GitHub]:
    pace = Pace(settings.github_reads_per_minute, settings.github_writes_per_minute)
    identity = _app(settings) or reveal(settings.github_token)
    github = GitHub(settings.github_api_url, identity, settings.home / "mirrors", pace)
    try:
        yield github
    finally:
        await github.close()


async def open_forges(
    settings: Settings, github: GitHub, opened: Opened | None = None
) -> list[Forge | tuple[str, TercetError]]:
    """Each repository once, and each name that failed with its error.

    `opened` is reused and brought up to date. A name that fails keeps its forges, unless it is now wrong.
    """
    opened = {} if opened is None else opened
    failures: list[tuple[str, TercetError]] = []
    try:
        names = settings.repos or await _installed(github)
    except TercetError as error:
        names, failures = (), [("the App's installations", error)]
    else:
        for gone in opened.keys() - set(names):
            del opened[gone]
    for name in names:
        try:
            opened[name] = await _open(name, github, opened.get(name, []))
        except TercetError as error:
            failures.append((name, error))
            if isinstance(error, BadInput):
                opened.pop(name, None)
    return [*{forge.repository.id: forge for forges in opened.values() for forge in forges}.values(), *failures]


async def missing_permissions(forge: Forge, settings: Settings) -> list[str]:
    """Each with its cure. Nothing is written to find them."""
    if not isinstance(forge, GitHubForge):
        return []
    return await permissions.missing(forge, posts=settings.mode != "shadow", gates=settings.mode == "gate")


def _app(settings: Settings) -> App | None:
    app_id, key = settings.github_app_id, reveal(settings.github_app_key)
    if bool(app_id) != bool(key):
        raise BadInput("A GitHub App needs both TERCET_GITHUB_APP_ID and TERCET_GITHUB_APP_KEY. Set both or neither.")
    return App(app_id, key) if app_id and key else None


async def _installed(github: GitHub) -> tuple[str, ...]:
    owners = await github.identity.installations(github) if isinstance(github.identity, App) else {}
    return tuple(f"{owner}/*" for owner in owners)


async def _open(name: str, github: GitHub, before: list[Forge]) -> list[Forge]:
    """`name` is a path if there is such a folder, and else on GitHub, by name or address."""
    if (folder := _folder(name)) is not None:
        return before or [await LocalForge.open(folder)]
    if not await github.identity.token():
        raise BadInput(f"{name} is no folder, and watching it on GitHub needs a token. Set GITHUB_TOKEN.")
    name = re.sub(r"^https?://[^/]+/|(\.git)?/?$", "", name)
    sound = {each.repo: each for each in before if isinstance(each, GitHubForge) and not each.outdated}
    if not (everything := re.fullmatch(r"([\w-]+)/\*", name, re.ASCII)):
        return [*sound.values()] or [await GitHubForge.open(github, name)]
    owner = everything[1]
    if isinstance(github.identity, App):
        if (installed := (await github.identity.installations(github)).get(owner.lower())) is None:
            raise BadInput(f"The App is not installed for {owner}. Check the name, or install it there.")
        github = installed
    return [sound.get(repo) or GitHubForge(github, repo) for repo in await owned_by(github, owner)]


def _folder(name: str) -> Path | None:
    path = Path(name).expanduser()
    return path if path.is_dir() or name.startswith(("/", "./", "../", "~")) else None
