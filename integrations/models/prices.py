"""What a model costs and how much it can read, known without a network."""

import math
import re
from dataclasses import dataclass
from datetime import UTC, datetime

from review.errors import BadInput
from review.usage import Usage

MILLION = 1_000_000
USUAL_REQUEST_TOKENS = 100_000
UNKNOWN_CONTEXT_TOKENS = 128_000
PRICE_FORMAT = "INPUT,OUTPUT or INPUT,OUTPUT,CACHE_READ,CACHE_WRITE in USD per million tokens, such as 2,10"


@dataclass(frozen=True)
class Price:
    """USD per million tokens."""

    input: float
    output: float
    cache_read: float
    cache_write: float

    def cost(self, usage: Usage) -> float:
        uncached = usage.input_tokens - usage.cache_read_tokens - usage.cache_write_tokens
        return (
            uncached * self.input
            + usage.cache_read_tokens * self.cache_read
            + usage.cache_write_tokens * self.cache_write
            + usage.output_tokens * self.output
        ) / MILLION

    def worst(self, input_tokens: int, output_tokens: int) -> float:
        """The most that a request of this size can cost, whatever the cache does."""
        highest_rate = max(self.input, self.cache_read, self.cache_write)
        return (input_tokens * highest_rate + output_tokens * self.output) / MILLION


@dataclass(frozen=True)
class Model:
    name: str
    price: Price
    context_tokens: int


def describe(
    name: str, *, price: str | None = None, context_tokens: int | None = None, setting: str = "TERCET_MODEL_PRICE"
) -> Model:
    """The model as listed, with whatever the operator has set in place of the listed values."""
    stated = _parse(price, setting) if price else None
    if stated and context_tokens:
        return Model(name, stated, context_tokens)
    # Bedrock puts the maker, and perhaps a geography, before the name.
    listed = _listed(name, context_tokens) or _listed(re.sub(r"^([\w-]+\.)?anthropic\.", "", name), context_tokens)
    if listed:
        return Model(name, stated or listed.price, listed.context_tokens)
    if stated:
        return Model(name, stated, UNKNOWN_CONTEXT_TOKENS)
    raise BadInput(
        f"No price is known for the model {name!r}, so no budget can be kept. "
        f"Check the name, or set {setting} to {PRICE_FORMAT} (0,0 for a free model)."
    )


def _parse(text: str, setting: str) -> Price:
    try:
        rates = [float(part) for part in text.split(",")]
    except ValueError:
        rates = []
    if len(rates) not in (2, 4) or not all(0 <= rate < math.inf for rate in rates):
        raise BadInput(f"{setting} is {text!r}, which is not a price. Write {PRICE_FORMAT}.")
    if len(rates) == 2:
        # Discounts for reads differ by model, so none is assumed. A write costs a quarter more.
        rates += [rates[0], rates[0] * 1.25]
    return Price(*rates)


def _listed(name: str, context_tokens: int | None) -> Model | None:
    from genai_prices.data_snapshot import get_snapshot
    from genai_prices.types import TieredPrices

    try:
        _, model = get_snapshot().find_provider_model(name, None, None, None)
    except LookupError:
        return None
    prices = model.get_prices(datetime.now(UTC))
    size = context_tokens or USUAL_REQUEST_TOKENS
    # The context ends where a dearer tier begins, so that one price holds for every request.
    limits = [context_tokens or model.context_window or UNKNOWN_CONTEXT_TOKENS]
    rates: list[float | None] = []
    for rate in (prices.input_mtok, prices.output_mtok, prices.cache_read_mtok, prices.cache_write_mtok):
        if isinstance(rate, TieredPrices):
            limits += [tier.start for tier in rate.tiers if tier.start >= size]
            rate = max([rate.base, *(tier.price for tier in rate.tiers if tier.start < size)])
        rates.append(None if rate is None else float(rate))
    plain, output, read, write = rates
    if plain is None or output is None:
        return None
    return Model(name, Price(plain, output, plain if read is None else read, write or plain), min(limits))
