"""An answer as the events of a stream."""

import json
import uuid

from tests.fakes.model.billing import tokens, uncached
from tests.fakes.model.rules import signature
from tests.fakes.model.script import Silence, Stop, Tools

THINKING = "Let me read the change."
PIECE_CHARACTERS = 64
ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    529: "overloaded_error",
}


def failure(error):
    kind = ERROR_TYPES.get(error.status, "api_error")
    details = {"details": {"error_code": error.code}} if error.code else {}
    return {"type": "error", "error": {"type": kind, "message": error.message or kind.replace("_", " "), **details}}


def opening(call):
    usage = {
        "input_tokens": uncached(call.usage),
        "cache_read_input_tokens": call.usage.cache_read_tokens,
        "cache_creation_input_tokens": call.usage.cache_write_tokens,
        "output_tokens": 1,
    }
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant", "model": call.model}
    return [{"type": "message_start", "message": message | {"content": [], "stop_reason": None, "usage": usage}}]


def answering(answer, max_tokens, thinking_tokens=0):
    """The events after the opening, and their output tokens. Thinking counts against `max_tokens`."""
    reason, content = _content(answer, "Hmm." * thinking_tokens or THINKING)
    room, events = max_tokens * 4, []
    for index, (block, kind, field, whole) in enumerate(content):
        text = whole[:room]
        room -= len(text)
        size = max(PIECE_CHARACTERS, thinking_tokens if field == "thinking" else 0)
        pieces = [text[at : at + size] for at in range(0, len(text), size)]
        deltas = [{"type": kind, field: piece} for piece in pieces]
        if field == "thinking" and text == whole:
            deltas.append({"type": "signature_delta", "signature": signature(text)})
        if text:
            events.append({"type": "content_block_start", "index": index, "content_block": block})
            events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
            events.append({"type": "content_block_stop", "index": index})
        if text != whole:
            reason = "max_tokens"
            break
    used = max_tokens if reason == "max_tokens" else tokens(max_tokens * 4 - room)
    if reason:
        delta = {"stop_reason": reason, "stop_details": getattr(answer, "details", None)}
        events.append({"type": "message_delta", "delta": delta, "usage": {"output_tokens": used}})
        events.append({"type": "message_stop"})
    return events, used


def _content(answer, thought):
    thinking = ({"type": "thinking", "thinking": "", "signature": ""}, "thinking_delta", "thinking", thought)
    if isinstance(answer, Tools):
        return "tool_use", [thinking, *(_tool_use(*call) for call in answer.calls)]
    if isinstance(answer, Silence):
        answer = Stop(None, answer.text)
    if not isinstance(answer, Stop):
        answer = Stop("end_turn", answer if isinstance(answer, str) else json.dumps(answer))
    return answer.reason, [thinking, ({"type": "text", "text": ""}, "text_delta", "text", answer.text)]


def _tool_use(name, arguments):
    block = {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex[:24]}", "name": name, "input": {}}
    return block, "input_json_delta", "partial_json", arguments if isinstance(arguments, str) else json.dumps(arguments)
