"""Finds the lock files of a change, and the two versions of each."""

import asyncio
from functools import partial

from checks.locks.listing import list_changes
from integrations.offload import offload
from review.dependency import MAX_LOCK_BYTES, Listing, is_lock_file
from review.diff import FileDiff
from review.globs import matches
from review.source import Source

MAX_TOTAL_CHARS = 100_000_000


async def read_locks(source: Source, exclude: tuple[str, ...] = ()) -> dict[str, Listing]:
    """The list of each changed lock file of an unmasked source, by path. What it holds is masked."""
    listings, room = {}, MAX_TOTAL_CHARS
    for file in await source.diff():
        old_path = file.old_path or file.path
        if not is_lock_file(file.path) or (matches(file.path, exclude) and matches(old_path, exclude)):
            continue
        if room < 0:
            listings[file.path] = Listing(fault=f"the lock files before it fill {MAX_TOTAL_CHARS // 10**6} MB")
        elif isinstance(versions := await _versions(source, file), str):
            listings[file.path] = Listing(fault=versions)
        else:
            room -= (size := sum(map(len, versions)))
            work = partial(list_changes, file.path, old_path, *versions)
            listings[file.path] = await asyncio.to_thread(offload, size, work)
    return listings


async def _versions(source: Source, file: FileDiff) -> tuple[str, str] | str:
    """Its text before and after the change, or why that cannot be had."""
    if file.content not in ("text", "too_large") or file.unread:
        return "it is not a text file"
    if not source.browsable:
        if file.content != "text" or (file.hunks and file.status not in ("added", "deleted")) or len(file.hunks) > 1:
            return "a patch holds only part of it"
        return _side(file, "-"), _side(file, "+")
    before = "" if file.status == "added" else await source.read(file.old_path or file.path, before=True)
    after = "" if file.status == "deleted" else await source.read(file.path)
    if before is None or after is None:
        return f"a version of it is larger than {MAX_LOCK_BYTES // 10**6} MB, or is not text"
    return before, after


def _side(file: FileDiff, mark: str) -> str:
    return "".join(f"{line.text}\n" for line in file.lines() if line.mark == mark)
