"""Uncommitted work as a tree, built with a copy of the index in a scratch repository."""

import os
import re
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from integrations.git.process import Git
from review.errors import BadArgument, BadInput

SETTINGS = {"core.splitIndex": "false", "core.safecrlf": "false", "core.looseCompression": "1"}


async def snapshot(git: Git, index: Path, scratch: Path, *, staged: bool) -> str:
    # The copy keeps its time, by which git knows whether to trust the file times in it.
    with suppress(FileNotFoundError):
        shutil.copy2(index, scratch / "snapshot")
    env = {"GIT_INDEX_FILE": str(scratch / "snapshot"), "GIT_OBJECT_DIRECTORY": str(scratch / "objects")}
    git = replace(git, env=env).configured(SETTINGS)
    git = git.configured(await _no_filters(git))
    if not staged:
        await _add_everything(git)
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
