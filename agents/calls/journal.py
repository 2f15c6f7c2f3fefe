"""Requests and replies as they are sized, cached and kept for the record."""

import json
from contextlib import suppress
from typing import Any, Protocol

from checks.secrets import mask
from integrations.models.answers import Unreadable, read_object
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
    return "\n".join(filter(None, [reply.text, *calls, reply.refusal and f"[refused: {reply.refusal}]"]))


def answer_key(request: Request) -> str:
    """The cache key of an answer: a hash of all that shapes it, less the window of past reviews."""
    turns = [part for turn in request.turns for part in (show_reply(turn.reply), *turn.results, turn.text)]
    return digest(prefix_key(request, window=False), request.task, *turns, length=40)


def prefix_key(request: Request, *, window: bool = True) -> str:
    form = json.dumps(schema_of(request.form))
    setup = request.model, request.effort, form, repr(request.tools), request.system
    return digest(*setup, request.shared, request.window if window else "", length=40)


def masked(reply: Reply, request: Request) -> Reply:
    """Returns the reply with secrets masked, and an answer without the reasoning or prose around it.

    The model saw no secret, but nothing that looks like one is stored on its word.
    """
    text = None
    if reply.stop == "answered":
        with suppress(Unreadable, RecursionError):
            text = json.dumps(_mask_strings(read_object(reply.text, request.form.model_fields)), ensure_ascii=False)
    return reply.but(text=text or mask(reply.text), refusal=mask(reply.refusal))


def _mask_strings(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _mask_strings(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_mask_strings(item) for item in value]
    return mask(value) if isinstance(value, str) else value
