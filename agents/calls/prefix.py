"""Orders requests to share the provider's prompt cache.

Parallel requests do not share a cache write, so one goes ahead and the rest follow once it streams.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from agents.calls.journal import show_request
from integrations.models.conversation import Request
from review.usage import Usage

OVERHEAD_TOKENS = 1_200
"""Tools, schema and the provider's own framing."""
BLOCK_TOKENS = 100
"""The framing of one message, or of one lookup and its result."""


class Prefix:
    """The text that some requests open with."""

    def __init__(self) -> None:
        self.lead = asyncio.Lock()
        self.tokens: int | None = None
        """The size of the first request, as the provider counted it."""

    @asynccontextmanager
    async def enqueue(self, request: Request) -> AsyncIterator["QueuedRequest"]:
        await self.lead.acquire()
        queued = QueuedRequest(self, request)
        try:
            if self.tokens is not None:
                queued.let_others_follow()
            yield queued
        finally:
            queued.let_others_follow()


class QueuedRequest:
    """One request's place among those that share its prefix."""

    def __init__(self, prefix: Prefix, request: Request) -> None:
        self._prefix, self._ahead = prefix, True
        self._input: Usage | None = None
        self._output_tokens = 0
        self.follows = prefix.tokens is not None
        """Another request has sent the prefix."""
        self.tokens = count_input(request, most_tokens)
        """The most input that it can be billed for."""
        if prefix.tokens is not None and not request.turns:
            self.tokens = min(self.tokens, prefix.tokens + most_tokens(request.task))

    @property
    def billed(self) -> Usage | None:
        """The input and the output that has arrived, once the stream has started."""
        return self._input.but(output_tokens=self._output_tokens) if self._input else None

    def wrote(self, output_tokens: int) -> None:
        self._output_tokens = output_tokens

    def started(self, usage: Usage) -> None:
        self._input = usage
        if self._prefix.tokens is None:
            # Some servers count only at the end.
            self._prefix.tokens = usage.input_tokens or self.tokens
        self.let_others_follow()

    def let_others_follow(self) -> None:
        if self._ahead:
            self._ahead = False
            self._prefix.lead.release()


def count_input(request: Request, count: Callable[[str], int]) -> int:
    """A request's input tokens: as the provider counted them for the turn before, and by `count` for the rest.

    Thinking is sent back too, and only the provider's count tells of it.
    """
    if request.turns and (last := request.turns[-1]).reply.usage.input_tokens:
        known = last.reply.usage.input_tokens + last.reply.usage.output_tokens
        return known + sum(count(text) + BLOCK_TOKENS for text in ("", *last.results, last.text))
    unseen = sum(turn.reply.usage.output_tokens + BLOCK_TOKENS * len(turn.results) for turn in request.turns)
    return count(show_request(request)) + unseen + OVERHEAD_TOKENS


def most_tokens(text: str) -> int:
    """An upper bound on the text's tokens, without a tokeniser: code takes three bytes or more to the token."""
    return len(text.encode()) // 2
