"""Opens the repositories that the settings name, on their servers or on disk."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import NamedTuple

from integrations.forge import Forge, Server
from integrations.git.local import LocalForge
from review.errors import BadInput, TercetError
from service import names
from service.forges import DEFAULT, KINDS, Kind
from service.settings import Settings


class Failure(NamedTuple):
    name: str
    error: TercetError


class Servers:
    """Connects to each server when it is first needed, so that a wrong setting for one stops no other."""

    def __init__(self, settings: Settings, exits: AsyncExitStack) -> None:
        self._settings, self._exits = settings, exits
        self._servers: dict[Kind, Server] = {}
        self._opened: dict[str, Sequence[Forge]] = {}
        """What each name has stood for."""

    def server(self, kind: Kind) -> Server:
        if kind not in self._servers:
            self._servers[kind] = kind.connect(self._settings, self._settings.home / "mirrors")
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
                failures.append(Failure(names.without_password(name), error))
                if isinstance(error, BadInput):
                    self._opened.pop(name, None)
        return [
            *{forge.repository.id: forge for forges in self._opened.values() for forge in forges}.values()
        ], failures

    async def _installed(self) -> tuple[str, ...]:
        return tuple(f"{owner}/*" for owner in await self.server(DEFAULT).installed_owners())

    async def _open(self, text: str, before: Sequence[Forge]) -> Sequence[Forge]:
        """`text` is a path if there is such a folder, and else on a forge."""
        if (folder := _folder(text)) is not None:
            return before or [await LocalForge.open(folder)]
        name = names.parse(text, self._settings)
        if name is None or name.number is not None:
            typed = names.without_password(text)
            raise BadInput(f"{typed!r} is no folder, nor a repository's name. Write {names.forms()}.")
        server = self.server(name.forge)
        if not name.forge.signs_in(self._settings):
            meant = [kind for kind in KINDS if name.forge is DEFAULT and kind.signs_in(self._settings)]
            cure = ", or write ".join([name.forge.token_variable, *(str(name._replace(forge=kind)) for kind in meant)])
            raise BadInput(f"{name} is no folder, and watching it on {name.forge.title} needs a token. Set {cure}.")
        sound = {forge.repository: forge for forge in before if forge.host and not forge.host.outdated}
        if not name.path.endswith("/*"):
            return [*sound.values()] or [await server.open(name.path)]
        return [sound.get(forge.repository, forge) for forge in await server.owned_by(name.path.removesuffix("/*"))]


@asynccontextmanager
async def open_servers(settings: Settings) -> AsyncIterator[Servers]:
    async with AsyncExitStack() as exits:
        yield Servers(settings, exits)


def _folder(name: str) -> Path | None:
    path = Path(name).expanduser()
    return path if path.is_dir() or name.startswith(("/", "./", "../", "~")) else None
