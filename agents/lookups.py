"""What a model may look up. Each lookup reads the reviewed commit only."""

from collections.abc import Callable

from pydantic import BaseModel

from checks.secrets import mask
from codemap.atlas import Atlas, Site
from codemap.index import Symbol
from codemap.surveyor import Surveyor
from review.listing import show_lines
from review.source import Source
from review.value import Text

MOST_LINES = 200
MOST_MATCHES = 30
MOST_DEFINITIONS = 3


class Lookup(BaseModel):
    """A tool's arguments. Its docstring is the description that the model sees, on every request."""

    async def run(self, source: Source, surveyor: Surveyor) -> str:
        raise NotImplementedError


class ReadFile(Lookup):
    """Up to 200 lines of a file, after the change or `before` it."""

    path: Text
    start_line: int = 1
    end_line: int = 0
    before: bool = False

    async def run(self, source: Source, surveyor: Surveyor) -> str:
        text = await source.read(self.path.removeprefix("./"), before=self.before)
        if text is None:
            return "There is no such text file in this commit."
        first, total = max(self.start_line, 1), text.removesuffix("\n").count("\n") + 1
        last = min(self.end_line if self.end_line >= first else total, first + MOST_LINES - 1)
        return f"{show_lines(text, first, last)}\n[the file has {total} lines]"


class Search(Lookup):
    """Lines that hold this exact text."""

    text: Text
    path: Text = ""

    async def run(self, source: Source, surveyor: Surveyor) -> str:
        found = await source.search(self.text, under=self.path.removeprefix("./"), limit=MOST_MATCHES + 1)
        return _listed(
            [f"{match.path}:{match.line} {match.text.strip()[:200]}" for match in found], "No line holds it."
        )


class Definition(Lookup):
    """The code of `name` or `Class.name`."""

    name: Text

    async def run(self, source: Source, surveyor: Surveyor) -> str:
        symbols = await surveyor.ask(lambda maps: maps.after.find(self.name))
        shown = []
        for symbol in symbols[:MOST_DEFINITIONS]:
            first, last = symbol.definition.line, symbol.definition.end_line
            code = show_lines(await source.read(symbol.file.path) or "", first, min(last, first + 60))
            shown.append(f"{symbol.file.path}, lines {first} to {last}:\n{code}")
        others = [f"Also {each.file.path}::{each.qualified}" for each in symbols[MOST_DEFINITIONS:]]
        return _listed(shown + others, "The map has no such definition. Try search.")


class Callers(Lookup):
    """Where it is called."""

    name: Text

    async def run(self, source: Source, surveyor: Surveyor) -> str:
        return await _sites(source, surveyor, self.name, Atlas.callers)


class Tests(Lookup):
    """The tests that reach it."""

    name: Text

    async def run(self, source: Source, surveyor: Surveyor) -> str:
        return await _sites(source, surveyor, self.name, lambda atlas, symbol: atlas.tests(symbol, depth=2))


LOOKUPS: dict[str, type[Lookup]] = {
    "read_file": ReadFile,
    "search": Search,
    "definition": Definition,
    "callers": Callers,
    "tests": Tests,
}


async def _sites(source: Source, surveyor: Surveyor, name: str, find: Callable[[Atlas, Symbol], list[Site]]) -> str:
    def question(maps: Surveyor) -> list[Site]:
        return [site for symbol in maps.after.find(name)[:MOST_DEFINITIONS] for site in find(maps.after, symbol)]

    rows = []
    for site in (await surveyor.ask(question))[: MOST_MATCHES + 1]:
        # The code is read through the source, where it is masked.
        line = show_lines(await source.read(site.file.path) or "", site.line, site.line).partition(" ")[2].strip()
        within = f" in {mask(site.symbol.qualified)}" if site.call and site.symbol else ""
        rows.append(f"{site.file.path}:{site.line}{within} ({site.confidence}) {line[:200]}")
    return _listed(rows, "The map finds none. It can miss calls; try search.")


def _listed(rows: list[str], otherwise: str) -> str:
    more = ["[there are more; ask for less]"] if len(rows) > MOST_MATCHES else []
    return "\n".join(rows[:MOST_MATCHES] + more) or otherwise
