"""What git is about to commit, as a hook sees it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from integrations.git import history
from integrations.git.objects import borrow
from integrations.git.process import Git
from integrations.git.snapshot import snapshot
from integrations.git.source import GitSource
from review.change import Change
from review.source import Source


@asynccontextmanager
async def open_pending(index: Path) -> AsyncIterator[tuple[Change, Source, None]]:
    """For `git commit -a` and `git commit FILE`, the work is in an index of its own and not in the usual one."""
    layout = await history.locate(Git(Path()))
    tip = await history.find_commit(layout.git, "HEAD")
    async with borrow(layout.objects, layout.algorithm) as objects:
        start = tip.id if tip else objects.write("tree", b"")
        tree = await snapshot(layout.git, layout.git.folder / index, objects.scratch, staged=True)
        change = Change(repository=layout.name, head=tree, base=tip and tip.id, target="HEAD", title="Staged work")
        yield change, GitSource(objects, base=start, head=tree, trusted=start), None
