"""A merge that is not committed yet. Only what differs from every parent is its own work."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from integrations.git.compare import diff_tree, flat_tree
from integrations.git.objects import Entry, Objects
from review.diff import MAX_FILE_BYTES

NO_FILE = "000000"


class _Merged(NamedTuple):
    """A file that is not as any parent has it."""

    path: bytes
    parents: tuple[Entry, ...]
    result: Entry


def merge_heads(git_dir: Path) -> list[str]:
    """The commits that are being merged into HEAD, if any."""
    with suppress(OSError):
        return (git_dir / "MERGE_HEAD").read_text(encoding="ascii", errors="replace").split()
    return []


def write_merge(objects: Objects, tree: str, parents: Sequence[str]) -> str:
    headers = [f"tree {tree}", *(f"parent {parent}" for parent in parents), "author - <> 0 +0000"]
    return objects.write("commit", "\n".join([*headers, "committer - <> 0 +0000", "", ""]).encode())


async def without_own_work(objects: Objects, tree: str, parents: Sequence[str]) -> str:
    """The merge's tree as it would be without the edits that are in none of its parents."""
    listing = await _combined(objects, write_merge(objects, tree, parents), "-r", "-z", "-M", "-l1000")
    files = list(_merged(listing, len(parents)))
    texts = await _inherited_texts(objects, files, len(parents))
    rows = []
    for number, file in enumerate(files):
        was = next((entry for entry in file.parents if entry.mode != NO_FILE), file.parents[0])
        mode = file.result.mode if file.result.mode in (entry.mode for entry in file.parents) else was.mode
        entry = Entry(mode, objects.write("blob", texts[number])) if number in texts else was
        rows.append(f"{entry.mode} {entry.id}\t".encode() + file.path + b"\0")
    git = replace(objects.git, env={**objects.git.env, "GIT_INDEX_FILE": "merge.index"})
    await git.output("read-tree", tree)
    await git.output("update-index", "-z", "--index-info", stdin=b"".join(rows))
    return (await git.output("write-tree", "--missing-ok")).decode().strip()


def _merged(listing: bytes, parents: int) -> Iterator[_Merged]:
    fields = iter(listing.split(b"\0")[:-1])
    for record in fields:
        words = record.lstrip(b":").decode().split()
        *before, result = map(Entry, words[: parents + 1], words[parents + 1 : -1])
        yield _Merged(next(fields), tuple(before), result)


async def _inherited_texts(objects: Objects, files: Sequence[_Merged], parents: int) -> dict[int, bytes]:
    """What each text file has from its parents, by its number."""
    empty = objects.write("blob", b"")
    versions = {
        number: [entry.id if entry.is_file else empty for entry in (*file.parents, file.result)]
        for number, file in enumerate(files)
        if file.result.is_file and any(entry.is_file for entry in file.parents)
    }
    sizes = await objects.sizes({blob for blobs in versions.values() for blob in blobs})
    versions = {n: blobs for n, blobs in versions.items() if max(sizes[blob] for blob in blobs) <= MAX_FILE_BYTES}
    *before, after = (
        flat_tree(objects, {n: blobs[side] for n, blobs in versions.items()}) for side in range(parents + 1)
    )
    merge = write_merge(objects, after, [write_merge(objects, tree, []) for tree in before])
    output = await _combined(objects, merge, "--patch", f"--unified={MAX_FILE_BYTES}")
    texts = {}
    for section in (b"\n" + output[:-1]).split(b"\ndiff --combined ")[1:]:
        # Git gives no rows for binary data.
        if rows := section.partition(b"\n@@@")[2].split(b"\n")[1:]:
            number = int(section[:9])
            result = await objects.read(versions[number][-1]) or b""
            kept = list(_inherited(rows, parents))
            texts[number] = b"\n".join(kept) + b"\n" * (bool(kept) and result[-1:] in (b"\n", b""))
    return texts


def _inherited(rows: Sequence[bytes], parents: int) -> Iterator[bytes]:
    """The rows of a combined diff less those that are new, and with those that the merge itself removes or replaces."""
    new = b"+" * parents
    for _, group in groupby(rows, lambda row: row[:parents].isspace()):
        run = [(row[:parents], row[parents:]) for row in group]
        rewritten = any(marks == new for marks, _ in run)
        for marks, text in run:
            if (marks == b"-" * parents or (rewritten and marks.startswith(b"-"))) if b"-" in marks else marks != new:
                yield text


async def _combined(objects: Objects, merge: str, *options: str) -> bytes:
    return await diff_tree(objects, "-c", "--no-commit-id", *options, merge)
