"""One repository on Gitea, whose changes are its pull requests."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, suppress
from pathlib import Path
from typing import Self
from urllib.parse import quote

from pydantic import AliasPath, Field

from integrations.forge import Check, CommentFeed, Ending, Feature, Forbidden, NotFound, QueueEntry
from integrations.git.mirror import Mirror, folder_name
from integrations.gitea import access
from integrations.gitea.activity import Activity
from integrations.gitea.client import Gitea
from integrations.gitea.comment_feed import ConversationFeed, InlineFeed, MovedPulls, ReviewFeed
from integrations.gitea.discussion import GiteaDiscussion
from integrations.gitea.kind import GITEA
from integrations.gitea.payloads import Pull, Ref, Repo, Status
from integrations.payloads import Numbered
from review.change import Change, Repository
from review.errors import BadInput
from review.intent import Issue
from review.source import Source
from review.value import Value


class _Branch(Value):
    tip: str = Field(validation_alias=AliasPath("commit", "id"))


class GiteaForge:
    kind = GITEA.name
    rate_limit_remaining = None

    def __init__(self, gitea: Gitea, repo: Repo, mirrors: Path) -> None:
        name = f"{self.kind}:{repo.full_name}"
        self.repository = Repository(id=GITEA.repository_id(repo.html_url, repo.id), name=name)
        lacks: list[Feature] = ["suggestions", "threads"] if repo.is_admin else ["suggestions", "threads", "dismissals"]
        self.lacks = frozenset(lacks)
        self.idle = self.outdated = False
        self._gitea, self._repo, self._path = gitea, repo, f"/repos/{repo.full_name}"
        self._activity = Activity(gitea, self._path)
        self._listed_version: int | None = None
        self._open: list[Pull] = []
        # Not `clone_url`: the token goes only to the address that the operator gave.
        self._mirror = Mirror(mirrors / folder_name(self.repository.id), f"{gitea.url}/{repo.full_name}.git", GITEA)

    @property
    def host(self) -> Self:
        return self

    async def open_changes(self) -> Sequence[Change]:
        try:
            await self._list_if_moved()
        except (NotFound, Forbidden):
            self.outdated = True
            # A repository has no list of pull requests until its first commit.
            if not (await self._as_it_is_now()).empty:
                raise
        self.idle = not self._open
        tips = {target: await self._tip(target) for target in {pull.base.ref for pull in self._open}}
        return [pull.as_change(self.repository.name, tips[pull.base.ref]) for pull in self._open]

    async def queue_entries(self) -> Sequence[QueueEntry]:
        return ()

    async def status_holders(self) -> dict[str, str]:
        return {}

    async def fetched_merge_base(self, change: Change) -> str | None:
        return await self._mirror.fetched_merge_base(change)

    async def current(self, change: Change) -> Change | None:
        try:
            pull = await self._pull(change.pull_number)
        except BadInput:
            # Gitea lets an admin delete a pull request. If it is the repository that has gone, this raises.
            await self._gitea.send("GET", f"{self._path}/pulls", limit=1)
            return None
        return pull.as_change(self.repository.name) if pull.state == "open" else None

    async def change(self, number: int) -> Change:
        return (await self._pull(number)).as_change(self.repository.name)

    async def ending(self, number: int) -> Ending | None:
        if (ending := (await self._pull(number)).as_ending(self.repository.name)) is None:
            return None
        # The head that Gitea states goes on following the branch. The pull request's own ref stops at the close.
        with suppress(NotFound):
            for ref in await self._gitea.get(f"{self._path}/git/refs/pull/{number}/head", list[Ref]):
                return ending.but(change=ending.change.but(head=ref.sha))
        return ending

    async def issue(self, number: int) -> Issue | None:
        with suppress(NotFound):
            return (await self._gitea.get(f"{self._path}/issues/{number}", Numbered)).as_issue_of(self._repo)
        return None

    async def failing_checks(self, change: Change) -> set[str]:
        statuses = await self._gitea.listing(f"{self._path}/statuses/{change.head}", list[Status])
        latest = {status.context: status.status for status in sorted(statuses, key=lambda status: status.id)}
        return {name for name, state in latest.items() if state in ("failure", "error")}

    async def default_branch(self) -> Change | None:
        return await self._mirror.default_branch(self.repository.name, self._gitea.token)

    def checkout(self, change: Change) -> AbstractAsyncContextManager[tuple[Change, Source]]:
        return self._mirror.checkout(change, self._gitea.token, lambda: self._gitea.send("GET", self._path))

    def discussion(
        self, number: int, *, still_current: Check | None = None, still_owner: Check | None = None
    ) -> GiteaDiscussion:
        return GiteaDiscussion(self._gitea, self._path, number, still_current, still_owner)

    def comment_feeds(self) -> list[CommentFeed]:
        moved = MovedPulls(self._gitea, self._path, self._activity)
        return [ConversationFeed(self._gitea, self._path, self._activity), InlineFeed(moved), ReviewFeed(moved)]

    async def can_write(self, login: str) -> bool:
        return await access.can_write(self._gitea, self._path, login)

    async def in_team(self, login: str, team: str) -> bool:
        return await access.in_team(self._gitea, login, team)

    async def missing_permissions(self, *, posts: bool, gates: bool) -> list[str]:
        return await access.missing_permissions(self._gitea, self._path, posts=posts or gates)

    async def _tip(self, branch: str) -> str | None:
        """A push to a target leaves no trace on its pull requests, though it can move their merge bases."""
        with suppress(NotFound):
            return (await self._gitea.get(f"{self._path}/branches/{quote(branch)}", _Branch)).tip
        return None

    async def _as_it_is_now(self) -> Repo:
        try:
            return await self._gitea.get(self._path, Repo)
        except NotFound:
            cure = "Check that it exists and that the token's account may read it, or stop watching it."
            raise NotFound(f"Gitea no longer shows {self._repo.full_name}. {cure}") from None

    async def _list_if_moved(self) -> None:
        for pull in await self._activity.check():
            self._check_home(pull)
        if self._listed_version != (version := self._activity.version):
            # By age, so that an update between two pages does not shift the list.
            pulls = await self._gitea.listing(f"{self._path}/pulls", list[Pull], state="open", sort="oldest")
            self._open = sorted(pulls, key=lambda pull: (pull.updated_at, pull.number), reverse=True)
            self._listed_version = version

    async def _pull(self, number: int) -> Pull:
        try:
            pull = await self._gitea.get(f"{self._path}/pulls/{number}", Pull)
        except NotFound:
            raise BadInput(f"Gitea shows no pull request {self._repo.full_name}#{number}. Check the number.") from None
        self._check_home(pull)
        return pull

    def _check_home(self, pull: Pull) -> None:
        self.outdated |= pull.has_left(self._repo)
        pull.ensure_in(self._repo)
