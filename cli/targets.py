"""What `tercet review` was pointed at: a checkout, a range, a patch or a pull request."""

import os
import re
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit

from integrations.git.checkout import open_checkout
from integrations.git.patch import open_patch
from review.change import Change
from review.diff import MAX_DIFF_BYTES
from review.errors import BadInput
from review.source import Source
from service.settings import Settings

if TYPE_CHECKING:
    from integrations.github.forge import GitHubForge

PULL_REQUEST = (
    r"(?P<host>)(?P<name>[\w.-]+/[\w.-]+)#(?P<number>\d{1,9})",
    r"https?://(?P<host>[^/@]+)/(?P<name>[\w.-]+/[\w.-]+)/pull/(?P<number>\d{1,9})([/?#].*)?",
)


class Opened(NamedTuple):
    change: Change
    source: Source
    forge: "GitHubForge | None" = None


@dataclass(frozen=True)
class Target:
    name: str | None = None
    base: str | None = None
    head: str | None = None
    staged: bool = False
    diff: str | None = None

    @property
    def pull_request(self) -> re.Match[str] | None:
        matches = (re.fullmatch(pattern, self.name or "") for pattern in PULL_REQUEST)
        return None if Path(self.name or ".").exists() else next(filter(None, matches), None)

    @asynccontextmanager
    async def open(self, settings: Settings) -> AsyncIterator[Opened]:
        pull = self.pull_request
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
async def _open_pull_request(settings: Settings, pull: re.Match[str]) -> AsyncIterator[Opened]:
    from integrations.github.forge import GitHubForge
    from service.forges import open_github

    api = urlsplit(settings.github_api_url).netloc
    if pull["host"].lower().removeprefix("www.") not in ("", api, api.removeprefix("api.")):
        raise BadInput(f"That pull request is on {pull['host']}, but the API is at {api}. Set GITHUB_API_URL.")
    async with open_github(settings) as github:
        forge = await GitHubForge.open(github, pull["name"])
        async with forge.checkout(await forge.change(int(pull["number"]))) as (change, source):
            yield Opened(change, source, forge)


def _read_patch(name: str) -> bytes:
    """One byte past the limit is enough to refuse it."""
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
            return file.read(MAX_DIFF_BYTES + 1)
    except OSError as error:
        raise BadInput(f"Cannot read the patch {name}: {error.strerror}. Check --diff.") from None
