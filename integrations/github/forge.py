"""One repository on GitHub, whose changes are its pull requests."""

from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from datetime import datetime
from typing import Self
from urllib.parse import quote

from integrations.forge import Check, CommentFeed, Ending, Feature, Forbidden, NotFound, QueueEntry
from integrations.git.mirror import Mirror, folder_name
from integrations.github import access, permissions, statuses
from integrations.github.comment_feed import GitHubFeed
from integrations.github.discussion import GitHubDiscussion
from integrations.github.http.client import GitHub
from integrations.github.http.pagination import Listing
from integrations.github.kind import GITHUB
from integrations.github.merge_queue import Branch, MergeQueue
from integrations.github.review_feed import ReviewFeed
from integrations.payloads import Numbered, Pull, Repo
from review.change import Change, Repository
from review.errors import AccessDenied, BadInput
from review.intent import Issue
from review.source import Source


class GitHubForge:
    kind = GITHUB.name
    lacks: frozenset[Feature] = frozenset()

    def __init__(self, github: GitHub, repo: Repo) -> None:
        self.github, self.repo = github, repo
        self.repository = Repository(id=GITHUB.repository_id(repo.html_url, repo.id), name=repo.full_name)
        self.idle = False
        self.outdated = False
        self._pulls = f"/repos/{repo.full_name}/pulls"
        self._open = Listing(github, self._pulls, list[Pull], state="open", sort="updated", direction="desc")
        self._updated: dict[int, datetime] = {}
        self._targets: dict[str, Listing[Branch]] = {}
        self._queue = MergeQueue(github, repo.full_name)
        self._mirror = Mirror(github.mirrors / folder_name(self.repository.id), repo.clone_url, GITHUB)

    @property
    def host(self) -> Self:
        return self

    @property
    def rate_limit_remaining(self) -> int | None:
        return self.github.remaining

    async def open_changes(self) -> Sequence[Change]:
        try:
            # An update between two pages shifts the list, so that one pull request can come twice.
            pulls = {pull.number: pull for pull in await self._open.read(polling=True)}
        except (NotFound, Forbidden):
            self.outdated = True
            raise
        for pull in pulls.values():
            self._check_home(pull)
        self.idle = not pulls
        self._updated = {number: pull.updated_at for number, pull in pulls.items()}
        tips = await self._tips({pull.base.ref for pull in pulls.values()})
        return [pull.as_change(self.repository.name, tips.get(pull.base.ref)) for pull in pulls.values()]

    async def queue_entries(self) -> Sequence[QueueEntry]:
        return await self._queue.entries()

    async def status_holders(self) -> dict[str, str]:
        return {}

    async def fetched_merge_base(self, change: Change) -> str | None:
        return await self._mirror.fetched_merge_base(change)

    async def current(self, change: Change) -> Change | None:
        pull = await self._pull(change.pull_number)
        return pull.as_change(self.repository.name) if pull.state == "open" else None

    async def change(self, number: int) -> Change:
        return (await self._pull(number)).as_change(self.repository.name)

    async def ending(self, number: int) -> Ending | None:
        return (await self._pull(number)).as_ending(self.repository.name)

    async def issue(self, number: int) -> Issue | None:
        with suppress(NotFound):
            found = await self.github.call("GET", f"/repos/{self.repository.name}/issues/{number}", Numbered)
            return found.as_issue_of(self.repo)
        return None

    async def failing_checks(self, change: Change) -> set[str]:
        return await statuses.failing(self.github, f"/repos/{self.repository.name}", change.head)

    @asynccontextmanager
    async def checkout(self, change: Change) -> AsyncIterator[tuple[Change, Source]]:
        token = await self.github.identity.token()
        async with AsyncExitStack() as stack:
            try:
                opened = await stack.enter_async_context(self._mirror.open(change, token))
            except AccessDenied as denial:
                # The API renews a token that has lapsed. If it takes this one, the fault is one repository's alone.
                await self.github.send("GET", f"/repos/{self.repository.name}")
                if (renewed := await self.github.identity.token()) == token:
                    raise Forbidden(str(denial)) from None
                opened = await stack.enter_async_context(self._mirror.open(change, renewed))
            yield opened

    async def default_branch(self) -> Change | None:
        return await self._mirror.default_branch(self.repository.name, await self.github.identity.token())

    def discussion(
        self, number: int, *, still_current: Check | None = None, still_owner: Check | None = None
    ) -> GitHubDiscussion:
        return GitHubDiscussion(self.github, self.repository.name, number, still_current, still_owner)

    def comment_feeds(self) -> list[CommentFeed]:
        return [
            GitHubFeed(self.github, self.repository.name, "issues"),
            GitHubFeed(self.github, self.repository.name, "pulls"),
            ReviewFeed(self.github, self.repository.name, lambda: self._updated),
        ]

    async def can_write(self, login: str) -> bool:
        return await access.can_write(self.github, self.repository.name, login)

    async def in_team(self, login: str, team: str) -> bool:
        return await access.in_team(self.github, login, team)

    async def missing_permissions(self, *, posts: bool, gates: bool) -> list[str]:
        return await permissions.missing(self.github, self.repository.name, posts=posts, gates=gates)

    async def _tips(self, targets: Collection[str]) -> dict[str, str]:
        """A pull request's `base.sha` stays behind when its target moves, though its merge base may move too."""
        refs = f"/repos/{self.repository.name}/git/matching-refs/heads"
        self._targets = {
            name: self._targets.get(name) or Listing(self.github, f"{refs}/{quote(name)}", list[Branch])
            for name in targets
        }
        branches = []
        for listing in self._targets.values():
            # A token that may not read the code fails each review, which says so. The gate must still follow.
            with suppress(NotFound, Forbidden):
                branches += await listing.read(polling=True)
        return {branch.ref.removeprefix("refs/heads/"): branch.head for branch in branches}

    async def _pull(self, number: int) -> Pull:
        try:
            pull = await self.github.call("GET", f"{self._pulls}/{number}", Pull)
        except NotFound:
            cure = "Check the number, and that the token may read the repository."
            raise BadInput(f"GitHub shows no pull request {self.repository.name}#{number}. {cure}") from None
        self._check_home(pull)
        return pull

    def _check_home(self, pull: Pull) -> None:
        self.outdated |= pull.has_left(self.repo)
        pull.ensure_in(self.repo)
