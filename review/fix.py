"""The edits of a fix that reaches beyond its finding's own lines, and the diff that shows them."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby

from review.value import Text, Value

NO_NEWLINE = "\n\\ No newline at end of file\n"


class Edit(Value):
    """Replaces adjacent lines of a file at the head. Lines lack their `\\n`, but keep a `\\r` or a byte order mark."""

    path: Text
    line: int
    old: tuple[Text, ...]
    """Empty to insert above `line`."""
    new: tuple[Text, ...]
    above: tuple[Text, ...] = ()
    below: tuple[Text, ...] = ()
    """The lines around it, by which git and a later review find its place. No other fix changes them."""
    unterminated: bool = False
    """Its last line is the file's last, and no newline follows."""


def as_diff(edits: Sequence[Edit]) -> str:
    """The edits as a unified diff that `git apply` takes."""
    rows = []
    for path, in_file in groupby(sorted(edits, key=lambda edit: (edit.path, edit.line)), lambda edit: edit.path):
        rows += [f"--- {_name('a/' + path)}\n", f"+++ {_name('b/' + path)}\n"]
        shift = 0
        for first, body in _hunks(list(in_file)):
            old, new = (sum(row[0] != other for row in body) for other in "+-")
            rows += [f"@@ -{first},{old} +{first + shift if new else 0},{new} @@\n", *body]
            shift += new - old
    return "".join(rows)


def _hunks(edits: Sequence[Edit]) -> list[tuple[int, list[str]]]:
    """The first line and the rows of each hunk. Edits whose surroundings meet share one."""
    hunks: list[tuple[int, list[str]]] = []
    end = 0
    for edit in edits:
        first = edit.line - len(edit.above)
        if first > end:
            hunks.append((first, []))
        hunks[-1][1].extend([*(f" {line}\n" for line in edit.above[max(end - first, 0) :]), *_rows(edit)])
        end = edit.line + len(edit.old) + len(edit.below)
    return hunks


def _rows(edit: Edit) -> Iterator[str]:
    old, new, below = ([f"{line}\n" for line in lines] for lines in (edit.old, edit.new, edit.below))
    if edit.unterminated:
        for lines in filter(None, [below] if below else [old, new]):
            lines[-1] = lines[-1].removesuffix("\n") + NO_NEWLINE
    for kind, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        yield from (f"{' ' if kind == 'equal' else '-'}{line}" for line in old[old_start:old_end])
        yield from (f"+{line}" for line in new[new_start:new_end] if kind != "equal")
    yield from (f" {line}" for line in below)


def _name(path: str) -> str:
    """A path as git writes it in a header."""
    escaped = re.sub(r'["\\]', r"\\\g<0>", path)
    escaped = re.sub(r"[\x00-\x1f\x7f]", lambda control: f"\\{ord(control[0]):03o}", escaped)
    if escaped != path:
        return f'"{escaped}"'
    return f"{path}\t" if " " in path else path
