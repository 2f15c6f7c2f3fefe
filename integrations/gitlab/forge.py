"""One project on GitLab, whose changes are its merge requests."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, suppress
from pathlib import Path
from typing import Self, get_args
from urllib.parse import quote

from pydantic import AliasPath, Field

from integrations.forge import Check, CommentFeed, Ending, Feature, FeedKind, Forbidden, NotFound, QueueEntry
from integrations.git.mirror import Mirror, folder_name
from integrations.gitlab import access, graphql, statuses
from integrations.gitlab.client import GitLab
from integrations.gitlab.comment_feed import Feed, RecentComments
from integrations.gitlab.discussion import GitLabDiscussion
from integrations.gitlab.kind import GITLAB
from integrations.gitlab.merge_request import MergeRequestApi
from integrations.gitlab.payloads import MergeRequest, Project
from integrations.payloads import Spare
from review.change import Change, Repository
from review.errors import BadInput, Outage
from review.intent import Issue
from review.source import Source
from review.value import Value


class _Branch(Value):
    tip: str = Field(validation_alias=AliasPath("commit", "id"))


class _Issue(Value):
    title: Spare = ""
    description: Spare = ""
    confidential: bool
    moved_to_id: int | None = None


class GitLabForge:
    kind = GITLAB.name
    lacks = frozenset[Feature]({"reviews", "required status"})
    rate_limit_remaining = None

    def __init__(self, gitlab: GitLab, project: Project, mirrors: Path) -> None:
        name = f"{self.kind}:{project.path}"
        self.repository = Repository(id=GITLAB.repository_id(project.web_url, project.id), name=name)
        self.project = project
        self.idle = self.outdated = False
        self.polls = 0
        self._gitlab, self._folder = gitlab, mirrors / folder_name(self.repository.id)
        self._mirror = self._new_mirror()

    @property
    def host(self) -> Self:
        return self

    async def open_changes(self) -> Sequence[Change]:
        self.polls += 1
        try:
            # By age, so that an update between two pages does not shift the list.
            listed = await self._gitlab.listing(self._merge_requests, MergeRequest, state="opened", sort="asc")
        except (NotFound, Forbidden):
            self.outdated = True
            cure = "Check that it exists and that the token may read its merge requests, or stop watching it."
            raise NotFound(f"GitLab no longer shows {self.project.path}. {cure}") from None
        self.idle = not listed
        for merge in listed:
            self._follow_rename(merge)
        tips = {target: await self._tip(target) for target in {merge.target_branch for merge in listed}}
        listed.sort(key=lambda merge: (merge.updated_at, merge.number), reverse=True)
        return [merge.as_change(self.repository.name, tips[merge.target_branch]) for merge in listed if merge.sha]

    async def queue_entries(self) -> Sequence[QueueEntry]:
        return ()

    async def status_holders(self) -> dict[str, str]:
        return await graphql.head_pipelines(self._gitlab, self.project.path)

    async def fetched_merge_base(self, change: Change) -> str | None:
        return await self._mirror.fetched_merge_base(change)

    async def current(self, change: Change) -> Change | None:
        try:
            merge = await self._merge_request(change.pull_number)
        except BadInput:
            # An owner can delete a merge request. If it is the project that has gone, this raises.
            await self._gitlab.send("GET", self.project.api)
            return None
        return merge.as_change(self.repository.name) if merge.is_open else None

    async def change(self, number: int) -> Change:
        return (await self._merge_request(number)).as_change(self.repository.name)

    async def ending(self, number: int) -> Ending | None:
        if (merge := await self._merge_request(number)).is_open:
            return None
        return Ending(merged=merge.state == "merged", change=merge.as_change(self.repository.name))

    async def issue(self, number: int) -> Issue | None:
        try:
            found = await self._gitlab.get(f"{self.project.api}/issues/{number}", _Issue)
        except NotFound:
            return None
        # A summary quotes an issue's requirements to everyone who can see the merge request.
        hidden = found.confidential or found.moved_to_id is not None
        return None if hidden else Issue(number=number, title=found.title, body=found.description)

    async def failing_checks(self, change: Change) -> set[str]:
        if not self._gitlab.token:
            return set()  # Even a public project shows its statuses only to an account.
        return await statuses.failing(MergeRequestApi(self._gitlab, self.project, change.pull_number), change.head)

    async def default_branch(self) -> Change | None:
        return await self._mirror.default_branch(self.repository.name, self._gitlab.token)

    def checkout(self, change: Change) -> AbstractAsyncContextManager[tuple[Change, Source]]:
        return self._mirror.checkout(change, self._gitlab.token, lambda: self._gitlab.send("GET", self.project.api))

    def discussion(
        self, number: int, *, still_current: Check | None = None, still_owner: Check | None = None
    ) -> GitLabDiscussion:
        return GitLabDiscussion(MergeRequestApi(self._gitlab, self.project, number, still_current, still_owner))

    def comment_feeds(self) -> list[CommentFeed]:
        recent = RecentComments(self._gitlab, self)
        return [Feed(kind, recent) for kind in get_args(FeedKind)]

    async def can_write(self, login: str) -> bool:
        return await access.can_write(self._gitlab, self.project, login)

    async def in_team(self, login: str, team: str) -> bool:
        return await access.in_team(self._gitlab, login, team)

    async def missing_permissions(self, *, posts: bool, gates: bool) -> list[str]:
        missing = await access.missing_permissions(self._gitlab, self.project, posts=posts, gates=gates)
        if posts and not missing:
            await self.status_holders()  # Raises if GraphQL is blocked.
        return missing

    @property
    def _merge_requests(self) -> str:
        return f"{self.project.api}/merge_requests"

    async def _merge_request(self, number: int) -> MergeRequest:
        try:
            merge = await self._gitlab.get(f"{self._merge_requests}/{number}", MergeRequest)
        except NotFound:
            raise BadInput(f"GitLab shows no merge request {self.project.path}!{number}. Check the number.") from None
        if merge.is_open and not merge.sha:
            raise Outage(self.kind, f"GitLab shows no commit in {self.project.path}!{number} yet. Try again shortly.")
        self._follow_rename(merge)
        return merge

    async def _tip(self, branch: str) -> str | None:
        """A push to a target leaves no trace on its merge requests, though it can move their merge bases."""
        with suppress(NotFound):
            path = f"{self.project.api}/repository/branches/{quote(branch, safe='')}"
            return (await self._gitlab.get(path, _Branch)).tip
        return None

    def _follow_rename(self, merge: MergeRequest) -> None:
        """Git and GraphQL go by the path, and an old one leads to the project only until another takes it."""
        if merge.reference and (path := merge.reference.rpartition("!")[0]) != self.project.path:
            self.outdated = True
            self.project = self.project.but(path=path, web_url=merge.web_url.rpartition("/-/")[0])
            self._mirror = self._new_mirror()

    def _new_mirror(self) -> Mirror:
        # Not `http_url_to_repo`: the token goes only to the address that the operator gave.
        return Mirror(self._folder, f"{self._gitlab.url}/{self.project.path}.git", GITLAB)
