"""The diff between two trees.

Git first lists what changed. The contents worth diffing then go into two flat trees under numbers,
so that no path is ever parsed out of a patch, and a decoded UTF-16 file can stand in for the real one.
"""

import asyncio
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Literal, NamedTuple

from integrations.encodings import disguise
from integrations.git.attributes import Encodings
from integrations.git.binaries import unread_reason
from integrations.git.hunks import (
    KINDS,
    decode_rows,
    describe_mode,
    hash_hunks,
    read_hunks,
    too_many_bytes,
    too_many_files,
    too_many_lines,
    within_code_limit,
)
from integrations.git.objects import Objects, unreadable
from integrations.text import decode, decode_path
from review.diff import MAX_DIFF_BYTES, MAX_DIFF_LINES, MAX_FILE_BYTES, MAX_FILES, FileDiff
from review.value import digest

STATUSES: dict[str, Literal["added", "modified", "deleted", "renamed"]] = {"A": "added", "D": "deleted", "R": "renamed"}
MAX_LISTING_BYTES = MAX_FILES * 2_000

Pair = tuple[str, str]
"""Before and after."""


class _Changed(NamedTuple):
    file: FileDiff
    modes: Pair
    blobs: Pair


async def compare(objects: Objects, base: str, head: str, encodings: Encodings) -> list[FileDiff]:
    listing = await objects.git.run("diff-tree", "-r", "-z", "-M", "-l1000", base, head, limit=MAX_LISTING_BYTES)
    if listing.cut_short:
        raise too_many_files()
    if listing.code:
        raise unreadable(listing.reason)
    changed = list(_changed(listing.output, empty=objects.write("blob", b"")))
    if len(changed) > MAX_FILES:
        raise too_many_files()

    edited = {n: blobs for n, (_, _, blobs) in enumerate(changed) if blobs[0] != blobs[1]}
    sizes = await objects.sizes({blob for pair in edited.values() for blob in pair})
    too_large = {n for n, pair in edited.items() if max(sizes[blob] for blob in pair) > MAX_FILE_BYTES}
    patches = await _patches(objects, {n: edited[n] for n in edited.keys() - too_large}, MAX_DIFF_BYTES)

    # What git calls binary may be text in an encoding that git does not know.
    suspects = [n for n, patch in patches.items() if not patch]
    decoded = {n: pair for n in suspects if (pair := await _decoded(objects, encodings, changed[n]))}
    converted = await _patches(objects, decoded, MAX_DIFF_BYTES - sum(map(len, patches.values())))
    if sum(patch.count(b"\n") for patch in (*patches.values(), *converted.values())) > MAX_DIFF_LINES:
        raise too_many_lines()

    files = []
    for n, (file, modes, blobs) in enumerate(changed):
        if patch := patches.get(n):
            if file.content != "submodule":
                file = replace(file, fingerprint=digest(*modes, hash_hunks(patch), length=64))
            file = await _with_text(objects, encodings, file, blobs, patch)
        elif n in converted:
            file = await _with_text(objects, encodings, file, blobs, converted[n], converted=True)
        elif n in edited:
            file = replace(file, content="too_large" if n in too_large else "binary")
        files.append(replace(file, unread=file.unread or await unread_reason(objects, file, blobs)))
    return files


def _changed(listing: bytes, empty: str) -> Iterator[_Changed]:
    fields = iter(listing.split(b"\0")[:-1])
    for record in fields:
        old_mode, new_mode, old, new, letter = record[1:].decode().split()
        status = STATUSES.get(letter[0], "modified")
        old_path = decode_path(next(fields)) if status == "renamed" else None
        file = FileDiff(
            path=decode_path(next(fields)),
            status=status,
            content=KINDS.get(old_mode if status == "deleted" else new_mode, "text"),
            old_path=old_path,
            mode=None if status in ("added", "deleted") else describe_mode(old_mode, new_mode),
            fingerprint=digest(old_mode, new_mode, old, new, length=64),
            commits=(old if old_mode == "160000" else None, new if new_mode == "160000" else None),
        )
        no_blob = ("000000", "160000")
        blobs = (empty if old_mode in no_blob else old, empty if new_mode in no_blob else new)
        yield _Changed(file, (old_mode, new_mode), blobs)


async def _patches(objects: Objects, pairs: Mapping[int, Pair], limit: int) -> dict[int, bytes]:
    """The hunks of each pair. Git gives none for what it calls binary."""
    if not pairs:
        return {}
    before, after = (flat_tree(objects, {n: pair[side] for n, pair in pairs.items()}) for side in (0, 1))
    output = await diff_tree(objects, "--patch", "--unified=3", before, after, limit=limit)
    sections = (b"\n" + output[:-1]).split(b"\ndiff --git a/")[1:]
    return {int(section[:9]): b"".join(section.partition(b"\n@@ ")[1:])[1:] for section in sections}


async def diff_tree(objects: Objects, *arguments: str, limit: int = MAX_DIFF_BYTES) -> bytes:
    """The output of `git diff-tree`. Raises `TooLarge` past `limit` bytes."""
    result = await objects.git.run("diff-tree", *arguments, limit=limit)
    if result.cut_short:
        raise too_many_bytes()
    if result.code:
        raise unreadable(result.reason)
    return result.output


def flat_tree(objects: Objects, blobs: Mapping[int, str]) -> str:
    """Writes a tree that names each blob by its number, in nine digits."""
    return objects.write("tree", b"".join(b"100644 %09d\0%b" % (n, bytes.fromhex(blobs[n])) for n in sorted(blobs)))


async def _decoded(objects: Objects, encodings: Encodings, changed: _Changed) -> Pair | None:
    """The pair as UTF-8, or None if the file ends up binary. Text that replaces binary data is all new."""
    texts = []
    for path, blob in zip(_names(changed.file), changed.blobs, strict=True):
        data = await objects.read(blob) or b""
        texts.append(decode(data) and decode(data, await encodings.of(path, data)))
    old, new = texts
    if new is None or (old is None and not new):
        return None
    return objects.write("blob", (old or "").encode()), objects.write("blob", new.encode())


async def _with_text(
    objects: Objects, encodings: Encodings, file: FileDiff, blobs: Pair, patch: bytes, *, converted: bool = False
) -> FileDiff:
    """The file with its hunks and its encoding. A patch that is `converted` is in UTF-8 already."""
    before, data = [await objects.read(blob) or b"" for blob in blobs]
    new = await encodings.of(file.path, data)
    plain = converted or (patch.isascii() and b"\x1b" not in patch)
    old = None if plain else await encodings.of(_names(file)[0], before)
    hunks, _ = await asyncio.to_thread(lambda: read_hunks(decode_rows(patch, old, None if plain else new), 0))
    return within_code_limit(replace(file, hunks=hunks, encoding=new, unread=disguise(file.path, data)), before, data)


def _names(file: FileDiff) -> Pair:
    return file.old_path or file.path, file.path
