"""Find the lines that a quote stands on. The model's line number is only a hint."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

from review.diff import FileDiff, Hunk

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
    hunks = file.hunks if file else ()
    new_sides = [list(enumerate(text.split("\n"), 1))] if text is not None else [_side(hunk, "new") for hunk in hunks]
    for needle in _search_strings(quote):
        found = [_on_new_side(span, hunks) for lines in new_sides for span in _occurrences(needle, lines)]
        found += [placement for hunk in hunks for placement in _on_removed_lines(needle, hunk)]
        if found:
            return min(found, key=lambda placement: _preference(placement, hint))
    return None


def at_lines(file: FileDiff, first: int, last: int, side: Literal["new", "old"] = "new") -> Placement:
    """The placement of lines that are known to be in the diff."""
    span = [(number, text) for hunk in file.hunks for number, text in _side(hunk, side) if first <= number <= last]
    if not span:
        return Placement(first, first, "", "new", "outside")
    return _on_new_side(span, file.hunks) if side == "new" else _placement(span, "old", "changed")


def _preference(found: Placement, hint: int) -> tuple[bool, bool, bool, int]:
    hinted = found.side == "new" and found.line <= hint <= found.end_line
    return not hinted, found.place != "changed", found.side == "old", abs(found.line - hint)


def _search_strings(quote: str) -> list[str]:
    """The quote as given, then without the line numbers and marks that a model may have copied."""
    bare = re.sub(r"(?m)^ *(\d+[+ ]|\d+$|[+-])", "", quote)
    return [needle for needle in dict.fromkeys(map(_squash, (quote, bare))) if needle]


def _squash(text: str) -> str:
    return "".join(text.split())


def _side(hunk: Hunk, side: Literal["new", "old"]) -> Numbered:
    return [(number, line.text) for line in hunk.lines if (number := getattr(line, side))]


def _occurrences(needle: str, lines: Numbered) -> Iterator[Numbered]:
    squashed = [_squash(text) for _, text in lines]
    haystack, ends = "".join(squashed), list(accumulate(map(len, squashed)))
    start = haystack.find(needle)
    for _ in range(MAX_OCCURRENCES):
        if start < 0:
            return
        first, last = bisect_right(ends, start), bisect_right(ends, start + len(needle) - 1)
        yield lines[first : last + 1]
        start = haystack.find(needle, ends[first])


def _on_new_side(span: Numbered, hunks: Sequence[Hunk]) -> Placement:
    """Places a span of new lines.

    A comment cannot leave its hunk, so the span is trimmed to the hunk that it overlaps.
    """
    best = _placement(span, "new", "outside")
    for hunk in hunks:
        shown = {line.new for line in hunk.lines}
        if inside := [(number, text) for number, text in span if number in shown]:
            if _touched(hunk) & {number for number, _ in inside}:
                return _placement(inside, "new", "changed")
            best = _placement(inside, "new", "context")
    return best


def _touched(hunk: Hunk) -> set[int | None]:
    """The added lines, and the two lines that a plain removal has brought together."""
    marks = "".join(line.mark for line in hunk.lines)
    touched = {line.new for line in hunk.lines if line.mark == "+"}
    for removal in re.finditer(r"-+(?![-+])", marks):
        touched |= {line.new for line in hunk.lines[max(removal.start() - 1, 0) : removal.end() + 1]}
    return touched


def _on_removed_lines(needle: str, hunk: Hunk) -> Iterator[Placement]:
    if removed := {line.old for line in hunk.lines if line.mark == "-"}:
        for span in _occurrences(needle, _side(hunk, "old")):
            if inside := [index for index, (number, _) in enumerate(span) if number in removed]:
                yield _placement(span[inside[0] : inside[-1] + 1], "old", "changed")


def _placement(
    span: Numbered, side: Literal["new", "old"], place: Literal["changed", "context", "outside"]
) -> Placement:
    span = span[:MAX_LINES]
    return Placement(span[0][0], span[-1][0], "\n".join(text for _, text in span)[:MAX_CHARACTERS], side, place)
