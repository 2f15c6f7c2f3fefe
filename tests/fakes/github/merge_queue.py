"""A repository's merge queues. Each entry's commit is built on the one ahead of it, and has a branch of its own."""

from dataclasses import dataclass
from typing import Any


@dataclass(eq=False)
class Entry:
    pull: Any
    target: str
    head: str | None = None
    parents: tuple[str, ...] = ()

    @property
    def branch(self):
        return f"gh-readonly-queue/{self.target}/pr-{self.pull.number}-{self.parents[0]}"


class MergeQueue:
    def __init__(self, repo):
        self.repo, self.entries = repo, []
        self.squashes = False
        self.builds_at_once = 5

    def of(self, target):
        return [entry for entry in self.entries if entry.target == target]

    def entry(self, pull):
        return next((entry for entry in self.entries if entry.pull is pull), None)

    def add(self, pull):
        assert (pull.state, pull.draft, self.entry(pull)) == ("open", False, None)
        self.entries.append(Entry(pull, pull.target))
        self.build()

    def remove(self, pull):
        if entry := self.entry(pull):
            self._drop(entry)
            self.build()

    def merge(self, pull):
        last, queue = self.entry(pull), self.of(pull.target)
        self._point(last.target, last.head)
        merged = queue[: queue.index(last) + 1]
        for entry in merged:
            self._drop(entry)
        for entry in merged:
            entry.pull.edit(state="closed", merged=True)
        self.build()

    def build(self):
        """Builds anew each entry whose ground has moved."""
        for target in {entry.target for entry in self.entries}:
            ground = self.repo.branches[target]
            for entry in self.of(target)[: self.builds_at_once]:
                if entry.parents[:1] != (ground,):
                    self._build(entry, ground)
                ground = entry.head

    def _build(self, entry, ground):
        self._delete_branch(entry)
        store, pull = self.repo.store, entry.pull
        entry.parents = (ground,) if self.squashes else (ground, pull.head)
        tree = store.git("merge-tree", "--write-tree", ground, pull.head)
        message = f"Merge pull request #{pull.number} from {pull.branch}"
        entry.head = store.git("commit-tree", tree, *(x for sha in entry.parents for x in ("-p", sha)), "-m", message)
        self._point(entry.branch, entry.head)

    def _drop(self, entry):
        self.entries.remove(entry)
        self._delete_branch(entry)

    def _point(self, branch, head):
        self.repo.store.git("update-ref", f"refs/heads/{branch}", head)
        self.repo.branches[branch] = head

    def _delete_branch(self, entry):
        if entry.head:
            self.repo.store.git("update-ref", "-d", f"refs/heads/{entry.branch}")
            del self.repo.branches[entry.branch]
