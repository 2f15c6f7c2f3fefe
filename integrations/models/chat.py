"""The Chat Completions wire format: a request as messages, and streamed chunks as a reply."""

import json
from collections import defaultdict
from itertools import zip_longest
from secrets import token_hex
from typing import Any, Literal, NamedTuple

from integrations.models.answers import Unreadable, read_object
from integrations.models.conversation import Reply, Request, ToolCall, Turn, estimate_tokens, schema_of
from integrations.models.messages import Json
from review.usage import Usage
from review.value import storable

STOPS: dict[str | None, Literal["answered", "ran_out", "refused"]] = {
    "stop": "answered",
    "length": "ran_out",
    "content_filter": "refused",
}


class Dialect(NamedTuple):
    """What a server takes for one model."""

    limit_field: Literal["max_tokens", "max_completion_tokens"]
    tools: bool = True


def body(request: Request, max_tokens: int, dialect: Dialect) -> Json:
    with_tools = dialect.tools and bool(request.tools)
    schema = _strict_schema(schema_of(request.form))
    # Self-hosted servers turn the schema into a grammar, and never show it to the model.
    form = f"Answer with JSON in this schema: {json.dumps(schema, separators=(',', ':'))}"
    no_tools = "No lookups are available. Judge by what you are shown." if request.tools and not with_tools else ""
    messages = [_message("system", request.system, no_tools, form)]
    messages.append(_message("user", request.shared, request.window, request.task))
    for turn in request.turns:
        messages += _with_calls(turn) if with_tools and turn.reply.tool_calls else _as_plain_messages(turn)
    sent: Json = {
        "model": request.model,
        "messages": messages,
        dialect.limit_field: max_tokens,
        "response_format": {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": schema}},
        "stream_options": {"include_usage": True},
    }
    if with_tools:
        functions = [
            {"name": tool.name, "description": tool.description, "parameters": dict(tool.parameters)}
            for tool in request.tools
        ]
        sent["tools"] = [{"type": "function", "function": function} for function in functions]
        if request.must_answer:
            sent["tool_choice"] = "none"
    return sent


def _strict_schema(schema: Json) -> Json:
    parts = {name: _strict_schema(part) for name, part in schema.get("$defs", {}).items()}
    return schema | {"additionalProperties": False} | ({"$defs": parts} if parts else {})


def _message(role: str, *texts: str) -> Json:
    """A message that is never empty, since some chat templates refuse that."""
    return {"role": role, "content": storable("\n\n".join(text for text in texts if text.strip())) or "(nothing)"}


def _with_calls(turn: Turn) -> list[Json]:
    calls = turn.reply.tool_calls
    asked = [
        {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": json.dumps(call.arguments)}}
        for call in calls
    ]
    results = zip_longest((call.id for call in calls), turn.results[: len(calls)], fillvalue="(not run)")
    return [
        {"role": "assistant", "content": turn.reply.text, "tool_calls": asked},
        *(_message("tool", result) | {"tool_call_id": call} for call, result in results),
        *([_message("user", turn.text)] if turn.text else []),
    ]


def _as_plain_messages(turn: Turn) -> list[Json]:
    """A turn as plain messages, without tool calls.

    An answer that ran out is not sent back: it can fill a quarter of the context, and then no repair would fit.
    """
    said = "" if turn.reply.stop == "ran_out" else turn.reply.text
    calls = [f"{call.name}({json.dumps(call.arguments)})" for call in turn.reply.tool_calls]
    return [_message("assistant", said, *calls), _message("user", *turn.results, turn.text)]


class Chunks:
    """Gathers the chunks of one stream. What the server does not count is estimated from its length."""

    def __init__(self, sent: Json) -> None:
        self.began = False
        self._sent_bytes = len(json.dumps([sent["messages"], sent.get("tools")], ensure_ascii=False).encode())
        self._written_bytes = 0
        self._finish: str | None = None
        self._counted: Json = {}
        self._texts: dict[str, str] = defaultdict(str)
        self._calls: dict[int, dict[str, str]] = defaultdict(lambda: defaultdict(str))

    def add(self, chunk: Json) -> None:
        self._counted = chunk.get("usage") or self._counted
        for choice in chunk.get("choices") or ():
            self.began = True
            self._finish = choice.get("finish_reason") or self._finish
            delta = choice.get("delta") or {}
            for name in ("content", "refusal", "reasoning", "reasoning_content"):
                self._texts[name] += self._counting(delta.get(name) or "")
            for piece in delta.get("tool_calls") or ():
                call, function = self._calls[piece.get("index", len(self._calls))], piece.get("function") or {}
                call["id"] = piece.get("id") or call["id"]
                call["name"] = function.get("name") or call["name"]
                arguments = function.get("arguments") or ""
                # Some servers send the object itself, not its text.
                call["arguments"] += self._counting(arguments if isinstance(arguments, str) else json.dumps(arguments))

    def _counting(self, piece: str) -> str:
        self._written_bytes += len(piece.encode(errors="replace"))
        return piece

    @property
    def output_tokens(self) -> int:
        return _count(self._counted.get("completion_tokens")) or estimate_tokens(self._written_bytes)

    def usage(self) -> Usage:
        read = _count(self._counted.get("prompt_tokens")) or estimate_tokens(self._sent_bytes)
        cached = _count((self._counted.get("prompt_tokens_details") or {}).get("cached_tokens"))
        return Usage(
            requests=1, input_tokens=read, cache_read_tokens=min(cached, read), output_tokens=self.output_tokens
        )

    def reply(self) -> Reply:
        reply = Reply(stop=STOPS.get(self._finish, "broken"), text=self._texts["content"], usage=self.usage())
        if self._texts["refusal"]:
            return reply.but(stop="refused", refusal=self._texts["refusal"])
        if self._finish == "content_filter":
            return reply.but(refusal="the server's content filter")
        # Ollama ends a call for tools with `stop`.
        if self._calls and self._finish in ("tool_calls", "stop"):
            calls = tuple(filter(None, map(_tool_call, self._calls.values())))
            return reply.but(stop="wants_tools" if calls else "broken", tool_calls=calls)
        return reply.but(interrupted=self._finish is None)


def _tool_call(call: dict[str, str]) -> ToolCall | None:
    try:
        arguments = read_object(call["arguments"] or "{}")
    except Unreadable:
        return None
    return ToolCall(id=call["id"] or f"call_{token_hex(8)}", name=call["name"], arguments=arguments)


def _count(value: Any) -> int:
    return max(value, 0) if isinstance(value, int) else 0
