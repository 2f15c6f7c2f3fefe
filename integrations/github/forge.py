"""One repository on GitHub, whose changes are its pull requests."""

import re
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Self

from integrations.git.mirror import Mirror
from integrations.github.app import App
from integrations.github.discussion import Discussion
from integrations.github.http.client import GitHub
from integrations.github.http.errors import Forbidden, NotFound
from integrations.github.http.pagination import Listing
from integrations.github.payloads import Pull, Repo
from review.change import Change, Repository
from review.errors import AccessDenied, BadInput
from review.source import Source


class GitHubForge:
    def __init__(self, github: GitHub, repo: Repo) -> None:
        self.github, self.repo = github, repo
        self.repository = Repository(id=repo.key, name=repo.full_name)
        self.idle = False
        """Whether the last poll found no open pull request."""
        self.outdated = False
        """Whether its name no longer leads straight to it, so that it should be opened again."""
        self._pulls = f"/repos/{repo.full_name}/pulls"
        self._open = Listing(github, self._pulls, list[Pull], state="open", sort="updated", direction="desc")
        self._mirror = Mirror(github.mirrors / f"{repo.host.replace(':', '-')}-{repo.id}.git", repo.clone_url)

    @classmethod
    async def open(cls, github: GitHub, name: str) -> Self:
        if not re.fullmatch(r"[\w-]+/(?!\.\.?$)[\w.-]+", name, re.ASCII):
            raise BadInput(f"{name!r} is not the name of a GitHub repository. Write it as OWNER/NAME.")
        if isinstance(github.identity, App):
            github = await github.identity.installed_on(github, name)
        try:
            return cls(github, await github.call("GET", f"/repos/{name}", Repo))
        except NotFound:
            cure = (
                "that the token may read it" if await github.identity.token() else "set GITHUB_TOKEN if it is private"
            )
            raise BadInput(f"GitHub shows no repository {name}. Check the name, and {cure}.") from None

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
        return [pull.as_change(self.repository.name) for pull in pulls.values()]

    async def current(self, change: Change) -> Change | None:
        pull = await self._pull(_number(change))
        return pull.as_change(self.repository.name) if pull.state == "open" else None

    async def change(self, number: int) -> Change:
        """A pull request, open or not."""
        return (await self._pull(number)).as_change(self.repository.name)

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

    def discussion(self, change: Change) -> Discussion:
        return Discussion(self.github, self.repository.name, _number(change))

    async def _pull(self, number: int) -> Pull:
        try:
            pull = await self.github.call("GET", f"{self._pulls}/{number}", Pull)
        except NotFound:
            cure = "Check the number, and that the token may read the repository."
            raise BadInput(f"GitHub shows no pull request {self.repository.name}#{number}. {cure}") from None
        self._check_home(pull)
        return pull

    def _check_home(self, pull: Pull) -> None:
        """An old name redirects only until another repository takes it."""
        self.outdated |= (pull.home.id, pull.home.full_name) != (self.repo.id, self.repo.full_name)
        if pull.home.id != self.repo.id:
            raise NotFound(f"{self.repository.name} is now the name of another repository. Check --repo.")


def _number(change: Change) -> int:
    if change.number is None:
        raise BadInput(f"{change.label} is not a pull request. Name one as OWNER/NAME#N.")
    return change.number
