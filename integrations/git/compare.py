"""The diff between two trees.

Git first lists what changed. The contents worth diffing then go into two flat trees under numbers,
so that no path is ever parsed out of a patch, and a decoded UTF-16 file can stand in for the real one.
"""

import asyncio
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Literal, NamedTuple

from integrations.git.hunks import KINDS, describe_mode, hash_hunks, read_hunks, too_many_bytes, too_many_files
from integrations.git.objects import Objects, unreadable
from integrations.text import decode, decode_narrow, decode_path
from review.diff import MAX_DIFF_BYTES, MAX_FILE_BYTES, MAX_FILES, FileDiff, Hunk
from review.value import digest

STATUSES: dict[str, Literal["added", "modified", "deleted", "renamed"]] = {"A": "added", "D": "deleted", "R": "renamed"}
MAX_LISTING_BYTES = MAX_FILES * 2_000

Pair = tuple[str, str]
"""A file's blobs, before and after."""


class Sides(NamedTuple):
    modes: Pair
    blobs: Pair


async def compare(objects: Objects, base: str, head: str) -> list[FileDiff]:
    listing = await objects.git.run("diff-tree", "-r", "-z", "-M", "-l1000", base, head, limit=MAX_LISTING_BYTES)
    if listing.cut_short:
        raise too_many_files()
    if listing.code:
        raise unreadable(listing.reason)
    changed = list(_changed(listing.output, empty=objects.write("blob", b"")))
    if len(changed) > MAX_FILES:
        raise too_many_files()

    edited = {n: sides.blobs for n, (_, sides) in enumerate(changed) if sides.blobs[0] != sides.blobs[1]}
    sizes = await objects.sizes({blob for pair in edited.values() for blob in pair})
    too_large = {n for n, pair in edited.items() if max(sizes[blob] for blob in pair) > MAX_FILE_BYTES}
    patches = await _patches(objects, {n: edited[n] for n in edited.keys() - too_large}, MAX_DIFF_BYTES)

    files = [file for file, _ in changed]
    for n, patch in patches.items():
        if patch and files[n].content != "submodule":
            files[n] = replace(files[n], fingerprint=digest(*changed[n][1].modes, hash_hunks(patch), length=64))

    # What git calls binary may be text in an encoding that git does not know.
    suspects = {n for n, patch in patches.items() if not patch}
    decoded = {n: pair for n in suspects if (pair := await _decoded(objects, edited[n]))}
    patches |= await _patches(objects, decoded, MAX_DIFF_BYTES - sum(map(len, patches.values())))

    for n in too_large:
        files[n] = replace(files[n], content="too_large")
    for n in suspects - decoded.keys():
        files[n] = replace(files[n], content="binary")
    return await asyncio.to_thread(
        lambda: [replace(file, hunks=_hunks(patches.get(n, b""))) for n, file in enumerate(files)]
    )


def _changed(listing: bytes, empty: str) -> Iterator[tuple[FileDiff, Sides]]:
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
        )
        no_blob = ("000000", "160000")
        blobs = (empty if old_mode in no_blob else old, empty if new_mode in no_blob else new)
        yield file, Sides((old_mode, new_mode), blobs)


async def _patches(objects: Objects, pairs: Mapping[int, Pair], limit: int) -> dict[int, bytes]:
    """The hunks of each pair. Git gives none for what it calls binary."""
    if not pairs:
        return {}
    before, after = (
        objects.write("tree", b"".join(b"100644 %09d\0%b" % (n, bytes.fromhex(pairs[n][side])) for n in sorted(pairs)))
        for side in (0, 1)
    )
    result = await objects.git.run("diff-tree", "--patch", "--unified=3", before, after, limit=limit)
    if result.cut_short:
        raise too_many_bytes()
    if result.code:
        raise unreadable(result.reason)
    sections = (b"\n" + result.output[:-1]).split(b"\ndiff --git a/")[1:]
    return {int(section[:9]): b"".join(section.partition(b"\n@@ ")[1:])[1:] for section in sections}


async def _decoded(objects: Objects, pair: Pair) -> Pair | None:
    """The pair as UTF-8, or None if the file ends up binary. Text that replaces binary data is all new."""
    old, new = [decode(await objects.read(blob) or b"") for blob in pair]
    if new is None or (old is None and not new):
        return None
    return objects.write("blob", (old or "").encode()), objects.write("blob", new.encode())


def _hunks(patch: bytes) -> tuple[Hunk, ...]:
    return read_hunks(decode_narrow(patch).split("\n"), 0)[0]
