"""What a model can look up. Each lookup reads the reviewed commit only."""

import asyncio
from collections import Counter
from collections.abc import Callable
from posixpath import dirname

from pydantic import BaseModel

from agents.inputs import ReviewInputs
from checks.secrets import mask
from codemap.code_map import CodeMap, Site
from codemap.review_maps import ReviewMaps
from codemap.symbols import Symbol
from review.languages import is_source
from review.paths import is_bulk, is_mock, is_test
from review.prompt.render import show_header, show_hunk, show_lines
from review.source import Match
from review.value import LineHint, Text

MAX_LINES = 200
MAX_MATCHES = 30
MAX_RANKED_MATCHES = 1_500
MAX_ENTRIES = 100
MAX_DEFINITIONS = 3
MAX_DEFINITION_LINES = 150


class Arguments(BaseModel):
    """A tool's arguments. Its docstring is the description that the model sees, on every request."""

    async def run(self, inputs: ReviewInputs) -> str:
        raise NotImplementedError


class ReadFile(Arguments):
    """Up to 200 lines of a file, after the change or `before` it."""

    path: Text
    start_line: LineHint = 1
    end_line: LineHint = 0
    before: bool = False

    async def run(self, inputs: ReviewInputs) -> str:
        text = await inputs.source.read(self.path.removeprefix("./"), before=self.before)
        if text is None:
            return "There is no such text file in this commit."
        first, total = max(self.start_line, 1), text.removesuffix("\n").count("\n") + 1
        last = min(self.end_line if self.end_line >= first else total, first + MAX_LINES - 1)
        return f"{show_lines(text, first, last)}\n[the file has {total} lines]"


