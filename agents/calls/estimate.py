"""What a reading or a turn is likely to cost, known before any of it is sent."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from agents.calls.prefix import count_input, most_tokens
from integrations.models.conversation import Request
from integrations.models.prices import Model, Price
from review.prompt.batches import Batch
from review.usage import Usage

CHARACTERS_PER_TOKEN = 3.5
FRAMING_TOKENS = 2_000
"""What stands around a batch: the instructions, the tools, the schema and the purpose of the change."""
TASK_TOKENS = 150
ANSWER_TOKENS = 3_500
"""One answer, with the thinking before it."""
FINDINGS_TOKENS = 500
"""How much longer an answer is than a request for lookups."""
RESULTS_TOKENS = 2_000
"""What one turn's lookups return."""


def shared_tokens(characters: int) -> int:
    """The size of the prompt that all readers of a batch have in common."""
    return int(characters / CHARACTERS_PER_TOKEN) + FRAMING_TOKENS


def reading_cost(model: Model, characters: int, readers: int, *, cached: bool = False) -> float:
    """The likely dollars for `readers` specialists to read one batch of this size and answer, with no lookups.

    Unless `cached`, it counts on no prompt cache, since a provider may have none.
    """
    shared = shared_tokens(characters)
    usage = Usage(input_tokens=(shared + TASK_TOKENS) * readers, output_tokens=ANSWER_TOKENS * readers)
    if cached and readers:
        usage = usage.but(cache_write_tokens=shared, cache_read_tokens=shared * (readers - 1))
    return model.price.cost(usage)


def batches_cost(model: Model, batches: Iterable[Batch], wanted: Sequence[set[str]]) -> float:
    """The likely dollars for reading all batches. `wanted` holds, for each specialist, the paths that it is to read."""
    return sum(
        reading_cost(model, len(batch.text), sum(not paths.isdisjoint(batch.paths) for paths in wanted))
        for batch in batches
    )


class PromptCache:
    """What the bills of one review have shown of the provider's prompt cache. Until they show one, there is none."""

    def __init__(self) -> None:
        self._seen = self._hit = self._missed = False

    def observe(self, usage: Usage, *, expected: int) -> None:
        """Notes whether a bill shows a cache hit.

        `expected` is about how many of the tokens an earlier request has sent already.
        """
        if expected:
            hit = usage.cache_read_tokens >= expected / 2
            self._hit |= hit
            self._missed |= self._seen and not hit
        self._seen |= bool(usage.cache_read_tokens or usage.cache_write_tokens)

    @property
    def is_proven(self) -> bool:
        """Whether the cache has been read and has never missed. Only then is an answer's price based on it."""
        return self._hit and not self._missed

    def usage(self, tokens: int, *, sent_before: bool) -> Usage:
        """How tokens that are marked for the cache are likely to be billed."""
        if not self._seen:
            return Usage(input_tokens=tokens)
        if sent_before and not self._missed:
            return Usage(input_tokens=tokens, cache_read_tokens=tokens)
        return Usage(input_tokens=tokens, cache_write_tokens=tokens)


@dataclass(frozen=True)
class Forecast:
    """The likely size of a conversation's next turn."""

    price: Price
    prefix: int
    """The same for the requests that share their opening."""
    prefix_tokens: int
    input_tokens: int
    max_input_tokens: int
    last: Usage
    """What the turn before it was billed for. Nothing, if there was none or it was replayed."""

    @classmethod
    def of(cls, request: Request, price: Price) -> "Forecast":
        opening = (request.system, request.shared, request.window)
        tokens = count_input(request, _likely_tokens)
        shared = min(sum(map(_likely_tokens, opening)), tokens) if request.shared else 0
        last = request.turns[-1].reply.usage if request.turns else Usage()
        return cls(price, hash(opening), shared, tokens, count_input(request, most_tokens), last)

    def input_usd(self, cache: PromptCache, *, follows: bool) -> float:
        """The likely price of the input, with only the prefix cached.

        It `follows` if another request will have sent that.
        """
        own = Usage(input_tokens=self.input_tokens - self.prefix_tokens)
        return self.price.cost(cache.usage(self.prefix_tokens, sent_before=follows) + own)

    def unlikely_usd(self, cache: PromptCache) -> float:
        """How much more than its likely price the input may cost. The budget must have that free too."""
        return self.price.worst(self.max_input_tokens, 0) - self.input_usd(cache, follows=False)

    def answer_usd(self, cache: PromptCache, *, follows: bool) -> float:
        """The likely price of a turn that forbids lookups, and so voids the provider's cache of the conversation."""
        output = max(ANSWER_TOKENS, self.last.output_tokens + FINDINGS_TOKENS)
        return self.input_usd(cache, follows=follows and cache.is_proven) + self.price.cost(Usage(output_tokens=output))

    def lookups_usd(self, cache: PromptCache, *, follows: bool) -> float:
        """The likely price of a turn that ends in lookups, and of what they add to the answer's input."""
        output = self.last.output_tokens or ANSWER_TOKENS
        cached = self.last.cache_read_tokens + self.last.cache_write_tokens or self.prefix_tokens * follows
        sent = cache.usage(cached, sent_before=True) + cache.usage(self.input_tokens - cached, sent_before=False)
        return self.price.cost(sent + Usage(input_tokens=output + RESULTS_TOKENS, output_tokens=output))


def _likely_tokens(text: str) -> int:
    return int(len(text.encode()) / CHARACTERS_PER_TOKEN)
