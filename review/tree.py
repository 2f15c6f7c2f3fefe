"""All the files of one commit or folder. Unlike `Source`, it blocks, since its reader is busy parsing anyway."""

from collections.abc import Collection, Mapping
from typing import Protocol


class Tree(Protocol):
    def files(self) -> Mapping[str, str]:
        """The git blob id of each regular file, by path. A folder may leave out the ids of what is not code."""

    def read(self, path: str) -> bytes | None:
        """A file's content, or None if it is missing or too large."""

    def readable(self, path: str) -> bool:
        """Whether `read` sees into it."""

    def absent(self) -> Collection[str]:
        """The files whose content a sparse or partial clone lacks."""

    def mentioning(self, words: Collection[str], paths: Collection[str]) -> set[str]:
        """Those of `paths` that hold any of these as a whole word."""
