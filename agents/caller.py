"""The one way to a model: from the cache if possible, else under the budget, and always on record."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from secrets import token_hex

from agents.budget import Budget, Need
from agents.transcript import Journal, Transcript, masked, most_tokens, prefix_key, show_reply, show_request
from integrations.models.conversation import Provider, Reply, Request
from integrations.models.prices import Model
from review.errors import AccessDenied, Outage
from review.usage import Call, Usage

LEAST_OUTPUT, ENOUGH_OUTPUT, MOST_OUTPUT = 1_000, 6_000, 12_000
OVERHEAD_TOKENS = 1_200
"""Tools, schema and the provider's own framing."""
OUTPUT_TOKENS_PER_SECOND = 100
"""A stream that breaks reports no output, but some has been billed."""
PAUSES = (0.5, 2.0)
LONGEST_PAUSE = 10


@dataclass(frozen=True)
class Purpose:
    """Who is asking, and how urgently."""

    role: str
    round: int
    model: Model
    batch: int | None = None
    """Set for specialists, whose reading must leave money for the verifier."""


Usable = Callable[[Reply], Awaitable[bool]]


@dataclass
class _Prefix:
    """Parallel requests do not share a cache write, so one goes ahead and the rest follow once it streams."""

    first: asyncio.Lock = field(default_factory=asyncio.Lock)
    tokens: int | None = None


class Caller:
    """Makes the calls of one review."""

    def __init__(self, provider: Provider, journal: Journal, budget: Budget, earlier: Sequence[Call] = ()) -> None:
        self.budget = budget
        self.calls = list(earlier)
        self._provider = provider
        self._journal = journal
        self._prefixes: dict[str, _Prefix] = {}
        self._outages: dict[str, Outage] = {}
        self._in_flight: set[asyncio.Future[None]] = set()

    async def replay(self, request: Request, key: str, purpose: Purpose) -> tuple[Reply, Call] | None:
        if reply := await self._journal.cached(key):
            call = _call(purpose, Usage(), time.monotonic()).but(replayed=True)
            await self._record(call, request, reply)
            return reply, call
        return None

    async def send(self, request: Request, key: str, purpose: Purpose, usable: Usable) -> tuple[Reply, Call]:
        """A usable reply is cached under `key`. Raises `OverBudget`, `RequestRejected` or `Outage`."""
        pauses = iter(PAUSES)
        while request.model not in self._outages:
            try:
                return await self._send_once(request, key, purpose, usable)
            except Outage as outage:
                pause = next(pauses, None)
                if pause is None or isinstance(outage, AccessDenied) or (outage.retry_after or 0) > LONGEST_PAUSE:
                    self._outages.setdefault(request.model, outage)
                else:
                    await asyncio.sleep(max(pause * random.uniform(0.5, 1), outage.retry_after or 0))
        # Raising cancels the other branches of the graph, so let the calls that are being paid for land first.
        if self._in_flight:
            await asyncio.wait(self._in_flight)
        raise self._outages[request.model]

    async def _send_once(self, request: Request, key: str, purpose: Purpose, usable: Usable) -> tuple[Reply, Call]:
        prefix = self._prefixes.setdefault(prefix_key(request), _Prefix()) if request.shared else _Prefix()
        await prefix.first.acquire()
        ahead = True

        def let_others_follow(usage: Usage | None = None) -> None:
            nonlocal ahead
            if usage and prefix.tokens is None and not request.turns:
                prefix.tokens = usage.input_tokens
            if ahead:
                ahead = False
                prefix.first.release()

        try:
            tokens = most_tokens(show_request(request)) + OVERHEAD_TOKENS
            if prefix.tokens is not None:
                let_others_follow()
                known = request.system + request.shared + request.window
                tokens = min(tokens, tokens - OVERHEAD_TOKENS - most_tokens(known) + prefix.tokens)
            return await self._pay(request, key, purpose, usable, tokens, let_others_follow)
        finally:
            let_others_follow()

    async def _pay(
        self,
        request: Request,
        key: str,
        purpose: Purpose,
        usable: Usable,
        tokens: int,
        on_start: Callable[[Usage], None],
    ) -> tuple[Reply, Call]:
        price, longest = purpose.model.price, min(MOST_OUTPUT, purpose.model.context_tokens // 4)
        need = Need(*(price.worst(tokens, min(each, longest)) for each in (LEAST_OUTPUT, ENOUGH_OUTPUT, MOST_OUTPUT)))
        async with self.budget.reserve(need, rank=purpose.batch or 0, reading=purpose.batch is not None) as amount:
            if request.model in self._outages:
                raise self._outages[request.model]
            max_tokens = longest if amount >= need.most else int((amount - price.worst(tokens, 0)) / price.worst(0, 1))
            began, billed, reply, cache = time.monotonic(), Usage(), None, None

            def started(usage: Usage) -> None:
                nonlocal billed
                billed = usage
                on_start(usage)

            self._in_flight.add(landed := asyncio.get_running_loop().create_future())
            try:
                reply = masked(await self._provider.complete(request, max_tokens, started))
                cache = (key, reply.but(native=(), usage=Usage())) if await usable(reply) else None
            finally:
                guess = min(max_tokens, int((time.monotonic() - began) * OUTPUT_TOKENS_PER_SECOND))
                usage = reply.usage if reply else billed.but(output_tokens=guess * billed.requests, requests=1)
                call = _call(purpose, usage.but(cost_usd=price.cost(usage)), began)
                self.budget.spent += call.usage.cost_usd
                try:
                    await self._record(call, request, reply, cache)
                finally:
                    self._in_flight.discard(landed)
                    landed.set_result(None)
            return reply, call

    async def _record(
        self, call: Call, request: Request, reply: Reply | None, cache: tuple[str, Reply] | None = None
    ) -> None:
        self.calls.append(call)
        answer = show_reply(reply) if reply else "[no reply]"
        await self._journal.record(Transcript(call=call, prompt=show_request(request), answer=answer), cache)


def _call(purpose: Purpose, usage: Usage, began: float) -> Call:
    seconds = round(time.monotonic() - began, 3)
    return Call(
        id=token_hex(8), role=purpose.role, round=purpose.round, model=purpose.model.name, usage=usage, seconds=seconds
    )
