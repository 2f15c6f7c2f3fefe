"""The parts of a file's diff that some findings lie in, each line once."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from review.diff import FileDiff, Line
from review.finding import Finding
from review.prompt.render import show_hunk

Row = tuple[int, int]
"""A hunk's index, and the index of a line in it."""


def show_around(file: FileDiff, findings: Sequence[Finding], reach: int, room: int) -> str:
    """The diff within `reach` lines of each finding. To fit in `room`, it gives up the farthest lines first."""
    rows = {row for finding in findings for row in _nearest(file, finding)}
    while len(text := _show(file, rows, reach)) > room and reach:
        reach //= 2
    return text[:room]


def _nearest(file: FileDiff, finding: Finding) -> list[Row]:
    """The rows of a finding's lines, or else the nearest to them."""

    def distance(line: Line) -> tuple[bool, int]:
        own = line.new if finding.side == "new" else line.old
        number = own or line.old or line.new or 0
        return own is None, max(finding.line - number, number - finding.end_line, 0)

    rows = [(distance(line), (at, row)) for at, hunk in enumerate(file.hunks) for row, line in enumerate(hunk.lines)]
    least, _ = min(rows)
    return [row for away, row in rows if away == least]


def _show(file: FileDiff, rows: set[Row], reach: int) -> str:
    wanted = {
        (at, near)
        for at, row in rows
        for near in range(max(row - reach, 0), min(row + reach + 1, len(file.hunks[at].lines)))
    }
    shown = []
    # The row less the count stays the same for as long as rows are adjacent.
    for (at, _), run in groupby(enumerate(sorted(wanted)), lambda item: (item[1][0], item[1][1] - item[0])):
        hunk = file.hunks[at]
        shown += show_hunk(replace(hunk, lines=tuple(hunk.lines[row] for _, (_, row) in run)))
    return "\n".join(shown)
