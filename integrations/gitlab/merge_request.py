"""Reads one merge request, and guards each write to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from pydantic import AwareDatetime

from integrations import answers
from integrations.answers import always
from integrations.forge import Check
from integrations.gitlab import markdown
from integrations.gitlab.client import Fields, GitLab
from integrations.gitlab.kind import GITLAB
from integrations.gitlab.payloads import MergeRequest, Note, Project
from review.value import Value


class Thread(NamedTuple):
    """What GitLab calls a discussion. A lone comment is one too."""

    id: str
    notes: Sequence[Note]

    @property
    def first(self) -> Note:
        return self.notes[0]

    @property
    def is_inline(self) -> bool:
        return self.first.type == "DiffNote"

    @property
    def written(self) -> list[Note]:
        return [note for note in self.notes if not note.system]


class _Discussion(Value):
    id: str
    notes: list[object]


class _Version(Value):
    id: int
    head_commit_sha: str | None
    created_at: AwareDatetime


class Heads(NamedTuple):
    """The heads that a merge request has had, oldest first."""

    versions: Sequence[_Version]

    def at(self, time: datetime) -> str | None:
        """The head that it showed at that time. Neither an approval nor a note says which it was about."""
        earlier = [version.head_commit_sha for version in self.versions if version.created_at <= time]
        return earlier[-1] if earlier else None


@dataclass(frozen=True)
class MergeRequestApi:
    gitlab: GitLab
    project: Project
    number: int
    still_current: Check | None = None
    still_owner: Check | None = None

    @property
    def path(self) -> str:
        return f"{self.project.api}/merge_requests/{self.number}"

    def address_of(self, note: Note) -> str:
        return f"{self.project.web_url}/-/merge_requests/{self.number}#note_{note.id}"

    async def read(self) -> MergeRequest:
        return await self.gitlab.get(self.path, MergeRequest)

    async def heads(self) -> Heads:
        versions = await self.gitlab.listing(f"{self.path}/versions", _Version, always)
        return Heads(sorted(versions, key=lambda version: version.id))

    async def threads(self) -> list[Thread]:
        """Oldest first. Internal notes are left out, since an answer to one would be public."""
        may_be_ours = answers.may_be_by(await self.gitlab.login())
        threads = []
        for discussion in await self.gitlab.listing(f"{self.path}/discussions", _Discussion, may_be_ours):
            notes = answers.many(GITLAB, discussion.notes, Note, may_be_ours)
            if public := [note for note in notes if note.noteable_type == "MergeRequest" and not note.internal]:
                threads.append(Thread(discussion.id, public))
        return sorted(threads, key=lambda thread: thread.first.id)

    async def write(self, method: str, path: str, fields: Fields | None = None) -> None:
        for check in filter(None, [self.still_current, self.still_owner]):
            await check()
        await self.gitlab.send(method, path, fields)

    async def write_note(self, method: str, place: str, body: str, **fields: object) -> None:
        """All of Tercet's text goes through here, so that none of it is taken for a quick action."""
        await self.write(method, f"{self.path}/{place}", {"body": markdown.without_quick_actions(body), **fields})
