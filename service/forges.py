"""From names to forges. Nothing else in Tercet knows which forges there are."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from integrations.forge import Forge, Server
from integrations.git.local import LocalForge
from integrations.gitea.server import GiteaServer
from integrations.github.app import App
from integrations.github.http.rate_limit import Pace
from integrations.github.server import GitHubServer
from integrations.payloads import Delivery
from review.errors import FORGES, BadInput, ForgeKind, TercetError
from service import names
from service.settings import Settings, reveal, token_variable


class Failure(NamedTuple):
    name: str
    error: TercetError


class Forges:
    """Connects to each server when it is first needed, so that a wrong setting for one stops no other."""

    def __init__(self, settings: Settings, exits: AsyncExitStack) -> None:
        self._settings, self._exits = settings, exits
        self._servers: dict[ForgeKind, Server] = {}
        self._opened: dict[str, Sequence[Forge]] = {}
        """What each name has stood for."""

    def server(self, kind: ForgeKind) -> Server:
        if kind not in self._servers:
            self._servers[kind] = _connect(kind, self._settings)
            self._exits.push_async_callback(self._servers[kind].close)
        return self._servers[kind]

    async def open_watched(self) -> tuple[list[Forge], list[Failure]]:
        """Opens what the settings name, each repository once.

        Called again, it keeps the forges that have not moved. A name that fails keeps its own, unless it is now wrong.
        """
        failures = []
        try:
            wanted = self._settings.repos or await self._installed()
        except TercetError as error:
            wanted, failures = (), [Failure("the App's installations", error)]
        else:
            self._opened = {name: forges for name, forges in self._opened.items() if name in wanted}
        for name in wanted:
            try:
                self._opened[name] = await self._open(name, self._opened.get(name, []))
            except TercetError as error:
                failures.append(Failure(name, error))
                if isinstance(error, BadInput):
                    self._opened.pop(name, None)
        return [
            *{forge.repository.id: forge for forges in self._opened.values() for forge in forges}.values()
        ], failures

    async def _installed(self) -> tuple[str, ...]:
        github = self.server("github")
        owners = await github.installed_owners() if isinstance(github, GitHubServer) else []
        return tuple(f"{owner}/*" for owner in owners)

    async def _open(self, text: str, before: Sequence[Forge]) -> Sequence[Forge]:
        """`text` is a path if there is such a folder, and else on a forge."""
        if (folder := _folder(text)) is not None:
            return before or [await LocalForge.open(folder)]
        name = names.parse(text, self._settings)
        if name is None or name.number is not None:
            raise BadInput(f"{text!r} is no folder, nor a repository's name. Write OWNER/NAME or gitea:OWNER/NAME.")
        server = self.server(name.forge)
        if not self._settings.signs_in_to(name.forge):
            other = f", or write gitea:{name.path}" if name.forge == "github" and self._settings.gitea_url else ""
            cure = f"Set {token_variable(name.forge)}{other}."
            raise BadInput(f"{name} is no folder, and watching it on {FORGES[name.forge]} needs a token. {cure}")
        sound = {forge.repository: forge for forge in before if forge.host and not forge.host.outdated}
        if not name.path.endswith("/*"):
            return [*sound.values()] or [await server.open(name.path)]
        return [sound.get(forge.repository, forge) for forge in await server.owned_by(name.path.removesuffix("/*"))]


@asynccontextmanager
async def open_forges(settings: Settings) -> AsyncIterator[Forges]:
    async with AsyncExitStack() as exits:
        yield Forges(settings, exits)


def delivered_for(payload: bytes | str) -> list[str]:
    """The ids that the repository in a webhook's payload may have. None for an event that concerns no repository."""
    try:
        repository = Delivery.model_validate_json(payload).repository
    except ValidationError:
        return []
    return [repository.key(kind) for kind in FORGES]


def _connect(kind: ForgeKind, settings: Settings) -> Server:
    mirrors = settings.home / "mirrors"
    match kind:
        case "github":
            pace = Pace(settings.github_reads_per_minute, settings.github_writes_per_minute)
            return GitHubServer(settings.github_api_url, _app(settings) or reveal(settings.github_token), mirrors, pace)
        case "gitea":
            return GiteaServer(settings.gitea_site, reveal(settings.gitea_token), mirrors)


def _app(settings: Settings) -> App | None:
    app_id, key = settings.github_app_id, reveal(settings.github_app_key)
    if bool(app_id) != bool(key):
        raise BadInput("A GitHub App needs both TERCET_GITHUB_APP_ID and TERCET_GITHUB_APP_KEY. Set both or neither.")
    return App(app_id, key) if app_id and key else None


def _folder(name: str) -> Path | None:
    path = Path(name).expanduser()
    return path if path.is_dir() or name.startswith(("/", "./", "../", "~")) else None