class Search(Arguments):
    """Lines that hold this exact text."""

    text: Text
    path: Text = ""

    async def run(self, inputs: ReviewInputs) -> str:
        under = self.path.removeprefix("./")
        found = list(await inputs.source.search(self.text, under=under, limit=MAX_MATCHES + 1))
        crowded = len(found) > MAX_MATCHES
        if crowded:
            found = await self._best_matches(inputs, under)
        rows = [f"{match.path}:{match.line} {match.text.strip()[:200]}" for match in found]
        return _format_rows(rows, "No line holds it.", more=crowded)

    async def _best_matches(self, inputs: ReviewInputs, under: str) -> list[Match]:
        """A few matches from each file, source code first. The unmasked code only says which files to ask about."""
        everywhere = await inputs.unmasked.search(self.text, under=under, limit=MAX_RANKED_MATCHES)
        counts, changed = Counter(match.path for match in everywhere), await _changed_paths(inputs)
        paths = sorted(counts, key=lambda path: _relevance(path, changed))[:MAX_MATCHES]
        share = max(MAX_MATCHES // max(sum(not is_bulk(path) for path in paths), 1), 3)
        found: list[Match] = []
        for path in paths:
            if len(found) < MAX_MATCHES:
                limit = 1 if is_bulk(path) and len(paths) > 1 else share
                found += await inputs.source.search(self.text, under=path, limit=limit)
        return found


class ListFolder(Arguments):
    """What a folder holds."""

    path: Text = ""

    async def run(self, inputs: ReviewInputs) -> str:
        prefix = "".join(f"{part}/" for part in self.path.split("/") if part not in ("", "."))
        paths = await inputs.maps.ask(lambda maps: list(maps.after.index.tree.files()))
        below = (path.removeprefix(prefix).partition("/") for path in paths if path.startswith(prefix))
        names = await asyncio.to_thread(sorted, {name + slash for name, slash, _ in below})
        return _format_rows(names, "There is no such folder in this commit.", MAX_ENTRIES)


class Diff(Arguments):
    """The change to a file, or with no path the changed files."""

    path: Text = ""

    async def run(self, inputs: ReviewInputs) -> str:
        files = await inputs.source.diff()
        if file := next((file for file in files if file.path == self.path.removeprefix("./")), None):
            return "\n".join([show_header(file), *(row for hunk in file.hunks for row in show_hunk(hunk))])
        named = [] if self.path else [f"{file.path} ({file.status})" for file in files]
        return _format_rows(named, "The change does not touch that file.", MAX_ENTRIES)


class Definition(Arguments):
    """The code of `name`, `Class.name` or `path::name`."""

    name: Text

    async def run(self, inputs: ReviewInputs) -> str:
        symbols = await _find(inputs, self.name)
        real = [symbol for symbol in symbols if not _is_test_double(symbol)] or symbols
        wanted, shown = real[:MAX_DEFINITIONS], []
        for symbol in wanted:
            first, last = symbol.definition.line, symbol.definition.end_line
            end = min(last, first + MAX_DEFINITION_LINES // len(wanted) - 1)
            code = show_lines(await inputs.source.read(symbol.file.path) or "", first, end)
            rest = f"\n[it goes on from line {end + 1}]" if end < last else ""
            shown.append(f"{symbol.file.path}, lines {first} to {last}:\n{code}{rest}")
        others = [f"Also {symbol.file.path}::{mask(symbol.qualified)}" for symbol in symbols if symbol not in wanted]
        return _format_rows(shown + others, "The map has no such definition. Try search.")


class Callers(Arguments):
    """Where it is called."""

    name: Text

    async def run(self, inputs: ReviewInputs) -> str:
        return await _sites(inputs, self.name, CodeMap.callers)


class Tests(Arguments):
    """The tests that reach it."""

    name: Text

    async def run(self, inputs: ReviewInputs) -> str:
        return await _sites(inputs, self.name, lambda code_map, symbol: code_map.tests(symbol, depth=2))


LOOKUPS: dict[str, type[Arguments]] = {
    "read_file": ReadFile,
    "search": Search,
    "list_folder": ListFolder,
    "diff": Diff,
    "definition": Definition,
    "callers": Callers,
    "tests": Tests,
}


async def _sites(inputs: ReviewInputs, name: str, find: Callable[[CodeMap, Symbol], list[Site]]) -> str:
    symbols = (await _find(inputs, name))[:MAX_DEFINITIONS]

    def question(maps: ReviewMaps) -> list[Site]:
        return [site for symbol in symbols for site in find(maps.after, symbol)]

    rows = []
    for site in (await inputs.maps.ask(question))[: MAX_MATCHES + 1]:
        # The code is read through the source, where it is masked.
        line = (
            show_lines(await inputs.source.read(site.file.path) or "", site.line, site.line).partition(" ")[2].strip()
        )
        within = f" in {mask(site.symbol.qualified)}" if site.call and site.symbol else ""
        rows.append(f"{site.file.path}:{site.line}{within} ({site.confidence}) {line[:200]}")
    return _format_rows(rows, "The map finds none. It can miss calls; try search.")


async def _find(inputs: ReviewInputs, name: str) -> list[Symbol]:
    """The symbols of that name, the likeliest to be meant first."""
    symbols, changed = await inputs.maps.ask(lambda maps: maps.after.find(name)), await _changed_paths(inputs)
    return sorted(symbols, key=lambda symbol: (_is_test_double(symbol), _relevance(symbol.file.path, changed)))


def _is_test_double(symbol: Symbol) -> bool:
    return is_test(symbol.file.path) or is_mock(symbol.file.path) or is_mock(symbol.qualified)


async def _changed_paths(inputs: ReviewInputs) -> set[str]:
    """The changed files and their folders."""
    return {name for file in await inputs.source.diff() for name in (file.path, dirname(file.path))}


def _relevance(path: str, changed: set[str]) -> tuple[bool, ...]:
    """A sort key: source before tests before bulk, and within each, what is nearest to the change."""
    aside = is_test(path) or is_mock(path)
    return is_bulk(path), not is_source(path), aside, path not in changed, dirname(path) not in changed


def _format_rows(rows: list[str], otherwise: str, limit: int = MAX_MATCHES, *, more: bool = False) -> str:
    note = ["[there are more; ask for less]"] if more or len(rows) > limit else []
    return "\n".join(rows[:limit] + note) or otherwise
