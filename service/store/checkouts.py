"""Which of the watched repositories a checkout is."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from integrations.git.process import Git
from review.change import Repository
from service.forges import KINDS
from service.names import Name


class Alias(NamedTuple):
    """A name under which a checkout may be watched: a folder, or a path on a host."""

    path: str
    host: str = ""

    def among(self, known: Sequence[Repository]) -> list[Repository]:
        """The repositories that it may be. The host only tells namesakes apart, since SSH may use another name."""
        # A forge may be served under a path of its own, so its names are only the end of a remote's.
        parts = self.path.lower().split("/")
        for start in range(1 if self.path.startswith("/") else len(parts) - 1):
            wanted = {str(Name(kind, "/".join(parts[start:]))) for kind in KINDS}
            if named := [repository for repository in known if repository.name.lower() in wanted]:
                return [repository for repository in named if f":{self.host.lower()}:" in repository.id] or named
        return []


async def aliases(root: Path) -> list[Alias]:
    """The checkout's folder, the folder that it is a linked work tree of, and each of its remotes."""
    git = Git(root)
    shared = await git.run("rev-parse", "--path-format=absolute", "--git-common-dir")
    folders = [str(root), shared.output.decode(errors="replace").removesuffix("\n").removesuffix("/.git")]
    remotes = await git.run("config", "--null", "--get-regexp", r"^remote\..*\.url$")
    urls = [setting.partition("\n")[2] for setting in remotes.output.decode(errors="replace").split("\0")]
    return [alias for alias in dict.fromkeys([*map(Alias, folders), *map(_remote, urls)]) if alias.path]


def watched_ids(names: Sequence[Alias], known: Sequence[Repository]) -> list[str]:
    return list(dict.fromkeys(repository.id for alias in names for repository in alias.among(known)))


def _remote(url: str) -> Alias:
    """Takes only the host and the path, since the rest of a remote's address may hold a password."""
    if (path := url.removeprefix("file://")).startswith("/"):
        return Alias(path.rstrip("/").removesuffix("/.git"))
    found = re.search(r"(?:([\w.-]+)(?::\d+)?[:/]|^|/)((?:[\w.-]+/)+[\w.-]+?)(?:\.git)?/?$", url.rpartition("@")[2])
    return Alias(found[2], found[1] or "") if found else Alias("")
