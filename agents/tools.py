"""The tools with which a model looks things up. Each reads the reviewed commit only, and has a bounded result."""

import json
import re
from collections.abc import Callable, Sequence

from pydantic import BaseModel, ValidationError

from agents.inputs import ReviewInputs
from checks.secrets import mask
from codemap.atlas import Atlas, Site
from codemap.index import Symbol
from codemap.surveyor import Surveyor
from integrations.models.conversation import Tool, ToolCall
from review.finding import Lookup
from review.prompt.render import show_lines
from review.source import Source
from review.value import LineHint, Text, digest

MAX_LINES = 200
MAX_MATCHES = 30
MAX_DEFINITIONS = 3
MAX_CALLS = 6
MAX_CHARACTERS = 11_000
LINE_NUMBERS = re.compile(r"^\d+ |:\d+ |, lines \d+ to \d+:$|^\[the file has \d+ lines\]$", re.MULTILINE)
JSON_TYPES: dict[object, str] = {int: "integer", bool: "boolean"}


class Arguments(BaseModel):
    """A tool's arguments. Its docstring is the description that the model sees, on every request."""

    async def run(self, source: Source, surveyor: Surveyor) -> str:
        raise NotImplementedError


class ReadFile(Arguments):
    """Up to 200 lines of a file, after the change or `before` it."""

    path: Text
    start_line: LineHint = 1
    end_line: LineHint = 0
    before: bool = False

    async def run(self, source: Source, surveyor: Surveyor) -> str:
        text = await source.read(self.path.removeprefix("./"), before=self.before)
        if text is None:
            return "There is no such text file in this commit."
        first, total = max(self.start_line, 1), text.removesuffix("\n").count("\n") + 1
        last = min(self.end_line if self.end_line >= first else total, first + MAX_LINES - 1)
        return f"{show_lines(text, first, last)}\n[the file has {total} lines]"


class Search(Arguments):
    """Lines that hold this exact text."""

    text: Text
    path: Text = ""

    async def run(self, source: Source, surveyor: Surveyor) -> str:
        found = await source.search(self.text, under=self.path.removeprefix("./"), limit=MAX_MATCHES + 1)
        return _format_rows(
            [f"{match.path}:{match.line} {match.text.strip()[:200]}" for match in found], "No line holds it."
        )


class Definition(Arguments):
    """The code of `name` or `Class.name`."""

    name: Text

    async def run(self, source: Source, surveyor: Surveyor) -> str:
        symbols = await surveyor.ask(lambda maps: maps.after.find(self.name))
        shown = []
        for symbol in symbols[:MAX_DEFINITIONS]:
            first, last = symbol.definition.line, symbol.definition.end_line
            code = show_lines(await source.read(symbol.file.path) or "", first, min(last, first + 60))
            shown.append(f"{symbol.file.path}, lines {first} to {last}:\n{code}")
        others = [f"Also {symbol.file.path}::{symbol.qualified}" for symbol in symbols[MAX_DEFINITIONS:]]
        return _format_rows(shown + others, "The map has no such definition. Try search.")


class Callers(Arguments):
    """Where it is called."""

    name: Text

    async def run(self, source: Source, surveyor: Surveyor) -> str:
        return await _sites(source, surveyor, self.name, Atlas.callers)


class Tests(Arguments):
    """The tests that reach it."""

    name: Text

    async def run(self, source: Source, surveyor: Surveyor) -> str:
        return await _sites(source, surveyor, self.name, lambda atlas, symbol: atlas.tests(symbol, depth=2))


LOOKUPS: dict[str, type[Arguments]] = {
    "read_file": ReadFile,
    "search": Search,
    "definition": Definition,
    "callers": Callers,
    "tests": Tests,
}


async def _sites(source: Source, surveyor: Surveyor, name: str, find: Callable[[Atlas, Symbol], list[Site]]) -> str:
    def question(maps: Surveyor) -> list[Site]:
        return [site for symbol in maps.after.find(name)[:MAX_DEFINITIONS] for site in find(maps.after, symbol)]

    rows = []
    for site in (await surveyor.ask(question))[: MAX_MATCHES + 1]:
        # The code is read through the source, where it is masked.
        line = show_lines(await source.read(site.file.path) or "", site.line, site.line).partition(" ")[2].strip()
        within = f" in {mask(site.symbol.qualified)}" if site.call and site.symbol else ""
        rows.append(f"{site.file.path}:{site.line}{within} ({site.confidence}) {line[:200]}")
    return _format_rows(rows, "The map finds none. It can miss calls; try search.")


def _format_rows(rows: list[str], otherwise: str) -> str:
    more = ["[there are more; ask for less]"] if len(rows) > MAX_MATCHES else []
    return "\n".join(rows[:MAX_MATCHES] + more) or otherwise


class Toolbox:
    """The tools for one question. It keeps a record of what was looked up."""

    def __init__(self, inputs: ReviewInputs, max_characters: int = MAX_CHARACTERS) -> None:
        self._inputs = inputs
        self._max_characters = min(max_characters, MAX_CHARACTERS)
        self.tools = tuple(_describe(name, lookup) for name, lookup in LOOKUPS.items())
        self.lookups: list[Lookup] = []

    async def run(self, calls: Sequence[ToolCall]) -> tuple[str, ...]:
        results = [await self._run(call.name, call.arguments) for call in calls[:MAX_CALLS]]
        return (*results, *[f"Not run: at most {MAX_CALLS} lookups at once."] * len(calls[MAX_CALLS:]))

    async def is_unchanged(self, lookup: Lookup) -> bool:
        """Whether an earlier lookup gives the same code now, on whichever lines."""
        return lookup.result == _hash(await self._run(lookup.tool, json.loads(lookup.arguments)))

    async def _run(self, tool: str, arguments: object) -> str:
        if tool not in LOOKUPS:
            return f"There is no such tool. There are: {', '.join(LOOKUPS)}."
        try:
            lookup = LOOKUPS[tool].model_validate(arguments)
        except ValidationError as error:
            return f"Bad arguments: {error.errors()[0]['loc']} {error.errors()[0]['msg']}"
        result = await lookup.run(self._inputs.source, self._inputs.surveyor)
        if len(result) > self._max_characters:
            kept = result[: self._max_characters]
            result = (kept.rpartition("\n")[0] or kept) + "\n[cut; ask for less]"
        self.lookups.append(Lookup(tool=tool, arguments=lookup.model_dump_json(), result=_hash(result)))
        return result


def _hash(result: str) -> str:
    return digest(LINE_NUMBERS.sub(" ", result))


def _describe(name: str, lookup: type[Arguments]) -> Tool:
    fields = lookup.model_fields
    properties = {key: {"type": JSON_TYPES.get(field.annotation, "string")} for key, field in fields.items()}
    required = [key for key, field in fields.items() if field.is_required()]
    return Tool(name, lookup.__doc__ or "", {"type": "object", "properties": properties, "required": required})
