"""Finds the lock files of a change, and the two versions of each."""

import asyncio
from functools import partial

from checks.locks.listing import is_moved, list_changes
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
        names = (file.path, old_path)
        if not any(map(is_lock_file, names)) or all(matches(name, exclude) for name in names):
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
    old_path = file.old_path or file.path
    if not is_lock_file(file.path) and (file.hunks or file.content != "text"):
        # A list would stand in place of the edit, which may be to code now.
        return "it is edited, and no longer named as a lock file"
    if not source.browsable:
        is_partial = file.status not in ("added", "deleted") and (file.hunks or is_moved(file.path, old_path))
        if file.content != "text" or is_partial or len(file.hunks) > 1:
            return "a patch holds only part of it"
        return _side(file, "-"), _side(file, "+")
    before = await source.read(old_path, before=True) if file.status != "added" and is_lock_file(old_path) else ""
    after = await source.read(file.path) if file.status != "deleted" and is_lock_file(file.path) else ""
    if before is None or after is None:
        return f"a version of it is larger than {MAX_LOCK_BYTES // 10**6} MB, or is not text"
    return before, after


def _side(file: FileDiff, mark: str) -> str:
    return "".join(f"{line.text}\n" for line in file.lines() if line.mark == mark)
