"""The code under review, as the rest of Tercet may see it: read-only, and of one repository."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from review.diff import FileDiff
from review.tree import Tree

MAX_VERSION_BYTES = 10_000_000


class Match(NamedTuple):
    path: str
    line: int
    text: str


class Version(NamedTuple):
    """A file as one commit left it."""

    commit: str
    path: str
    content: bytes | None
    """Empty if the commit deleted it. None if it is too large, or the clone lacks it."""
    earlier: tuple[bytes, ...] = ()
    """Its content in each of the commit's parents."""


class Archive(Protocol):
    @property
    def id(self) -> str:
        """Of the commit or the tree."""

    def read(self, prefix: str) -> AsyncGenerator[bytes, None]:
        """Every file as it is stored, in the tar format, with `prefix` before its path."""


class Source(Protocol):
    @property
    def browsable(self) -> bool:
        """False for a bare patch, where there is nothing to read or search beyond the diff."""

    async def diff(self) -> Sequence[FileDiff]:
        """Every changed file, from the merge base to the head. Computed once. Raises `TooLarge`."""

    async def read(self, path: str, *, before: bool = False) -> str | None:
        """A file at the head, or at the merge base, decoded and with `\\n` line endings.

        None if it is missing, binary, too large or not a regular file.
        """

    async def read_at(self, commit: str, path: str) -> str | None:
        """A file as it was at an earlier head. None too if git no longer has that commit."""

    async def search(self, text: str, *, under: str = "", limit: int = 50) -> Sequence[Match]:
        """Lines at the head that hold `text` literally, optionally below one file or folder."""

    def tree(self, *, before: bool = False) -> AbstractContextManager[Tree] | None:
        """Every file at the head, or at the merge base. None for a bare patch."""

    def archive(self, *, before: bool = False) -> Archive | None:
        """The same, to be run. None too for a folder."""

    def history(self) -> AsyncGenerator[Version, None]:
        """Each version of a file that the change's commits wrote, parents first. Uncommitted work is not in it."""

    async def messages(self) -> Sequence[str]:
        """The messages of the change's latest commits, oldest first, less those of merges."""

    async def list_trusted(self, folder: str) -> Sequence[str]:
        """The paths of all files below a folder on the tip of the target branch, sorted."""

    async def read_trusted(self, path: str) -> bytes | None:
        """A file on the tip of the target branch, where the change under review cannot alter it."""
