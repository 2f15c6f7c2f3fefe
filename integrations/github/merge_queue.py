"""A repository's merge queues. Their branches show that something has moved, and GraphQL says what each one holds."""

import re
from collections.abc import Sequence
from contextlib import suppress

from pydantic import AliasPath, Field

from integrations.forge import NotFound, QueueEntry
from integrations.github import graphql
from integrations.github.http.client import GitHub
from integrations.github.http.pagination import Listing
from review.value import Text, Value

MAX_LOOKS = 5
"""A branch can show before its entry does. One that was left behind, or made by hand, never gets an entry."""

_BRANCH = re.compile(r"refs/heads/gh-readonly-queue/(.+)/pr-\d+-[0-9a-f]+")
_ENTRIES = """query($owner: String!, $name: String!, $branch: String!, $after: String) {
  repository(owner: $owner, name: $name) { mergeQueue(branch: $branch) {
    entries(first: 100, after: $after) {
      nodes { position headCommit { oid parents(first: 2) { nodes { oid } } } pullRequest { number headRefOid } }
      pageInfo { hasNextPage endCursor }
    } } } }"""


class Branch(Value):
    ref: Text
    head: str = Field(validation_alias=AliasPath("object", "sha"))


class _Entry(Value):
    position: int
    head: str | None = Field(None, validation_alias=AliasPath("headCommit", "oid"))
    """None until its commit is built."""
    merged: str | None = Field(None, validation_alias=AliasPath("headCommit", "parents", "nodes", 1, "oid"))
    """None in a queue that squashes or rebases. A push takes a pull request out, so its tip serves there."""
    number: int | None = Field(None, validation_alias=AliasPath("pullRequest", "number"))
    tip: str | None = Field(None, validation_alias=AliasPath("pullRequest", "headRefOid"))


class _Page(graphql.Page):
    nodes: tuple[_Entry, ...]


class _Answer(graphql.Answer):
    page: _Page | None = Field(None, validation_alias=AliasPath("data", "repository", "mergeQueue", "entries"))


class MergeQueue:
    """Keep one: while no queue has moved, `entries` costs one conditional request."""

    def __init__(self, github: GitHub, repository: str) -> None:
        self._github, self._repository = github, repository
        self._listing = Listing(github, f"/repos/{repository}/git/matching-refs/heads/gh-readonly-queue/", list[Branch])
        self._branches: list[Branch] = []
        self._entries: list[QueueEntry] = []
        self._looks_left = 0

    async def entries(self) -> Sequence[QueueEntry]:
        """The commits that wait to be merged, each queue's from the front."""
        branches: list[Branch] = []
        with suppress(NotFound):
            branches = await self._listing.read(polling=True)
        if branches != self._branches:
            self._branches, self._looks_left = branches, MAX_LOOKS
        if self._looks_left:
            targets = {branch.head: named[1] for branch in branches if (named := _BRANCH.fullmatch(branch.ref))}
            self._entries = [entry for target in sorted({*targets.values()}) for entry in await self._queue(target)]
            agree = targets.keys() == {entry.head for entry in self._entries}
            self._looks_left = 0 if agree else self._looks_left - 1
        return self._entries

    async def _queue(self, target: str) -> list[QueueEntry]:
        found: list[QueueEntry] = []
        changes: dict[int, str] = {}
        for entry in sorted(await self._read(target), key=lambda entry: entry.position):
            if entry.head is None:
                continue
            if entry.number is None or entry.tip is None:
                break  # Every commit from here on holds code that cannot be named.
            changes = changes | {entry.number: entry.merged or entry.tip}
            found.append(QueueEntry(head=entry.head, target=target, changes=changes))
        return found

    async def _read(self, target: str) -> list[_Entry]:
        owner, name = self._repository.split("/")
        entries: list[_Entry] = []
        after = None
        while True:
            place = {"owner": owner, "name": name, "branch": target, "after": after}
            answer = await graphql.ask(
                self._github, _ENTRIES, _Answer, "show the merge queue", "merge queues: read", **place
            )
            entries += answer.page.nodes if answer.page else ()
            if not (answer.page and answer.page.more):
                return entries
            after = answer.page.end
