"""Code as a model sees it. Every line starts with a number or a mark, so no line can pose as our markup."""

import json
from dataclasses import replace
from itertools import groupby

from review.diff import FileDiff, Hunk, Line
from review.proof import Proof

MAX_EMPTY_LINES = 5
LISTED = (
    "a lock file, for the security specialist, as a list: each `@@` says what happens to a package, above the line to "
    "quote. Report a downgrade, new source or changed hash that the change does not account for, "
    "and an added package whose name imitates another's"
)


def show_path(path: str) -> str:
    return json.dumps(path, ensure_ascii=False)


def show_header(file: FileDiff) -> str:
    facts = [f"renamed from {show_path(file.old_path)}" if file.old_path else file.status, file.mode]
    facts.append(LISTED if file.listed else None)
    facts.append("a symbolic link" if file.content == "symlink" else None)
    facts.append("a notebook, as its cells' source; `⏎` is a line break" if file.notebook else None)
    facts.append("its encoding is unknown, so text that is not ASCII may only look garbled" if file.guessed else None)
    facts.append(
        "nobody reads the encoded data that is left out: report code that runs it" if file.encoded_runs else None
    )
    return f"=== {show_path(file.path)} ({', '.join(filter(None, facts))})"


def show_hunk(hunk: Hunk) -> list[str]:
    rows = [f"@@ {hunk.heading}".rstrip()]
    for left_out, lines in groupby(hunk.lines, hunk.left_out.__contains__):
        rows += ["… [not code, left out]"] if left_out else map(_show_line, lines)
    return rows


def show_hunk_near(file: FileDiff, number: int, side: str, reach: int = 40) -> str:
    """The hunk that is nearest to a line, less what lies more than `reach` lines away."""
    _, index, hunk = min(
        (
            (abs(found - number), index, hunk)
            for hunk in file.hunks
            for index, line in enumerate(hunk.lines)
            if (found := getattr(line, side) or line.old or line.new)
        ),
        key=lambda candidate: candidate[0],
    )
    return "\n".join(show_hunk(replace(hunk, lines=hunk.lines[max(index - reach, 0) : index + reach])))


def show_lines(text: str, first: int, last: int) -> str:
    """Lines `first` to `last` of a whole file."""
    first = max(first, 1)
    lines = text.removesuffix("\n").split("\n")[first - 1 : last]
    rows = []
    for empty, group in groupby(enumerate(lines, first), lambda row: not row[1]):
        run = [f"{number} {line}" for number, line in group]
        rows += (
            [f"… [{len(run)} lines are empty, or not code and left out]"]
            if empty and len(run) > MAX_EMPTY_LINES
            else run
        )
    return "\n".join(rows)


def show_prose(text: str, limit: int) -> str:
    """Quotes somebody's own words line by line, shortened to `limit` characters."""
    shortened = text if len(text) <= limit else text[:limit] + " [shortened]"
    return "\n".join(f"> {line}" for line in shortened.strip().splitlines())


def show_test(proof: Proof) -> list[str]:
    """A test, and how it fails on the head."""
    return [show_prose(proof.test, 4_000), "It fails with:", show_prose(proof.head.detail if proof.head else "", 1_500)]


def _show_line(line: Line) -> str:
    return f"{line.new or ''}{line.mark}{line.text}"
