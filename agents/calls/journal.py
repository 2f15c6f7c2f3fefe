"""Requests and replies as they are sized, cached and kept for the record."""

import json
from typing import Any, Protocol

from checks.secrets import mask
from integrations.models.conversation import Reply, Request, schema_of
from review.usage import Call
from review.value import Text, Value, digest


class Transcript(Value):
    call: Call
    prompt: Text
    answer: Text


class Journal(Protocol):
    """Where one review's calls are recorded, and where valid replies are cached for all reviews."""

    async def cached(self, key: str) -> Reply | None: ...

    async def ensure_owned(self) -> None:
        """Raises `Superseded` if the review has passed to another worker."""

    async def reserve(self, if_lost: Call, minimum: float, maximum: float) -> float:
        """Hold money under the caps that reviews share, until the call is recorded. Returns how much."""

    async def record(self, transcript: Transcript, cache: tuple[str, Reply] | None) -> None: ...


def show_request(request: Request) -> str:
    parts = [request.system, request.shared, request.window, request.task]
    for turn in request.turns:
        parts += [f"[model]\n{show_reply(turn.reply)}", *(f"[result]\n{result}" for result in turn.results), turn.text]
    return "\n\n".join(filter(None, parts))


def show_reply(reply: Reply) -> str:
    calls = [f"[{call.name} {json.dumps(call.arguments, sort_keys=True)}]" for call in reply.tool_calls]
    return "\n".join(filter(None, [reply.text, *calls]))


def answer_key(request: Request) -> str:
    """The cache key of an answer: a hash of all that shapes it, less the window of past reviews."""
    turns = [part for turn in request.turns for part in (show_reply(turn.reply), *turn.results, turn.text)]
    return digest(prefix_key(request, window=False), request.task, *turns, length=40)


def prefix_key(request: Request, *, window: bool = True) -> str:
    form = json.dumps(schema_of(request.form))
    setup = request.model, request.effort, form, repr(request.tools), request.system
    return digest(*setup, request.shared, request.window if window else "", length=40)


def masked(reply: Reply) -> Reply:
    """Returns the reply with secrets masked.

    The model saw no secret, but nothing that looks like one is stored on its word.
    """
    try:
        answer = json.loads(reply.text)
    except (ValueError, RecursionError):
        return reply.but(text=mask(reply.text))
    clean = _mask_strings(answer)
    return reply if clean == answer else reply.but(text=json.dumps(clean))


def _mask_strings(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _mask_strings(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_mask_strings(item) for item in value]
    return mask(value) if isinstance(value, str) else value
