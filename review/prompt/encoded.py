"""Replaces long runs of encoded data, which cost much and say nothing, with a note that they were left out.

A run holds no bracket, dot or inner `=`, so it can hold no call or assignment. Minified code is never one.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from review.value import digest

LEFT_OUT = "encoded characters left out"
MIN_RUN = 1_000
MIN_BYTE_LIST = 2_000
"""Longer than a lookup table of 256 entries, which is code."""
MIN_ROW = 40
KEPT = 32
"""At each end: enough to tell a picture from a program, and to see a name that the run is joined to."""

# JSON escapes the line breaks of wrapped base64, and may escape its slashes.
_BASE64 = r"(?:[A-Za-z0-9+/_-]++|\\[/nr]|%2[BbFf])++"
_BYTES = r"(?:0[xX][0-9a-fA-F]{2}, ?|\\x[0-9a-fA-F]{2}|%[0-9a-fA-F]{2})++"
_RUN = re.compile(rf"{_BYTES}|{_BASE64}")
_ROW = re.compile(rf"""\s*+(?:[#*+] |// |b(?=["']))?["']?+(?P<run>{_BYTES}|{_BASE64})=*+(?:\\n)?["']?[\s,+\\]*+""")
_WORD = re.compile(r"[a-z]{4,}|[A-Z]{3,}_")
_HEX = re.compile(r"(?:[0-9a-fA-FxX,% ]|\\[nrx])*+")


def without_runs(lines: Sequence[str]) -> dict[int, str | None]:
    """What to show in place of some of these adjacent lines, by index. None for a line that is left out whole."""
    shown: dict[int, str | None] = {}
    for block in _blocks(lines):
        shown |= dict.fromkeys(block[1:-1])
        shown[block[1]] = _note("".join(lines[index] for index in block[1:-1]))
    for index, line in enumerate(lines):
        if len(line) >= MIN_RUN and shown.get(index, line) == line and (short := _RUN.sub(_shorten, line)) != line:
            shown[index] = short
    return shown


def _blocks(lines: Sequence[str]) -> Iterator[list[int]]:
    """The indexes of each run that is wrapped over lines of one width."""
    rows = ((index, row["run"]) for index, line in enumerate(lines) if len(line) >= MIN_ROW and (row := _row(line)))
    # The index less the count stays the same for as long as rows are adjacent.
    for _, group in groupby(enumerate(rows), lambda item: (item[1][0] - item[0], len(item[1][1]))):
        indexes, runs = zip(*(row for _, row in group), strict=True)
        if len(indexes) > 2 and _is_data("".join(runs)):
            yield list(indexes)


def _row(line: str) -> re.Match[str] | None:
    row = _ROW.fullmatch(line)
    return row if row and len(row["run"]) >= MIN_ROW and not _is_wordy(row["run"]) else None


def _shorten(match: re.Match[str]) -> str:
    run = match[0]
    return run[:KEPT] + _note(run[KEPT:-KEPT]) + run[-KEPT:] if _is_data(run) else run


def _is_data(run: str) -> bool:
    if len(run) < (MIN_BYTE_LIST if "," in run else MIN_RUN):
        return False
    # In base64 these are one character in thirty at most, and in a sum of short names far more.
    return sum(map(run.count, "+-_")) * 12 < len(run) and not _is_wordy(run)


def _is_wordy(run: str) -> bool:
    """Whether it reads as names or paths. Words make up about a twelfth of base64."""
    return not _HEX.fullmatch(run) and sum(map(len, _WORD.findall(run))) * 2 > len(run)


def _note(data: str) -> str:
    return f"[{len(data):,} {LEFT_OUT}, id {digest(data, length=8)}]"
