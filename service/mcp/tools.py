"""The tools. Each docstring is what a coding agent reads, in every conversation, so it is kept short."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from codemap.code_map import CodeMap
from integrations.git import history
from integrations.git.checkout import open_checkout
from integrations.git.process import Git
from reports.commands.map import listing
from reports.commands.map_structure import architecture_text
from reports.commands.search import listing as search_listing
from reports.formats.mcp import lessons_text, review_text
from review.errors import BadInput
from service.map import structure, symbols
from service.map.load import cache_folder, open_change, open_map
from service.map.search import by_meaning, by_name
from service.map.semantic import open_model
from service.mcp.workspace import Workspace, ref
from service.settings import Settings

Symbol = Annotated[str, Field(max_length=500, description="name, Class.name or path::Class.name")]
Base = Annotated[
    str | None,
    Field(max_length=250, description="Compare with this ref, not the default branch. HEAD: only uncommitted work."),
]
Tool = Callable[..., Awaitable[str]]
NO_KEY = "No model key is set. For a full review, give this server ANTHROPIC_API_KEY."


@dataclass(frozen=True)
class Tools:
    settings: Settings
    workspace: Workspace

    def all(self) -> list[Tool]:
        about_code: list[Tool] = [self.impact, self.callers, self.tests, self.search, self.architecture]
        return [self.review_change, *about_code, self.lessons, self.open_findings]

    async def review_change(self, base: Base = None, staged: bool = False) -> str:
        """Review this branch with its uncommitted work, or only what is staged, for a verdict and verified findings.
        Calls a paid model under a budget, and may take minutes."""
        from service.oneshot.memory import daemon_lessons
        from service.oneshot.run import Extras, review_once

        keyless = not (self.settings.has_model or self.settings.static_only)
        settings = self.settings.without_model() if keyless else self.settings
        async with open_checkout(self.workspace.root, base=ref(base), staged=staged) as (change, source):
            review = await review_once(settings, change, source, extras=Extras(memory=daemon_lessons(settings)))
        return review_text(review, [NO_KEY] if keyless else [])

    async def impact(
        self, symbol: Symbol | None = None, base: Base = None, depth: Annotated[int, Field(ge=1, le=10)] = 2
    ) -> str:
        """What could break: a symbol's callers, their callers and so on. With no symbol, of the current change."""
        if symbol and base:
            raise BadInput("`base` names a change. Give either a symbol or a base.")
        if symbol:
            name = self.workspace.symbol(symbol)
            return await self._ask(lambda code_map: listing(symbols.impact(code_map, name, depth), "call"))

        def of_change() -> str:
            with open_change(self.workspace.root, ref(base), None, cache_folder(self.settings.home)) as change:
                return listing(symbols.impact_of_change(change, depth), "call", of_change=True)

        return await asyncio.to_thread(of_change)

    async def callers(self, symbol: Symbol) -> str:
        """The calls to a function, method or class, each with how certain it is."""
        name = self.workspace.symbol(symbol)
        return await self._ask(lambda code_map: listing(symbols.ask(code_map, name, CodeMap.callers), "call"))

    async def tests(self, symbol: Symbol) -> str:
        """The tests that reach a symbol, directly or through other calls. Runs none of them."""
        name = self.workspace.symbol(symbol)
        return await self._ask(lambda code_map: listing(symbols.ask(code_map, name, CodeMap.tests), "test"))

    async def search(
        self,
        words: Annotated[str, Field(max_length=200)],
        limit: Annotated[int, Field(ge=1, le=100)] = 20,
        meaning: bool = False,
    ) -> str:
        """Find definitions whose name holds every word, in any letter case.
        With `meaning`, by what they do: "where do we retry a failed upload"."""

        def find(code_map: CodeMap) -> str:
            maps = {self.workspace.root: code_map}
            if not meaning:
                return search_listing(by_name(maps, words, limit, "`limit`"))
            return search_listing(
                by_meaning(maps, words, limit, open_model(self.settings.search_model, may_wait=False))
            )

        return await self._ask(find)

    async def architecture(self) -> str:
        """The main parts of the codebase, how they depend on each other, surprising links,
        and hubs that no test reaches."""
        return await self._ask(
            lambda code_map: architecture_text(structure.architecture(code_map), has_limit_flag=False)
        )

    async def lessons(
        self, paths: Annotated[Sequence[str], Field(max_length=200, description="Files, from the top.")] = ()
    ) -> str:
        """What the maintainers have taught the reviewer, optionally for some files. Read it before editing them."""
        from service.mcp import stored

        wanted = [self.workspace.path(path) for path in paths]
        try:
            async with stored.open_watched(self.settings, self.workspace.root) as watched:
                return lessons_text(await stored.lessons(watched, wanted))
        except stored.NothingStored as nothing:
            return str(nothing)

    async def open_findings(self, pull_request: Annotated[int, Field(ge=1)] | None = None) -> str:
        """The open findings in the daemon's latest review of this branch, or of a pull request. Costs nothing."""
        from service.mcp import stored

        branch = history.checked_out(await history.list_branches(Git(self.workspace.root)))
        if not (change := pull_request or (branch and branch.name)):
            raise BadInput("No branch is checked out. Give `pull_request`.")
        try:
            async with stored.open_watched(self.settings, self.workspace.root) as watched:
                found = await stored.latest(watched, change)
        except stored.NothingStored as nothing:
            return str(nothing)
        if not found:
            return f"The daemon has no review of {'pull request' if pull_request else 'branch'} {change}."
        newest, review = found[0], found[1] or found[0]
        notes = [f"A later review is {newest.status}, with no verdict."] if newest.id != review.id else []
        if branch and branch.tip.id != review.change.head:
            notes.append(f"This checkout is at {branch.tip.id[:7]}, so its code may differ from what was reviewed.")
        return review_text(review, notes)

    async def _ask(self, question: Callable[[CodeMap], str]) -> str:
        """Answers from the map, which is opened for each question so that it holds the agent's latest edits."""

        def ask() -> str:
            with open_map(self.workspace.root, None, cache_folder(self.settings.home)) as code_map:
                return question(code_map)

        return await asyncio.to_thread(ask)
