"""A rename's patch, and its list of doubts for people and as JSON."""

import os
import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from reports.commands.map import Row, gaps, joined, matched_json
from review.english import count

CONTEXT_LINES = 3
PROSE = ("a comment", "a document")
MAX_PROSE_LINES = 50


class Place(NamedTuple):
    path: str
    line: int
    reason: str
    changed: bool
    text: str


class Renaming(NamedTuple):
    matched: tuple[Row, ...]
    """The definitions that get the new name."""
    patch: bytes
    files: tuple[str, ...]
    places: int
    unsure: tuple[Place, ...]
    incomplete: tuple[str, ...]


def patch_of(path: str, before: bytes, after: bytes) -> bytes:
    """The unified diff of two contents that have equally many lines.

    It has no `diff --git` line: with one, git applies it in a subfolder by silently skipping the files outside.
    """
    old, new = (re.findall(rb"[^\n]*\n|[^\n]+", content) for content in (before, after))
    edited = {index for index, line in enumerate(old) if line != new[index]}
    near = {index + step for index in edited for step in range(-CONTEXT_LINES, CONTEXT_LINES + 1)}
    lines = [b"--- %s\n+++ %s\n" % (_quoted(f"a/{path}"), _quoted(f"b/{path}"))]
    for is_shown, indexes in groupby(range(len(old)), near.__contains__):
        if is_shown:
            hunk = [*indexes]
            lines.append(b"@@ -%d,%d +%d,%d @@\n" % ((hunk[0] + 1, len(hunk)) * 2))
            for is_edited, group in groupby(hunk, edited.__contains__):
                run = [*group]
                sides = [(b"-", old), (b"+", new)] if is_edited else [(b" ", old)]
                lines += [mark + side[index] for mark, side in sides for index in run]
    return b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)


def document(renaming: Renaming) -> dict[str, object]:
    return {
        "patch": renaming.patch.decode(errors="surrogateescape"),
        "files": list(renaming.files),
        "places": renaming.places,
        "matched": matched_json(renaming.matched),
        "unsure": [place._asdict() for place in renaming.unsure],
        "incomplete": list(renaming.incomplete),
    }


def listing(renaming: Renaming) -> str:
    names = [f"  {name}" for name in dict.fromkeys(f"{row.path}::{row.symbol}" for row in renaming.matched)]
    total = f"The patch changes {count(renaming.places, 'place')} in {count(len(renaming.files), 'file')}."
    lines = len({place[:2] for place in renaming.unsure})
    rest = f"Check the {count(lines, 'line')} listed." if lines else "No place is in doubt."
    return joined([["Renames", *names], *_groups(renaming.unsure), [f"{total} {rest}", *gaps(renaming.incomplete)]])


def _groups(places: tuple[Place, ...]) -> Iterator[list[str]]:
    """Yields the places, grouped by reason. Prose breaks nothing, so it comes last and is cut short."""

    def heading(place: Place) -> str:
        return f"{'Changed, but' if place.changed else 'Not changed:'} {place.reason}"

    in_order = sorted(places, key=lambda place: (place.reason in PROSE, place.changed, place.reason))
    for title, group in groupby(in_order, heading):
        found = [*group]
        shown = found[:MAX_PROSE_LINES] if found[0].reason in PROSE else found
        rest = [f"  and {len(found) - len(shown):,} more, which --json lists"] if shown != found else []
        yield [title, *(f"  {place.path}:{place.line}:  {place.text}" for place in shown), *rest]


def _quoted(path: str) -> bytes:
    """A path as git writes one."""
    name = os.fsencode(path)
    escaped = re.sub(rb'[\x00-\x1f"\\\x7f-\xff]', lambda found: b"\\%03o" % found[0][0], name)
    return b'"%s"' % escaped if escaped != name else name + b"\t" * (b" " in name)
