"""What work on a file rests on. A later review reuses that work only while all of it is the same."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from review.diff import FileDiff
from review.finding import Hit
from review.languages import is_source
from review.outline import Outline
from review.paths import is_doc
from review.record import FileState
from review.value import digest

WORD = re.compile(r"[A-Za-z_]\w+")
MEMBER = re.compile(r"(?<!self)(?<!this)(?:\.|::|->)([A-Za-z_]\w+)")


class FileEdit(NamedTuple):
    """One file's change, with the code around it."""

    patch: str
    """A hash of its real bytes, where they are, and the definitions that hold them."""
    parts: Mapping[str, str]
    """The text of those definitions, by the name that they define. The rest is under the empty name."""


def edit_of(file: FileDiff, before: Outline, after: Outline, old_text: str) -> FileEdit:
    texts = defaultdict[str, list[str]](list)
    removed = (line.old for line in file.lines() if line.mark == "-" and line.old)
    added = (line.new for line in file.lines() if line.mark == "+" and line.new)
    for outline, lines in ((before, removed), (after, added)):
        for block in outline.holders(lines):
            texts[outline.defines(block)].append(f"{digest(block.name)} {outline.text(block)}")
    parts = {name: "\n".join(found) for name, found in texts.items()}
    patch = digest(file.patch, *_occurrences(file, old_text), *parts.values())
    if not is_source(file.path):
        # Code refers to a data file by its name.
        parts[max(WORD.findall(PurePosixPath(file.path).stem), key=len, default=file.path)] = patch
    return FileEdit(patch, {} if is_doc(file.path) else parts)


def with_basis(
    files: Sequence[FileState], edits: Mapping[str, FileEdit], leads: Iterable[Hit]
) -> tuple[FileState, ...]:
    related = _related(edits)
    hints = defaultdict[str, list[str]](list)
    for lead in leads:
        # Their texts name lines, which a rebase moves.
        hints[lead.path].append(lead.check + re.sub(r"\d+", "", lead.title + lead.message))
    based = []
    for file in files:
        patch = edits[file.path].patch if file.path in edits else file.patch
        basis = digest(patch, file.rules, *sorted(hints[file.path]), *related.get(file.path, ()))
        based.append(file.but(diff=file.patch, patch=patch, basis=basis))
    return tuple(based)


def _occurrences(file: FileDiff, old_text: str) -> list[str]:
    """For each hunk, how often all of its lines occur above it. That tells two places apart that read the same."""
    seen, found, lines, counted = Counter[str](), [], old_text.split("\n"), 0
    for hunk in file.hunks:
        if old := [line for line in hunk.lines if line.old]:
            start = (old[0].old or 1) - 1
            seen.update(lines[counted:start])
            counted = start
            found.append(str(min(seen[line.text] for line in old)))
    return found


def _related(edits: Mapping[str, FileEdit]) -> dict[str, list[str]]:
    """For each file, hashes of the definitions in other changed files that it names, or that name its own.

    A model sees files together, so a guard or a test in one may be why it passed another.
    """
    defined = defaultdict[str, list[str]](list)
    for path in sorted(edits):
        for name, text in edits[path].parts.items():
            if name:
                defined[name].append(digest(text))
    users, names_used = defaultdict[str, list[str]](list), defaultdict[str, set[str]](set)
    for path in sorted(edits):
        own = edits[path].parts
        for text in own.values():
            foreign = {word for match in WORD.finditer(text) if (word := match[0]) in defined and word not in own}
            # A name of its own is another file's when it is reached through something, as in `store.delete`.
            foreign |= {match[1] for match in MEMBER.finditer(text) if len(defined.get(match[1], ())) > 1}
            names_used[path] |= foreign
            hashed = digest(text) if foreign else ""
            for name in foreign:
                users[name].append(hashed)
    definitions, uses = ({name: digest(*found) for name, found in side.items()} for side in (defined, users))
    return {
        path: sorted([*map(definitions.__getitem__, names_used[path]), *filter(None, map(uses.get, edit.parts))])
        for path, edit in edits.items()
    }
