"""The lines that a change adds and removes. These values are large, so they are never stored."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from review.value import digest

MAX_FILES = 5_000
MAX_DIFF_BYTES = 50_000_000
MAX_DIFF_LINES = 2_000_000
"""A line costs some hundreds of bytes of memory, however short it is."""
MAX_FILE_BYTES = 2_000_000


class Line(NamedTuple):
    mark: Literal["+", "-", " "]
    old: int | None
    new: int | None
    text: str
    """Decoded, without its line ending, and storable."""


@dataclass(frozen=True)
class Hunk:
    lines: tuple[Line, ...]
    heading: str = ""
    """The enclosing definition, as git guesses it."""
    left_out: frozenset[Line] = frozenset()
    """Lines that are not code, such as a notebook's outputs. No prompt holds them."""


@dataclass(frozen=True)
class FileDiff:
    path: str
    """The path after the change; for a deleted file, the path that it had."""
    status: Literal["added", "modified", "deleted", "renamed"]
    hunks: tuple[Hunk, ...] = ()
    """With three lines of context. A symlink's target is its one line."""
    content: Literal["text", "symlink", "submodule", "binary", "too_large"] = "text"
    old_path: str | None = None
    """Set for a rename only."""
    mode: str | None = None
    """A change of mode in words, such as "made executable"."""
    fingerprint: str = ""
    """A hash of the real bytes behind the hunks, or of both versions where no hunks show them.

    It is taken before anything is decoded, converted or masked, and holds no line numbers.
    """
    unread: str | None = None
    """Why its content can be neither read nor taken as harmless."""
    encoding: str | None = "utf-8"
    """The codec of the new version. None if it is not UTF-8 and does not say what it is."""
    notebook: bool = False
    """It is shown as its cells' source."""
    encoded_runs: bool = False
    """Long runs of encoded data are left out of its added lines."""
    commits: tuple[str | None, str | None] = (None, None)
    """Where a submodule points before and after the change, if no hunk says so."""
    listed: bool = False
    """It is shown as a list of what happens to its dependencies, with no more of the file around."""

    @property
    def guessed(self) -> bool:
        """Whether its text rests on a guess at the encoding."""
        return self.encoding is None

    def lines(self) -> Iterator[Line]:
        for hunk in self.hunks:
            yield from hunk.lines

    @cached_property
    def added(self) -> frozenset[int]:
        return frozenset(line.new for line in self.lines() if line.mark == "+" and line.new)

    @cached_property
    def gaps(self) -> dict[int, int]:
        """For each removed line, the new line below which it is missing."""
        gaps = {}
        for hunk in self.hunks:
            above = 0
            for line in hunk.lines:
                if line.new:
                    above = line.new
                elif line.old:
                    gaps[line.old] = above
        return gaps

    @cached_property
    def patch(self) -> str:
        """Identifies this file's change, whatever is shown of it. A rebase keeps it."""
        return digest(self.path, self.old_path or "", self.status, self.mode or "", self.fingerprint, length=32)
