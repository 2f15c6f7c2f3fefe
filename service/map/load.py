"""Opens the code map of a folder, a commit or a change. It needs no settings, database or model."""

import asyncio
import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from codemap.code_map import CodeMap
from codemap.index import Index
from codemap.registry import Registry
from codemap.store import Store, open_store
from integrations.git import history
from integrations.git.filters import without_filtered
from integrations.git.objects import open_objects
from integrations.git.process import Git
from integrations.git.trees import CommitTree, FolderTree
from review.diff import FileDiff
from review.errors import BadInput
from review.languages import may_be_code

T = TypeVar("T")


class ChangeMaps(NamedTuple):
    before: CodeMap
    after: CodeMap
    diff: Sequence[FileDiff]


def cache_folder(home: Path | None = None) -> Path:
    """The folder of the map's cache. It reads TERCET_HOME itself, since `Settings` is slow to load."""
    if given := home or os.environ.get("TERCET_HOME", "").strip():
        return Path(given).expanduser().absolute() / "codemap"
    from platformdirs import user_data_path

    return user_data_path("tercet") / "codemap"


@contextmanager
def open_map(repo: Path | None, rev: str | None, cache: Path) -> Iterator[CodeMap]:
    """Opens the map of a working tree, or of the commit `rev`. It blocks, so call it outside the event loop."""
    root = root_of(repo)
    with closing(_open_store(cache)) as store:
        if rev is None:
            hashes = cache / f"hashes-{hashlib.sha256(bytes(root)).hexdigest()[:16]}"
            folder = without_filtered(FolderTree(root, hashes, partial(_needs_id, store.registry)), root)
            yield CodeMap(Index(folder, store))
            return
        with asyncio.Runner() as runner:
            layout = runner.run(history.locate(Git(root)))
            if not (commit := runner.run(history.find_commit(layout.git, rev))):
                raise BadInput(f"{rev!r} is not a branch, tag or commit in {layout.name}. Check --rev.")
            with (
                _entered(runner, open_objects(layout.objects, layout.algorithm)) as objects,
                closing(CommitTree(objects.git, commit.id)) as tree,
            ):
                yield CodeMap(Index(tree, store))


@contextmanager
def open_change(repo: Path | None, base: str | None, head: str | None, cache: Path) -> Iterator[ChangeMaps]:
    """The change that `tercet review` would review."""
    from integrations.git.checkout import open_checkout

    with (
        asyncio.Runner() as runner,
        _entered(runner, open_checkout(root_of(repo), base=base, head=head)) as (_, source),
    ):
        old, new = source.tree(before=True), source.tree()
        assert old
        assert new
        with closing(_open_store(cache)) as store, old as before, new as after:
            sides = (CodeMap(Index(tree, store)) for tree in (before, after))
            yield ChangeMaps(next(sides), next(sides), runner.run(source.diff()))


def root_of(repo: Path | None) -> Path:
    """The folder that --repo names, or else the repository around the current folder."""
    if repo is None:
        here = Path.cwd()
        return next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), here)
    if not os.path.isdir(root := repo.expanduser()) or not os.access(root, os.R_OK | os.X_OK):  # noqa: PTH112
        raise BadInput(f"{repo} is not a folder that can be read. Give --repo the folder that holds the code.")
    return root.resolve()


def _open_store(cache: Path) -> Store:
    store = open_store(cache)
    if store.registry.faults:
        store.close()
        raise BadInput("\n".join(store.registry.faults))
    return store


def _needs_id(registry: Registry, path: str) -> bool:
    return may_be_code(path) or bool(registry.entry_of(path))


@contextmanager
def _entered(runner: asyncio.Runner, manager: AbstractAsyncContextManager[T]) -> Iterator[T]:
    stack = AsyncExitStack()
    try:
        yield runner.run(stack.enter_async_context(manager))
    finally:
        runner.run(stack.aclose())
