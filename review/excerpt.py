"""The code that a person needs in order to decide: a finding's function, and the diff that a question is about."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Literal

from pydantic import Field

from review.diff import FileDiff, Line
from review.english import count
from review.finding import Finding
from review.links import Links
from review.outline import Block
from review.value import Text, Value

Side = Literal["new", "old"]

MAX_FUNCTION_LINES = 80
MAX_DIFF_LINES = 400
MAX_LINE_LENGTH = 400
NEAR_LINES = 5
"""What is shown on either side of code that no function holds."""
OPENING_LINES = 2
"""What is shown of the start of a function that is too long, so that it can be known."""

_NO_LINES = {
    "binary": "This is a binary file, so there is no diff to show.",
    "too_large": "This file is too large for a diff.",
    "submodule": "This is a submodule, whose code is in another repository.",
}


class Excerpt(Value):
    lines: tuple[Line, ...] = ()
    """Masked. Where the numbers jump, lines were skipped."""
    about: Text = ""
    """The name of the function, or what happens to the file."""
    cut: int = 0
    """How many lines are left out for length."""
    why_not: Text = ""
    """A sentence on any other lines that are not shown."""

    @property
    def missing(self) -> str:
        """Says what is not shown. Empty if the excerpt is whole."""
        long = sum(len(line.text) > MAX_LINE_LENGTH for line in self.lines)
        notes = [
            f"Cut for length: {count(self.cut, 'more line')} not shown." if self.cut else "",
            f"The end of {count(long, 'long line')} is cut off." if long else "",
            self.why_not,
        ]
        return " ".join(filter(None, notes))

    def first(self, lines: int) -> "Excerpt":
        return self.but(lines=self.lines[:lines], cut=self.cut + len(self.lines[lines:]))

    def clipped(self) -> "Excerpt":
        def clip(text: str) -> str:
            return f"{text[:MAX_LINE_LENGTH]}…" if len(text) > MAX_LINE_LENGTH else text

        return self.but(lines=[line._replace(text=clip(line.text)) for line in self.lines])

    @property
    def hunks(self) -> list[list[Line]]:
        """The runs of lines between which nothing was skipped."""
        runs: list[list[Line]] = []
        old = new = 0
        for line in self.lines:
            if not runs or (old and line.old and line.old != old + 1) or (new and line.new and line.new != new + 1):
                runs.append([])
                old = new = 0
            runs[-1].append(line)
            old, new = line.old or old, line.new or new
        return runs


class Excerpts(Value):
    """All the code that one review shows. It is kept apart from the review, and for less long."""

    places: dict[str, Excerpt] = Field(default_factory=dict)
    """By `place_of` a finding."""
    diffs: dict[str, Excerpt] = Field(default_factory=dict)
    """By path."""
    expired: bool = False
    """There were some, and they have been deleted for their age."""
    links: Links | None = Field(None, exclude=True)
    """Where the rest is. None unless the change is on a forge."""

    def around(self, finding: Finding) -> Excerpt | None:
        return self.places.get(place_of(finding))


def place_of(finding: Finding) -> str:
    return f"{finding.side}:{finding.line}-{finding.end_line}:{finding.path}"


def is_flagged(line: Line, finding: Finding) -> bool:
    return finding.line <= _number(line, finding.side) <= finding.end_line


def of_diff(file: FileDiff) -> Excerpt:
    moved = f"renamed from {file.old_path}" if file.old_path else file.status
    about = ", ".join(filter(None, [moved, file.mode, "a symbolic link" if file.content == "symlink" else ""]))
    if not file.hunks:
        unread = file.unread and f"There is no diff to show: {file.unread.rstrip('.')}."
        return Excerpt(about=about, why_not=_NO_LINES.get(file.content) or unread or "No line of it changes.")
    left_out = sum(len(hunk.left_out) for hunk in file.hunks)
    missing = f"Not shown: {count(left_out, 'line')} of encoded data or of a notebook's output." if left_out else ""
    lines = [line for hunk in file.hunks for line in hunk.lines if line not in hunk.left_out]
    return Excerpt(
        lines=lines[:MAX_DIFF_LINES], about=about, why_not=missing, cut=len(lines[MAX_DIFF_LINES:])
    ).clipped()


class MarkedFile:
    """One version of a whole file, with the lines of its diff in their places."""

    def __init__(self, file: FileDiff | None, text: str, side: Side) -> None:
        self._rows, self._side = _merged(file, text, side), side
        self._row_of = {number: row for row, line in enumerate(self._rows) if (number := _number(line, side))}
        self._numbers = sorted(self._row_of)

    def around(self, finding: Finding, holder: Block | None) -> Excerpt | None:
        """The function that holds a finding, or else the lines near it. None if the finding's line is not here."""
        if (flagged := self._row_of.get(finding.line)) is None:
            return None
        if holder and holder.is_function:
            start, end = self._span(min(holder.first, finding.line), max(holder.last, finding.end_line))
        else:
            start, end = self._span(finding.line - NEAR_LINES, finding.end_line + NEAR_LINES)
        since = max(start, min(flagged - MAX_FUNCTION_LINES // 2, end - MAX_FUNCTION_LINES))
        opening = self._rows[start : min(start + OPENING_LINES, since)]
        kept = opening + self._rows[since : min(end, since + MAX_FUNCTION_LINES)]
        return Excerpt(lines=kept, about=holder.name if holder else "", cut=end - start - len(kept)).clipped()

    def _span(self, first: int, last: int) -> tuple[int, int]:
        """The rows of these lines, and of the other version's lines at their edges, such as an old signature."""
        start = self._row_of[self._numbers[bisect_left(self._numbers, first)]]
        end = self._row_of[self._numbers[bisect_right(self._numbers, last) - 1]] + 1
        above, below = self._rows[max(start - NEAR_LINES, 0) : start], self._rows[end : end + NEAR_LINES]
        return start - self._of_other_version(reversed(above)), end + self._of_other_version(below)

    def _of_other_version(self, lines: Iterable[Line]) -> int:
        return len([*takewhile(lambda line: not _number(line, self._side), lines)])


def _merged(file: FileDiff | None, text: str, side: Side) -> list[Line]:
    lines = text.removesuffix("\n").split("\n") if text else []
    rows: list[Line] = []
    done = grown = 0

    def untouched(end: int) -> Iterator[Line]:
        for number, line in enumerate(lines[done:end], done + 1):
            yield Line(" ", number - grown, number, line) if side == "new" else Line(" ", number, number + grown, line)

    for hunk in file.hunks if file else ():
        numbers = [number for line in hunk.lines if (number := _number(line, side))] or [done]
        rows += [*untouched(max(numbers[0] - 1, 0)), *(line for line in hunk.lines if line not in hunk.left_out)]
        done = numbers[-1]
        grown += sum({"+": 1, "-": -1}.get(line.mark, 0) for line in hunk.lines)
    return [*rows, *untouched(len(lines))]


def _number(line: Line, side: Side) -> int:
    return (line.new if side == "new" else line.old) or 0
