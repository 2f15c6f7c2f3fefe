"""What `tercet review` was pointed at: a checkout, a range, a patch or a pull request."""

import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from integrations.forge import Host
from integrations.git.checkout import open_checkout
from integrations.git.patch import open_patch
from review.change import Change
from review.diff import MAX_DIFF_BYTES
from review.errors import BadInput
from review.source import Source
from service import names
from service.settings import Settings


class Opened(NamedTuple):
    change: Change
    source: Source
    host: Host | None = None


@dataclass(frozen=True)
class Target:
    name: str | None = None
    base: str | None = None
    head: str | None = None
    staged: bool = False
    diff: str | None = None

    def pull_request(self, settings: Settings) -> names.Name | None:
        if not self.name or Path(self.name).exists():
            return None
        if (name := names.parse(self.name, settings)) and name.number is not None:
            return name
        if names.means_a_forge(self.name):
            raise BadInput(f"That is no folder, nor a pull request. Write its address, {names.forms('#N')}.")
        return None

    @asynccontextmanager
    async def open(self, settings: Settings) -> AsyncIterator[Opened]:
        pull = self.pull_request(settings)
        if (self.diff or pull) and (self.base or self.head or self.staged or (self.diff and pull)):
            raise BadInput("A patch or a pull request is a whole change. Leave out --base, --head and --staged.")
        if self.staged and self.head:
            raise BadInput("--staged reviews the index, so it has no --head. Use one of the two.")
        if self.diff:
            yield Opened(*open_patch(_read_patch(self.diff), "stdin" if self.diff == "-" else self.diff))
        elif pull:
            async with _open_pull_request(settings, pull) as opened:
                yield opened
        else:
            path = Path(self.name or ".")
            # A hook is told its index by a variable, which says nothing about another repository.
            index = os.environ.get("GIT_INDEX_FILE") if self.staged and path == Path() else None
            async with open_checkout(path, base=self.base, head=self.head, staged=self.staged, index=index) as pair:
                yield Opened(*pair)


@asynccontextmanager
async def _open_pull_request(settings: Settings, pull: names.Name) -> AsyncIterator[Opened]:
    from service.servers import open_servers

    async with open_servers(settings) as servers:
        host = await servers.server(pull.forge).open(pull.path)
        async with host.checkout(await host.change(pull.number or 0)) as (change, source):
            yield Opened(change, source, host)


def _read_patch(name: str) -> bytes:
    """Reads up to one byte past the limit, which is enough to refuse it."""
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
            return file.read(MAX_DIFF_BYTES + 1)
    except OSError as error:
        raise BadInput(f"Cannot read the patch {name}: {error.strerror}. Check --diff.") from None
