"""Find the lines that a quote stands on. The model's line number is only a hint."""

import re
import weakref
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Literal, NamedTuple

from review.diff import FileDiff, Hunk, Line

MAX_LINES = 30
MAX_CHARACTERS = 3_000
MAX_OCCURRENCES = 1_000

Numbered = Sequence[tuple[int, str]]


class Placement(NamedTuple):
    """The fields of a finding that say where it is."""

    line: int
    end_line: int
    quote: str
    side: Literal["new", "old"]
    place: Literal["changed", "context", "outside"]


def locate(quote: str, hint: int, file: FileDiff | None, text: str | None) -> Placement | None:
    """Finds a quote in a file's diff and in its whole `text`, whichever exist. White space does not matter."""
    index = _index_of(file) if file else _Index(())
    for needle in _search_strings(quote):
        beside = [side.haystack for side in index.overlapping("new", hint, hint)] if text is None else [index.of(text)]
        found = [index.place(span) for haystack in beside for span in haystack.occurrences(needle, over=hint)]
        # Nothing is preferred to a match on the hinted line, so thousands of right hints cost no search of the file.
        if not any(placement.line <= hint <= placement.end_line for placement in found):
            everywhere = [side.haystack for side in index.sides["new"]] if text is None else beside
            found = [index.place(span) for haystack in everywhere for span in haystack.occurrences(needle)]
            found += [placement for side in index.sides["old"] for placement in _on_removed_lines(needle, side)]
        if found:
            return min(found, key=lambda placement: _preference(placement, hint, index))
    return None


def at_lines(file: FileDiff, first: int, last: int, side: Literal["new", "old"] = "new") -> Placement:
    """The placement of lines that are known to be in the diff."""
    index = _index_of(file)
    span = [numbered for shown in index.overlapping(side, first, last) for numbered in shown.numbered(first, last)]
    if not span:
        return Placement(first, first, "", "new", "outside")
    return index.place(span) if side == "new" else _placement(span, "old", "changed")


