"""Serves a model's lookups within bounds, and keeps a record of them."""

import json
import re
from collections.abc import Sequence

from pydantic import ValidationError

from agents.inputs import ReviewInputs
from agents.lookups import LOOKUPS, Arguments
from integrations.models.conversation import Tool, ToolCall
from review.finding import Lookup
from review.value import digest

MAX_CALLS = 10
MAX_CHARACTERS = 11_000
LINE_NUMBERS = re.compile(
    r"^\d+[ +]|:\d+ |, lines \d+ to \d+:$|^\[the file has \d+ lines\]$|^\[it goes on from line \d+\]$", re.MULTILINE
)
JSON_TYPES: dict[object, str] = {int: "integer", bool: "boolean"}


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
        result = await lookup.run(self._inputs)
        if len(result) > self._max_characters:
            kept = result[: self._max_characters]
            result = (kept.rpartition("\n")[0] or kept) + "\n[cut; ask for less]"
        self.lookups.append(Lookup(tool=tool, arguments=lookup.model_dump_json(), result=_hash(result)))
        return result


def _hash(result: str) -> str:
    return digest(LINE_NUMBERS.sub(lambda found: "+" if found[0].endswith("+") else " ", result))


def _describe(name: str, lookup: type[Arguments]) -> Tool:
    fields = lookup.model_fields
    properties = {key: {"type": JSON_TYPES.get(field.annotation, "string")} for key, field in fields.items()}
    required = [key for key, field in fields.items() if field.is_required()]
    return Tool(name, lookup.__doc__ or "", {"type": "object", "properties": properties, "required": required})
