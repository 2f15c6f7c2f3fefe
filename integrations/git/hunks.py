"""The parts of the unified diff format that git's own output and a user's patch share."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from integrations.encodings import UTF_8, WIDE
from integrations.grammars import MAX_CODE_LINES, grammar_for
from integrations.text import decode_narrow
from review.diff import MAX_DIFF_BYTES, MAX_DIFF_LINES, MAX_FILES, FileDiff, Hunk, Line
from review.errors import TooLarge

HEADER = re.compile(r"@@ -(\d{1,12})(?:,(\d{1,12}))? \+(\d{1,12})(?:,(\d{1,12}))? @@ ?(.*)")
POSITION = re.compile(rb"^@@ .*", re.M)
KINDS: dict[str, Literal["symlink", "submodule"]] = {"120000": "symlink", "160000": "submodule"}


class BrokenHunk(ValueError):
    """A hunk does not hold the lines that its header promises."""


def decode_rows(patch: bytes, old: str | None, new: str | None) -> list[str]:
    """The rows of a file's hunks, each in the encoding of its own side."""
    # Hunks are cut at single bytes, so a file that has them is not UTF-16, whatever its first bytes say.
    old, new = (None if name in (UTF_8, *WIDE) else name for name in (old, new))
    if not (old or new):
        return decode_narrow(patch).split("\n")
    return [decode_narrow(row, old if row.startswith(b"-") else new) for row in patch.split(b"\n")]


def read_hunks(rows: Sequence[str], at: int) -> tuple[tuple[Hunk, ...], int]:
    """The hunks that begin at row `at`, and the row after them."""
    hunks = []
    while at < len(rows) and rows[at].startswith("@@"):
        hunk, at = _read_hunk(rows, at)
        hunks.append(hunk)
    return tuple(hunks), at


def _read_hunk(rows: Sequence[str], start: int) -> tuple[Hunk, int]:
    broken = BrokenHunk(f"the hunk at line {start + 1} is cut short or damaged")
    if not (header := HEADER.match(rows[start])):
        raise broken
    old, new = int(header[1]), int(header[3])
    old_end, new_end = old + int(header[2] or 1), new + int(header[4] or 1)
    lines, at = [], start + 1
    while old < old_end or new < new_end:
        if at == len(rows):
            raise broken
        row = rows[at].removesuffix("\r")
        mark, text = row[:1], row[1:]
        at += 1
        if (old if mark == "-" else new) == 1:
            text = text.removeprefix("\ufeff")
        if mark == "+" and new < new_end:
            lines.append(Line("+", None, new, text))
            new += 1
        elif mark == "-" and old < old_end:
            lines.append(Line("-", old, None, text))
            old += 1
        # Editors and mail strip the lone space from an empty line of context.
        elif mark in (" ", "") and old < old_end and new < new_end:
            lines.append(Line(" ", old, new, text))
            old, new = old + 1, new + 1
        elif mark != "\\":
            raise broken
    # A word diff has no marks, so its indented lines would pass for context.
    if all(line.mark == " " for line in lines):
        raise BrokenHunk(f"the hunk at line {start + 1} adds and removes nothing")
    if at < len(rows) and rows[at].startswith("\\"):
        at += 1
    return Hunk(tuple(lines), header[5].strip()), at


def hash_hunks(hunks: bytes) -> str:
    """Hashes every byte but the line numbers and headings, which a rebase moves."""
    return hashlib.sha256(POSITION.sub(b"@@", hunks)).hexdigest()


def describe_mode(old: str | None, new: str | None) -> str | None:
    if not old or not new or old == new:
        return None
    if old in KINDS or new in KINDS:
        return f"changed from a {KINDS.get(old, 'file')} to a {KINDS.get(new, 'file')}"
    return "made executable" if new == "100755" else "no longer executable"


def within_code_limit(file: FileDiff, *versions: bytes) -> FileDiff:
    """Marks a file that is too long to parse. It keeps its hunks, which are still scanned for secrets."""
    if max(version.count(b"\n") for version in versions) <= MAX_CODE_LINES or not grammar_for(file.path):
        return file
    return replace(file, content="too_large", unread=f"longer than the limit of {MAX_CODE_LINES:,} lines for code")


def too_many_files() -> TooLarge:
    return TooLarge(f"The change touches more than {MAX_FILES:,} files. Split it, or review it against a nearer base.")


def too_many_lines() -> TooLarge:
    return TooLarge(f"The diff has more than {MAX_DIFF_LINES:,} lines. Split it, or review it against a nearer base.")


def too_many_bytes() -> TooLarge:
    return TooLarge(f"The diff is over {MAX_DIFF_BYTES // 10**6} MB. Split it, or review it against a nearer base.")