class _Haystack:
    """Consecutive lines, to be searched without their white space."""

    def __init__(self, first: int, texts: Sequence[str]) -> None:
        squashed = list(map(_squash, texts))
        self._first, self._texts, self._joined = first, texts, "".join(squashed)
        self._starts = array("Q", accumulate(map(len, squashed), initial=0))

    def occurrences(self, needle: str, over: int | None = None) -> Iterator[Numbered]:
        """The first match that starts on each line; with `over`, only those near enough to reach that line."""
        start, end = 0, len(self._joined)
        if over is not None:
            if not 0 <= (row := over - self._first) < len(self._texts):
                return
            start = self._starts[self._row(max(self._starts[row] - len(needle), 0))]
            end = self._starts[row + 1] + len(needle)
        for _ in range(MAX_OCCURRENCES):
            if (start := self._joined.find(needle, start, end)) < 0:
                return
            first, last = self._row(start), self._row(start + len(needle) - 1)
            yield list(enumerate(self._texts[first : last + 1], self._first + first))
            start = self._starts[first + 1]

    def _row(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1


class _Side:
    """The lines of a hunk before the change, or after it."""

    def __init__(self, hunk: Hunk, side: Literal["new", "old"]) -> None:
        self._lines = hunk.lines
        self._offsets = array("I", (offset for offset, line in enumerate(hunk.lines) if getattr(line, side)))
        self.first: int = getattr(hunk.lines[self._offsets[0]], side) if self._offsets else 0
        self.last = self.first + len(self._offsets) - 1

    def line(self, number: int) -> Line:
        return self._lines[self._offsets[number - self.first]]

    def numbered(self, first: int, last: int) -> Numbered:
        return [(number, self.line(number).text) for number in range(max(first, self.first), min(last, self.last) + 1)]

    @cached_property
    def haystack(self) -> _Haystack:
        return _Haystack(self.first, [self._lines[offset].text for offset in self._offsets])

    @cached_property
    def neighbours(self) -> dict[int | None, tuple[int | None, ...]]:
        """For each line that is removed and not replaced, the new lines that this has brought together."""
        found: dict[int | None, tuple[int | None, ...]] = {}
        for removal in re.finditer(r"(?<!-)-++(?!\+)", "".join(line.mark for line in self._lines)):
            start, end = removal.span()
            pair = tuple(self._lines[offset].new for offset in (start - 1, end) if 0 <= offset < len(self._lines))
            found |= {line.old: pair for line in self._lines[start:end]}
        return found

    @cached_property
    def joined(self) -> set[int | None]:
        return {number for pair in self.neighbours.values() for number in pair}


class _Index:
    """A file's hunks by line number, so that placing a finding costs its own lines and not the file's."""

    def __init__(self, hunks: Sequence[Hunk]) -> None:
        sides = {"new": [_Side(hunk, "new") for hunk in hunks], "old": [_Side(hunk, "old") for hunk in hunks]}
        self.sides = {
            name: sorted((side for side in found if side.first), key=lambda side: side.first)
            for name, found in sides.items()
        }
        self._whole: tuple[str, _Haystack] | None = None

    def overlapping(self, name: Literal["new", "old"], first: int, last: int) -> list[_Side]:
        sides = self.sides[name]
        start = bisect_left(sides, first, key=lambda side: side.last)
        return sides[start : bisect_right(sides, last, key=lambda side: side.first)]

    def beside_removal(self, old: int) -> list[int | None]:
        return [number for side in self.overlapping("old", old, old) for number in side.neighbours.get(old, ())]

    def of(self, text: str) -> _Haystack:
        if (whole := self._whole) is None or whole[0] != text:
            whole = self._whole = text, _Haystack(1, text.split("\n"))
        return whole[1]

    def place(self, span: Numbered) -> Placement:
        """Places a span of new lines.

        A comment cannot leave its hunk, so the span is trimmed to the hunk that it overlaps.
        """
        best = _placement(span, "new", "outside")
        for side in self.overlapping("new", span[0][0], span[-1][0]):
            inside = [(number, text) for number, text in span if side.first <= number <= side.last]
            if any(side.line(number).mark == "+" or number in side.joined for number, _ in inside):
                return _placement(inside, "new", "changed")
            best = _placement(inside, "new", "context")
        return best


_indexes: dict[int, _Index] = {}
"""By the identity of a living diff, since hashing one would read all its lines."""


def _index_of(file: FileDiff) -> _Index:
    if id(file) not in _indexes:
        _indexes[id(file)] = _Index(file.hunks)
        weakref.finalize(file, _indexes.pop, id(file), None)
    return _indexes[id(file)]


def _preference(found: Placement, hint: int, index: _Index) -> tuple[bool, bool, bool, bool, int]:
    """A sort key that puts the likeliest match first.

    A removed line has no number to be hinted by, so a model gives that of a line beside it.
    """
    hinted = found.side == "new" and found.line <= hint <= found.end_line
    beside = found.side == "old" and hint in index.beside_removal(found.line)
    return not hinted, not beside, found.place != "changed", found.side == "old", abs(found.line - hint)


def _search_strings(quote: str) -> list[str]:
    """The quote as given, then without the line numbers and marks that a model may have copied."""
    bare = re.sub(r"(?m)^ *(\d+[+ ]|\d+$|[+-])", "", quote)
    return [needle for needle in dict.fromkeys(map(_squash, (quote, bare))) if needle]


def _squash(text: str) -> str:
    return "".join(text.split())


def _on_removed_lines(needle: str, side: _Side) -> Iterator[Placement]:
    for span in side.haystack.occurrences(needle):
        if inside := [index for index, (number, _) in enumerate(span) if side.line(number).mark == "-"]:
            yield _placement(span[inside[0] : inside[-1] + 1], "old", "changed")


def _placement(
    span: Numbered, side: Literal["new", "old"], place: Literal["changed", "context", "outside"]
) -> Placement:
    span = span[:MAX_LINES]
    return Placement(span[0][0], span[-1][0], "\n".join(text for _, text in span)[:MAX_CHARACTERS], side, place)
