"""Serves a model's lookups, each with a bounded result."""

from collections.abc import Sequence

from pydantic import ValidationError

from agents.code import Code
from agents.lookups import LOOKUPS, Lookup
from integrations.models.conversation import Tool, ToolCall

MOST_CALLS = 6
MOST_CHARACTERS = 11_000
JSON_TYPES: dict[object, str] = {int: "integer", bool: "boolean"}


class Toolbox:
    def __init__(self, code: Code, most_characters: int = MOST_CHARACTERS) -> None:
        self._code = code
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
        result = await lookup.run(self._code.source, self._code.surveyor)
        if len(result) <= self._most:
            return result
        kept = result[: self._most]
        return (kept.rpartition("\n")[0] or kept) + "\n[cut; ask for less]"


def _describe(name: str, lookup: type[Lookup]) -> Tool:
    fields = lookup.model_fields
    properties = {key: {"type": JSON_TYPES.get(field.annotation, "string")} for key, field in fields.items()}
    required = [key for key, field in fields.items() if field.is_required()]
    return Tool(name, lookup.__doc__ or "", {"type": "object", "properties": properties, "required": required})
