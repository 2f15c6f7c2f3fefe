"""The Messages API's wire format: a request as messages, and streamed events as a reply."""

from collections import defaultdict
from itertools import zip_longest
from typing import Any, Literal

from integrations.models.answers import Unreadable, read_object
from integrations.models.conversation import Reply, Request, ToolCall, Turn, estimate_tokens
from review.usage import Usage
from review.value import storable

Json = dict[str, Any]

STOPS: dict[str | None, Literal["answered", "wants_tools", "ran_out", "refused"]] = {
    "end_turn": "answered",
    "tool_use": "wants_tools",
    "max_tokens": "ran_out",
    "model_context_window_exceeded": "ran_out",
    "refusal": "refused",
}
DELTA_FIELDS = {
    "text_delta": "text",
    "thinking_delta": "thinking",
    "signature_delta": "signature",
    "input_json_delta": "partial_json",
}


def instructions(request: Request) -> list[Json]:
    """The system prompt's blocks.

    They are cached with a change anyway, and a breakpoint of their own lets the next change read them.
    """
    blocks = _texts(request.system)
    return [block | {"cache_control": {"type": "ephemeral"}} for block in blocks] if request.shared else blocks


def history(request: Request) -> list[Json]:
    """The conversation as messages.

    Each turn only appends, which keeps both the cache and the thinking blocks' signatures valid.
    """
    prefix = _texts(request.shared, request.window)
    if prefix:
        prefix[-1]["cache_control"] = {"type": "ephemeral"}
    messages: list[Json] = [{"role": "user", "content": prefix + _texts(request.task)}]
    for turn in request.turns:
        assistant = _assistant_blocks(turn.reply)
        messages += [
            {"role": "assistant", "content": assistant},
            {"role": "user", "content": _user_blocks(turn, assistant)},
        ]
    if request.tools and request.turns and not request.must_answer:
        messages[-1]["content"][-1]["cache_control"] = {"type": "ephemeral"}
    return messages


def _texts(*texts: str) -> list[Json]:
    """Text blocks, without the blank ones that the API refuses."""
    return [{"type": "text", "text": storable(text)} for text in texts if text.strip()]


def _assistant_blocks(reply: Reply) -> list[Json]:
    calls = [
        {"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments} for call in reply.tool_calls
    ]
    blocks = list(reply.native) or _texts(reply.text) + calls
    # A message may be neither empty nor end in thinking.
    if not blocks or blocks[-1]["type"] in ("thinking", "redacted_thinking"):
        blocks += _texts("(no answer)")
    return blocks


def _user_blocks(turn: Turn, assistant: list[Json]) -> list[Json]:
    ids = [block["id"] for block in assistant if block["type"] == "tool_use"]
    results = [
        {"type": "tool_result", "tool_use_id": call, "content": storable(result) if result.strip() else "(empty)"}
        for call, result in zip_longest(ids, turn.results[: len(ids)], fillvalue="(not run)")
    ]
    return results + _texts(turn.text) or _texts("Continue.")


class Events:
    """Gathers the events of one stream."""

    def __init__(self) -> None:
        self.began = False
        self._stop: str | None = None
        self._details: Json = {}
        self._written_bytes = 0
        self._tokens: dict[str, int] = defaultdict(int)
        self._open: dict[int, tuple[Json, dict[str, list[str]]]] = {}
        self._blocks: list[Json] = []

    def add(self, event: Json) -> None:
        match event:
            case {"type": "content_block_delta", "index": index, "delta": delta}:
                if field := DELTA_FIELDS.get(delta["type"]):
                    self._open[index][1][field].append(delta[field])
                    if field != "signature":
                        self._written_bytes += len(storable(delta[field]).encode())
            case {"type": "content_block_start", "index": index, "content_block": block}:
                self._open[index] = block, defaultdict(list)
            case {"type": "content_block_stop", "index": index}:
                if block := _finished_block(*self._open.pop(index)):
                    self._blocks.append(block)
            case {"type": "message_start", "message": {"usage": usage}}:
                self.began = True
                self._count(usage)
            case {"type": "message_delta", "delta": delta, "usage": usage}:
                self._stop = delta.get("stop_reason")
                self._details = delta.get("stop_details") or {}
                self._count(usage)

    def _count(self, usage: Json) -> None:
        """Updates the token counts. They are running totals, and a later event may leave some out."""
        self._tokens.update({name: count for name, count in usage.items() if isinstance(count, int)})

    @property
    def output_tokens(self) -> int:
        """As the provider counts them, which it does only at the end. Until then, an estimate from what arrived."""
        return self._tokens["output_tokens"] if self._stop else estimate_tokens(self._written_bytes)

    def usage(self) -> Usage:
        read, written = self._tokens["cache_read_input_tokens"], self._tokens["cache_creation_input_tokens"]
        return Usage(
            requests=1,
            input_tokens=self._tokens["input_tokens"] + read + written,
            cache_read_tokens=read,
            cache_write_tokens=written,
            output_tokens=self.output_tokens,
        )

    def reply(self) -> Reply:
        calls = tuple(
            ToolCall(id=block["id"], name=block["name"], arguments=block["input"])
            for block in self._blocks
            if block["type"] == "tool_use"
        )
        return Reply(
            stop="broken" if self._stop == "tool_use" and not calls else STOPS.get(self._stop, "broken"),
            text="".join(block["text"] for block in self._blocks if block["type"] == "text"),
            refusal=": ".join(filter(None, map(self._details.get, ("category", "explanation")))),
            interrupted=self._stop is None,
            tool_calls=calls,
            usage=self.usage(),
            native=tuple(self._blocks),
        )


def _finished_block(start: Json, pieces: dict[str, list[str]]) -> Json | None:
    """The finished block, or None for one that the API would not take back: blank, or cut short."""
    block = start | {field: (start.get(field) or "") + "".join(parts) for field, parts in pieces.items()}
    if arguments := block.pop("partial_json", ""):
        try:
            block["input"] = read_object(arguments)
        except Unreadable:
            return None
    match block["type"]:
        case "text" if not block["text"].strip():
            return None
        case "thinking" if not block.get("signature"):
            return None
    return block
