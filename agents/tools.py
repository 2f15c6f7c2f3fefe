"""What a model may look up. Every tool reads the reviewed commit only, and every result is bounded."""

from collections.abc import Sequence

from pydantic import BaseModel, ValidationError

from integrations.models.conversation import Tool, ToolCall
from review.listing import show_lines
from review.source import Source
from review.value import Text

MOST_CALLS = 6
MOST_LINES = 200
MOST_MATCHES = 30
MOST_CHARACTERS = 9_000


class Lookup(BaseModel):
    """A tool's arguments. Its docstring is the description that the model sees."""

    async def run(self, source: Source) -> str:
        raise NotImplementedError


class ReadFile(Lookup):
    """Read up to 200 lines of a file as it is after the change."""

    path: Text
    start_line: int = 1
    end_line: int = 0

    async def run(self, source: Source) -> str:
        text = await source.read(self.path.removeprefix("./"))
        if text is None:
            return "There is no such text file in this commit."
        first, total = max(self.start_line, 1), text.removesuffix("\n").count("\n") + 1
        last = min(self.end_line if self.end_line >= first else total, first + MOST_LINES - 1)
        return f"{show_lines(text, first, last)}\n[the file has {total} lines]"


class Search(Lookup):
    """Find lines that hold this exact text (no regex), optionally only under a path."""

    text: Text
    path: Text = ""

    async def run(self, source: Source) -> str:
        found = await source.search(self.text, under=self.path.removeprefix("./"), limit=MOST_MATCHES + 1)
        lines = [f"{match.path}:{match.line} {match.text.strip()[:200]}" for match in found[:MOST_MATCHES]]
        if len(found) > MOST_MATCHES:
            lines.append("[there are more; narrow the search]")
        return "\n".join(lines) or "No line holds that text."


LOOKUPS: dict[str, type[Lookup]] = {"read_file": ReadFile, "search": Search}


class Toolbox:
    def __init__(self, source: Source, most_characters: int = MOST_CHARACTERS) -> None:
        self._source = source
        self._most = min(most_characters, MOST_CHARACTERS)
        self.tools = tuple(_describe(name, lookup) for name, lookup in LOOKUPS.items())

    async def run(self, calls: Sequence[ToolCall]) -> tuple[str, ...]:
        results = [await self._run(call) for call in calls[:MOST_CALLS]]
        return (*results, *[f"Not run: at most {MOST_CALLS} lookups at once."] * len(calls[MOST_CALLS:]))

    async def _run(self, call: ToolCall) -> str:
        if call.name not in LOOKUPS:
            return f"There is no such tool. There are: {', '.join(LOOKUPS)}."
        try:
            lookup = LOOKUPS[call.name].model_validate(call.arguments)
        except ValidationError as error:
            return f"Bad arguments: {error.errors()[0]['loc']} {error.errors()[0]['msg']}"
        result = await lookup.run(self._source)
        return result if len(result) <= self._most else f"{result[: self._most]}\n[cut; ask for less]"


def _describe(name: str, lookup: type[Lookup]) -> Tool:
    fields = lookup.model_fields
    properties = {key: {"type": "integer" if field.annotation is int else "string"} for key, field in fields.items()}
    required = [key for key, field in fields.items() if field.is_required()]
    return Tool(name, lookup.__doc__ or "", {"type": "object", "properties": properties, "required": required})
