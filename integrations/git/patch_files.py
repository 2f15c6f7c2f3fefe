"""The file entries of a patch, from their headers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from integrations.encodings import UTF_8, disguise, encoding_of
from integrations.git.hunks import HEADER, KINDS, BrokenHunk, decode_rows, describe_mode, hash_hunks, read_hunks
from integrations.text import decode_path
from review.diff import MAX_FILE_BYTES, FileDiff

GIT_FIELD = re.compile(
    r"((?:old|new|new file|deleted file) mode|(?:rename|copy) (?:from|to)|(?:dis)?similarity index|index) (.*)"
)
QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"')
ESCAPE = re.compile(rb"\\([0-3][0-7]{2}|.)")
ESCAPES = {b"a": b"\a", b"b": b"\b", b"f": b"\f", b"n": b"\n", b"r": b"\r", b"t": b"\t", b"v": b"\v"}
BINARY = re.compile(r"Binary files (.{1,4096}?) and (.{1,4096}) differ")
# `diff -N` dates a missing file at the epoch, in local time.
EPOCH = re.compile(r"\s(1970-01-01|1969-12-31) ")
SPACED_DATE = re.compile(r" \d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d+)?( [-+]\d{4})? *$")
NO_FILE = "/dev/null"


def read_files(rows: Sequence[str], raw_rows: Sequence[bytes]) -> Iterator[FileDiff]:
    """Yields each file of a patch, given its rows as text and as they arrived.

    Prose between entries, such as a commit message, is passed over. A stray piece of a diff is refused.
    """
    at = 0
    while at < len(rows):
        row, start = rows[at], at
        if row.startswith("diff --git "):
            file, at = _git_entry(rows, at)
        elif _has_names(rows, at):
            file, at = _plain_entry(rows, at)
        elif binary := BINARY.fullmatch(row.rstrip()):
            file, at = FileDiff(_plain_path(binary[1], binary[2]), "modified", content="binary"), at + 1
        elif row.startswith(("diff --cc ", "diff --combined ")):
            raise BrokenHunk(f"line {at + 1} begins a merge's combined diff, which has more than one base")
        elif HEADER.match(row):
            raise BrokenHunk(f"the hunk at line {at + 1} belongs to no file")
        else:
            at += 1
            continue
        if at < len(rows) and rows[at].startswith("+"):
            raise BrokenHunk(f"line {at + 1} is added outside any hunk")
        raw = b"\n".join(raw_rows[start:at])
        yield _bounded(replace(_in_its_encoding(file, raw), fingerprint=hash_hunks(raw)))


def _in_its_encoding(file: FileDiff, entry: bytes) -> FileDiff:
    """Reads the hunks again if they declare an encoding. Only one that begins at the first line can."""
    if not file.hunks:
        return file
    hunks = entry[entry.index(b"\n@@") + 1 :]
    new_side = b"\n".join(row[1:] for row in hunks.split(b"\n") if row.startswith((b"+", b" ")))
    at_top = any(line.new == 1 for line in file.hunks[0].lines)
    data = new_side if at_top else b"...\n" + new_side
    encoding = encoding_of(file.path, data)
    file = replace(file, encoding=encoding, unread=disguise(file.path, data))
    if encoding in (None, UTF_8):
        return file
    return replace(file, hunks=read_hunks(decode_rows(hunks, encoding, encoding), 0)[0])


def _git_entry(rows: Sequence[str], start: int) -> tuple[FileDiff, int]:
    fields, at = {}, start + 1
    while at < len(rows) and (field := GIT_FIELD.match(rows[at])):
        fields[field[1]] = field[2].rstrip()
        at += 1
    moved = fields.get("rename to") or fields.get("copy to")
    file = FileDiff(_name(moved) if moved else _git_path(rows[start].removeprefix("diff --git ")), "modified")
    if "rename from" in fields:
        file = replace(file, status="renamed", old_path=_name(fields["rename from"]))
    elif fields.keys() & {"new file mode", "copy to"}:
        file = replace(file, status="added")
    elif "deleted file mode" in fields:
        file = replace(file, status="deleted")

    same_mode = fields.get("index", "").partition(" ")[2]
    mode = fields.get("new mode") or fields.get("new file mode") or fields.get("deleted file mode") or same_mode
    file = replace(file, content=KINDS.get(mode, "text"), mode=describe_mode(fields.get("old mode"), mode))
    if at < len(rows) and rows[at].startswith(("Binary files ", "GIT binary patch")):
        return replace(file, content="binary"), at + 1
    if _has_names(rows, at):
        plain, at = _plain_entry(rows, at)
        return replace(file, path=file.path or plain.path, hunks=plain.hunks), at
    needs_hunks = bool(same_mode) or (file.status == "modified" and not file.mode)
    if needs_hunks or not file.path or (at < len(rows) and rows[at].startswith("--- ")):
        raise BrokenHunk(f"the entry at line {start + 1} is cut short or damaged")
    return file, at


def _plain_entry(rows: Sequence[str], start: int) -> tuple[FileDiff, int]:
    old_row, new_row = rows[start], rows[start + 1]
    old, new = _name(old_row[4:]), _name(new_row[4:])
    hunks, at = read_hunks(rows, start + 2)
    if not hunks:
        raise BrokenHunk(f"the entry at line {start + 1} is cut short or damaged")
    file = FileDiff(_plain_path(old, new), "modified", hunks)
    if old == NO_FILE or (EPOCH.search(old_row) and rows[start + 2].startswith("@@ -0,0 ")):
        return replace(file, status="added"), at
    if new == NO_FILE or (EPOCH.search(new_row) and " +0,0 @@" in rows[start + 2]):
        return replace(file, status="deleted"), at
    return file, at


def _has_names(rows: Sequence[str], at: int) -> bool:
    return at + 1 < len(rows) and rows[at].startswith("--- ") and rows[at + 1].startswith("+++ ")


def _git_path(names: str) -> str:
    """The path in `a/PATH b/PATH`, or "" if the two differ. A path may hold ` b/`, so the cut is at the middle."""
    # Spaces at the end are padding, unless the first name has them too.
    return _same_path(names) or _same_path(names.rstrip())


def _same_path(names: str) -> str:
    middle = len(names) // 2
    if names[middle : middle + 1] != " ":
        return ""
    old, new = _name(names[:middle] + "\t"), _name(names[middle + 1 :] + "\t")
    if old == new:
        return new
    return new.partition("/")[2] if old.partition("/")[2] == new.partition("/")[2] else ""


def _plain_path(old: str, new: str) -> str:
    """The file's path from its two names, without the first folder where that only tells the two sides apart."""
    if NO_FILE in (old, new):
        return old.removeprefix("a/") if new == NO_FILE else new.removeprefix("b/")
    rest = new.partition("/")[2]
    return rest if rest and old != new and old.partition("/")[2] == rest else new.removeprefix("./")


def _name(field: str) -> str:
    """A name, quoted as in C, or followed by a date or padding. Git ends a name that has spaces with a tab."""
    if quoted := QUOTED.match(field):
        return decode_path(ESCAPE.sub(_unescape, quoted[1].encode()))
    return field.partition("\t")[0] if "\t" in field else SPACED_DATE.sub("", field).rstrip(" ")


def _unescape(escape: re.Match[bytes]) -> bytes:
    code = escape[1]
    return bytes([int(code, 8)]) if len(code) == 3 else ESCAPES.get(code, code)


def _bounded(file: FileDiff) -> FileDiff:
    sides = (sum(len(line.text) + 1 for line in file.lines() if line.mark != other) for other in "+-")
    if max(sides) <= MAX_FILE_BYTES:
        return file
    return replace(file, content="too_large", hunks=())
