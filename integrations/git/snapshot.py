"""Uncommitted work as a tree, built with a copy of the index in a scratch repository."""

import asyncio
import os
import re
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from integrations.git.filters import cleans_to, filters_of, placeholder
from integrations.git.process import Git
from review.errors import BadArgument, BadInput

SETTINGS = {"core.splitIndex": "false", "core.safecrlf": "false", "core.looseCompression": "1"}
STAMP = re.compile(rb"([^\0]+)\0  ctime: .*\n  mtime: (\d+):(\d+)\n.*\n.*\n  size: (\d+).*\n")
"""An entry of `git ls-files --debug -z`."""
MAX_POINTER_BYTES = 1024


class _Entry(NamedTuple):
    mode: str
    blob: str


async def snapshot(git: Git, index: Path, scratch: Path, *, staged: bool) -> str:
    # The copy keeps its time, by which git knows whether to trust the file times in it.
    with suppress(FileNotFoundError):
        shutil.copy2(index, scratch / "snapshot")
    env = {"GIT_INDEX_FILE": str(scratch / "snapshot"), "GIT_OBJECT_DIRECTORY": str(scratch / "objects")}
    git = replace(git, env=env).configured(SETTINGS)
    git = git.configured(await _no_filters(git))
    if not staged:
        indexed = replace(git, env=env | {"GIT_INDEX_FILE": str(index)})
        before = await _entries(git)
        await _add_everything(git)
        await _withhold_filtered(git, indexed, before)
    tree = await git.run("write-tree", "--missing-ok")
    if "unmerged" in tree.errors:
        raise BadArgument(
            "The index has unresolved conflicts.",
            cli="Resolve them and `git add` the files, or omit --staged.",
            mcp="Resolve them and `git add` the files, or omit `staged`.",
        )
    if tree.code:
        raise BadInput(f"git cannot read the index: {tree.reason}. See what `git status` says.")
    return tree.output.decode().strip()


async def _no_filters(git: Git) -> dict[str, str]:
    """Settings that turn off every filter.

    A filter is a program that the change's attributes choose. It could rewrite code, or write to the repository.
    """
    keys = await git.run("config", "--null", "--name-only", "--get-regexp", r"^filter\.")
    filters = {key.rpartition(".")[0] for key in os.fsdecode(keys.output).split("\0") if key}
    off = {"clean": "", "process": "", "required": "false"}
    return {f"{name}.{key}": value for name in filters for key, value in off.items()}


async def _add_everything(git: Git) -> None:
    added = await git.run("add", "--all", "--ignore-errors")
    # A nested repository without commits, which git names with a final slash, holds nothing to review.
    errors = re.sub(r"(?m)^error: .*'.*/'( does not have a commit checked out)?\n", "", added.errors)
    if added.code not in (0, 1) or "error: " in errors:
        reason = added._replace(errors=errors).reason
        raise BadInput(f"git cannot read the work tree: {reason}. Make the file readable, or add it to .gitignore.")


async def _entries(git: Git) -> dict[str, _Entry]:
    """The regular files in the index."""
    rows = (row.partition("\t") for row in os.fsdecode(await git.output("ls-files", "--stage", "-z")).split("\0"))
    return {path: _Entry(*fields.split()[:2]) for fields, _, path in rows if fields.startswith("100")}


async def _withhold_filtered(git: Git, indexed: Git, before: dict[str, _Entry]) -> None:
    """Takes back each filtered file that was just added as it is on disk. `indexed` sees the user's own index.

    One that was merely touched gets its blob again, and any other a placeholder.
    """
    added = {
        path: entry
        for path, entry in (await _entries(git)).items()
        if path not in before or before[path].blob != entry.blob
    }
    if not (filters := await asyncio.to_thread(filters_of, indexed, added)):
        return
    stamps = {
        os.fsdecode(path): (int(seconds) * 10**9 + int(nanoseconds), int(size))
        for path, seconds, nanoseconds, size in STAMP.findall(await indexed.output("ls-files", "--debug", "-z"))
    }
    rows = []
    for path, name in filters.items():
        if path in before and await _is_unedited(git, git.folder / path, before[path].blob, stamps.get(path)):
            blob = before[path].blob
        else:
            written = await git.output("hash-object", "-w", "--stdin", stdin=placeholder(name, added[path].blob))
            blob = written.decode().strip()
        rows.append(f"{added[path].mode} {blob}\t{path}\0")
    await git.output("update-index", "-z", "--index-info", stdin=os.fsencode("".join(rows)))


async def _is_unedited(git: Git, file: Path, blob: str, stamp: tuple[int, int] | None) -> bool:
    """Whether the file is known to be what the blob was made from. `stamp` is its time and size in the index."""
    with suppress(OSError):
        status = await asyncio.to_thread(file.stat)
        if stamp == (status.st_mtime_ns, status.st_size):
            return True
        start = (await git.run("cat-file", "blob", blob, limit=MAX_POINTER_BYTES)).output
        folders = os.fsdecode(await git.output("rev-parse", "--git-dir", "--git-common-dir")).splitlines()
        keys = (key for folder in folders for key in (git.folder / folder).glob("git-crypt/keys/*"))
        return await asyncio.to_thread(cleans_to, file, start, keys)
    return False
