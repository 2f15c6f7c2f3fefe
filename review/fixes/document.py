"""A file that a fix may edit, and the places of edits in it."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from review.fix import Edit

BOM = "\ufeff"
CONTEXT_LINES = 3


class InvalidFix(Exception):
    """A fix cannot be offered. The message says why, in words that the fixer can act on."""


class Splice(NamedTuple):
    """Replaces `lines[start:end]` of a file."""

    path: str
    start: int
    end: int
    new: tuple[str, ...] = ()

    def overlaps(self, other: "Splice") -> bool:
        return self.path == other.path and self.start < other.end and other.start < self.end

    def touches(self, other: "Splice") -> bool:
        return self.path == other.path and self.start <= other.end and other.start <= self.end


@dataclass(frozen=True)
class Document:
    path: str
    text: str
    """As it is stored, with its line endings and byte order mark."""
    hidden: frozenset[int] = frozenset()
    """The indexes of the lines that no fix may hold, such as those with a secret."""
    ascii_only: bool = False

    @cached_property
    def lines(self) -> list[str]:
        return _plain(self._stored)

    def find(self, old: str, new: str, hint: int = 0) -> Splice:
        """The replacement of the whole lines that hold `old`. Among several matches, only one on line `hint` counts."""
        wanted = split(old)
        if not "".join(wanted).strip():
            raise InvalidFix("`old` is empty. To insert, give a neighbouring line in both `old` and `new`.")
        bare = [line.strip() for line in self.lines]
        starts = _occurrences([line.strip() for line in wanted], bare)
        found = [Splice(self.path, start, start + len(wanted), tuple(split(new))) for start in starts]
        found = found or self._within_lines("\n".join(wanted), "\n".join(split(new)))
        if not found:
            raise InvalidFix(f"`old` is not in {self.path}. Copy whole lines, without their numbers.")
        if len(found) > 1:
            found = [splice for splice in found if splice.start < hint <= splice.end]
        if len(found) != 1:
            raise InvalidFix(f"`old` is in {self.path} more than once. Give more lines, or the right `line`.")
        return found[0]

    def trimmed(self, splice: Splice) -> Splice | None:
        """A splice less the lines at either end that it leaves as they are. None if it changes nothing."""
        old, new = tuple(self.lines[splice.start : splice.end]), splice.new
        if old == new:
            return None
        head = _alike(old, new)
        tail = _alike(old[head:][::-1], new[head:][::-1])
        start, end, new = splice.start + head, splice.end - tail, new[head : len(new) - tail]
        # To git, a new first line displaces the old one, and a new last line changes the ending of the old one.
        if end == 0:
            end, new = 1, (*new, self.lines[0])
        elif end == len(self.lines) and start and not self.text.endswith("\n") and (start == end or not new):
            start, new = start - 1, (self.lines[start - 1], *new)
        return Splice(self.path, start, end, new)

    def applied(self, splices: Iterable[Splice]) -> list[str]:
        """The lines after those of the splices that are in this file."""
        return self._spliced(self.lines, splices, lambda splice: splice.new)

    def stored_with(self, splices: Iterable[Splice]) -> bytes:
        """The file after those of the splices that are in it, with its line endings and byte order mark."""
        lines = self._spliced(self._stored, splices, self._to_store)
        return ("\n".join(lines) + "\n" * self.text.endswith("\n")).encode()

    def edit(self, splice: Splice, others: Collection[Splice]) -> Edit:
        """A splice as it is stored, with as much context as is neither hidden nor changed by the `others`."""
        others = [other for other in others if other.path == self.path]
        floors = [index + 1 for index in self.hidden if index < splice.start]
        floors += [other.end for other in others if other.end <= splice.start]
        ceilings = [index for index in self.hidden if index >= splice.end]
        ceilings += [other.start for other in others if other.start >= splice.end]
        first = max(0, splice.start - CONTEXT_LINES, *floors)
        last = min(len(self.lines), splice.end + CONTEXT_LINES, *ceilings)
        return Edit(
            path=self.path,
            line=splice.start + 1,
            old=self._stored[splice.start : splice.end],
            new=self._to_store(splice),
            above=self._stored[first : splice.start],
            below=self._stored[splice.end : last],
            unterminated=last == len(self.lines) and not self.text.endswith("\n"),
        )

    def follow(self, edit: Edit) -> Splice:
        """Where an earlier edit belongs now. Its lines and their nearest neighbours must be as they were."""
        for reach in (CONTEXT_LINES, 1):
            above = edit.above[-reach:]
            wanted = _plain([*above, *edit.old, *edit.below[:reach]])
            starts = [start + len(above) for start in _occurrences(wanted, self.lines)]
            if reach == CONTEXT_LINES and edit.line - 1 in starts:
                starts = [edit.line - 1]
            if len(starts) == 1:
                return Splice(self.path, starts[0], starts[0] + len(edit.old), tuple(_plain(edit.new)))
        raise InvalidFix("its lines have changed.")

    @cached_property
    def _stored(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n")

    def _spliced(self, old: list[str], splices: Iterable[Splice], new: Callable[[Splice], Sequence[str]]) -> list[str]:
        lines = list(old)
        for splice in sorted((splice for splice in splices if splice.path == self.path), reverse=True):
            lines[splice.start : splice.end] = new(splice)
        return lines

    def _to_store(self, splice: Splice) -> list[str]:
        neighbour = self._stored[max(min(splice.start, len(self.lines) - 2), 0)]
        lines = [line + "\r" * neighbour.endswith("\r") for line in splice.new]
        if lines and splice.end == len(self.lines) and not self.text.endswith("\n"):
            lines[-1] = splice.new[-1]
        if lines and splice.start == 0 and self.text.startswith(BOM):
            lines[0] = BOM + lines[0]
        return lines

    def _within_lines(self, old: str, new: str) -> list[Splice]:
        found, size = [], old.count("\n") + 1
        for start in range(len(self.lines) - size + 1):
            whole = "\n".join(self.lines[start : start + size])
            splice = Splice(self.path, start, start + size, tuple(whole.replace(old, new).split("\n")))
            found += [splice] * whole.count(old)
        return found


def split(code: str) -> list[str]:
    """The lines of code that a model wrote."""
    return code.replace("\r\n", "\n").removesuffix("\n").split("\n") if code else []


def _alike(old: Sequence[str], new: Sequence[str]) -> int:
    """How many lines both begin with."""
    return next(
        (row for row, (was, now) in enumerate(zip(old, new, strict=False)) if was != now), min(len(old), len(new))
    )


def _plain(stored: Sequence[str]) -> list[str]:
    return [line.removeprefix(BOM).removesuffix("\r") for line in stored]


def _occurrences(wanted: list[str], lines: list[str]) -> list[int]:
    starts = (start for start, line in enumerate(lines) if [line] == wanted[:1])
    return [start for start in starts if lines[start : start + len(wanted)] == wanted]
