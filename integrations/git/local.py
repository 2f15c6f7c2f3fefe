"""A repository on disk as a forge: each local branch ahead of the default branch is one change."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Self

from integrations.git import history
from integrations.git.history import LOCAL, Branch, Layout
from integrations.git.objects import open_objects
from integrations.git.process import Git
from integrations.git.source import GitSource
from review.change import Change, Repository
from review.errors import BadInput
from review.source import Source


class LocalForge:
    host = None

    def __init__(self, layout: Layout) -> None:
        self.repository = Repository(id=f"local:{layout.name}", name=layout.name)
        self._layout = layout
        self._bases: dict[tuple[str, str], str | None] = {}

    @classmethod
    async def open(cls, path: Path) -> Self:
        # A mounted volume has another owner. Git's objection is to running programs that the repository's
        # settings name, and a forge only reads refs and objects.
        return cls(await history.locate(Git(path, settings={"safe.directory": "*"})))

    async def open_changes(self) -> Sequence[Change]:
        branches = await history.list_branches(self._layout.git)
        local = [branch for ref, branch in branches.items() if ref.startswith(LOCAL) and not branch.points_to]
        if not local:
            return []
        target = self._target(branches)
        changes = [change for branch in local if (change := await self._change(branch, target))]
        live = {(target.tip.id, branch.tip.id) for branch in local}
        self._bases = {pair: base for pair, base in self._bases.items() if pair in live}
        return changes

    async def current(self, change: Change) -> Change | None:
        branches = await history.list_branches(self._layout.git)
        branch = branches.get(f"{LOCAL}{change.branch}")
        return await self._change(branch, self._target(branches)) if branch else None

    async def default_branch(self) -> Change:
        # A checkout takes its rules from the default branch, whatever the head.
        return Change(repository=self.repository.name, head="HEAD", base="HEAD")

    @asynccontextmanager
    async def checkout(self, change: Change) -> AsyncIterator[tuple[Change, Source]]:
        target = self._target(await history.list_branches(self._layout.git))
        base = change.base or await self._base(target.tip.id, change.head)
        if not base:
            raise await history.no_merge_base(self._layout.git, target.name, change.key)
        async with open_objects(self._layout.objects, self._layout.algorithm) as objects:
            yield change.but(base=base), GitSource(objects, base=base, head=change.head, trusted=target.tip.id)

    def _target(self, branches: Mapping[str, Branch]) -> Branch:
        if target := history.default_branch(branches, prefer_local=True) or history.checked_out(branches):
            return target
        raise BadInput(f"{self.repository.name} has no default branch. Create `main`, or switch to the one to use.")

    async def _change(self, branch: Branch, target: Branch) -> Change | None:
        base = await self._base(target.tip.id, branch.tip.id)
        if base is None or base == branch.tip.id:
            return None
        return Change(
            repository=self.repository.name,
            head=branch.tip.id,
            base=base,
            branch=branch.name,
            target=target.name,
            target_hint=base,
            title=branch.tip.subject,
            description=branch.tip.description(base),
            author=branch.tip.author,
        )

    async def _base(self, target: str, head: str) -> str | None:
        if (target, head) not in self._bases:
            self._bases[target, head] = await history.merge_base(self._layout.git, target, head)
        return self._bases[target, head]
