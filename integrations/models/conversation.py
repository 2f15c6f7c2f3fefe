"""A request to a model and its reply, in terms that no provider owns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, Protocol

from pydantic import BaseModel

from review.errors import TercetError
from review.usage import Usage
from review.value import Text, Value

Effort = Literal["low", "medium", "high"]
BYTES_PER_TOKEN = 3


class ToolCall(Value):
    id: str
    name: str
    arguments: dict[str, Any]


class Reply(Value):
    stop: Literal["answered", "wants_tools", "ran_out", "refused", "broken"]
    text: Text = ""
    refusal: Text = ""
    """Why the model refused, if the provider says."""
    interrupted: bool = False
    """The stream stopped before the provider had ended the answer. Its usage is an estimate."""
    tool_calls: tuple[ToolCall, ...] = ()
    usage: Usage = Usage()
    """Tokens only. The caller knows the price."""
    native: tuple[dict[str, Any], ...] = ()
    """The provider's own blocks, thinking included, to be sent back unchanged. Never cached."""


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Mapping[str, Any]
    """A JSON Schema."""


@dataclass(frozen=True)
class Turn:
    """A reply, and what we said to it: one result per tool call, then perhaps some words."""

    reply: Reply
    results: tuple[str, ...] = ()
    text: str = ""


@dataclass(frozen=True)
class Request:
    model: str
    system: str
    form: type[BaseModel]
    """The shape of the answer."""
    task: str
    shared: str = ""
    """Text that several requests have in common. The cache breakpoint follows it and the window."""
    window: str = ""
    """Past reviews. It changes all the time, so it is no part of the answer's cache key."""
    tools: tuple[Tool, ...] = ()
    turns: tuple[Turn, ...] = ()
    effort: Effort = "medium"
    must_answer: bool = False
    """The tools may not be called. With Claude, such a request shares no cached messages with one that may."""


@cache
def schema_of(form: type[BaseModel]) -> dict[str, Any]:
    """A form's JSON Schema, without titles and defaults.

    They would be paid for on every request and tell the model nothing.
    """
    schema = form.model_json_schema()
    for part in (schema, *schema.get("$defs", {}).values()):
        part["required"] = list(part["properties"])
        for node in (part, *part["properties"].values()):
            node.pop("title", None)
            node.pop("default", None)
    return schema


def estimate_tokens(size: int) -> int:
    """The tokens in so many bytes, for when the provider does not count them."""
    return size // BYTES_PER_TOKEN + 1


class RequestRejected(TercetError):
    """The provider will never take this request. The fault may lie in its text, or in a setting."""

    def __init__(self, message: str, *, too_long: bool = False) -> None:
        super().__init__(message)
        self.too_long = too_long
        """The provider blames the length of the text."""


Started = Callable[[Usage], None]
Wrote = Callable[[int], None]


def ignore_output(output_tokens: int) -> None:
    pass


class Provider(Protocol):
    async def complete(
        self, request: Request, max_tokens: int, started: Started, wrote: Wrote = ignore_output
    ) -> Reply:
        """Send the request, and never again after an outage. Raises `Outage`, `AccessDenied` or `RequestRejected`.

        Calls `started` with the input's usage at the first streamed event. From then on the input
        is billed whatever happens, and other requests can read the shared prefix from the cache.
        Calls `wrote` with an estimate of the output tokens so far, as they arrive.
        """

    async def close(self) -> None: ...
