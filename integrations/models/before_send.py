"""A last check before a model request leaves, after all that is slow: imports, credentials and connecting."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from httpx2 import Request

_trace: ContextVar[Callable[[str, object], Awaitable[None]] | None] = ContextVar("trace", default=None)


@contextmanager
def check_before_send(check: Callable[[], Awaitable[None]]) -> Iterator[None]:
    """Awaits `check` just before each request's body is sent.

    It stops the request by raising, and nothing is billed.
    """
    errors: list[Exception] = []

    async def trace(event: str, _: object) -> None:
        if event.endswith("send_request_body.started"):
            try:
                await check()
            except Exception as objection:
                errors.append(objection)
                raise

    token = _trace.set(trace)
    try:
        yield
    except Exception:
        if errors:
            # The SDKs would pass it off as a broken connection.
            raise errors[0] from None
        raise
    finally:
        _trace.reset(token)


def hooks() -> dict[str, list[Callable[..., Any]]]:
    """The `event_hooks` of an HTTP client that heeds `check_before_send`."""

    async def attach(request: "Request") -> None:
        if trace := _trace.get():
            request.extensions["trace"] = trace

    return {"request": [attach]}
