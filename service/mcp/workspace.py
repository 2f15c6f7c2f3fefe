"""The one checkout that a coding agent may ask about, and the limits of its arguments."""

import os
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Self

from integrations.git import history
from integrations.git.process import Git
from review.errors import BadInput


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    async def around(cls, folder: Path) -> Self:
        layout = await history.locate(Git(folder))
        if not layout.index:
            raise BadInput(f"{layout.name} has no work tree. Give --repo the folder of a checkout.")
        return cls(layout.git.folder.resolve())

    def path(self, given: str) -> str:
        """Checks and normalises a path inside the checkout. It need not exist: an agent may be about to write it."""
        path = PurePosixPath(given)
        if "\0" in given or path.is_absolute() or ".." in path.parts or not self._holds(given):
            raise BadInput(f"{given!r} is not a path inside the repository. Write it from the top, as in src/cart.py.")
        return str(path)

    def symbol(self, given: str) -> str:
        self.path(given.strip().rpartition("::")[0] or given)
        return given

    def _holds(self, path: str) -> bool:
        return Path(os.path.realpath(self.root / path)).is_relative_to(self.root)


def ref(given: str | None) -> str | None:
    """Checks that an argument can only be read as a ref, and not as an option of git's."""
    if given and (given.startswith("-") or not given.isprintable()):
        raise BadInput(f"{given!r} is not a branch, tag or commit. Give one such as main or HEAD~2.")
    return given or None
