"""Tokens, the prompt cache and dollars. Shares no prices with the product, so that it can check them."""

import hashlib
import json
from typing import NamedTuple

from review.usage import Usage
from tests.fakes.model.script import blocks, text_of

MIN_CACHED_TOKENS = 512
LOOKBACK_BLOCKS = 20
PRICES = {
    # USD per million tokens: input, output, cache read, cache write.
    "claude-sonnet-5-5": (2, 10, 0.1, 2.5),
    "claude-haiku-5-5": (0.1, 0.5, 0.01, 0.125),
    "claude-opus-5-5": (4, 20, 0.2, 5),
}


class Prefix(NamedTuple):
    """A prompt up to the end of one block."""

    key: bytes
    tokens: int
    marked: bool


def tokens(characters):
    return (characters + 3) // 4


def prefixes(body):
    config = body.get("output_config", {})
    running = hashlib.sha256(json.dumps([body["model"], config]).encode())
    characters = len(json.dumps(config["format"])) if "format" in config else 0
    parts = [("tools", tool) for tool in body.get("tools", [])]
    parts += [("system", block) for block in blocks(body.get("system", []))]
    parts += [(message["role"], block) for message in body["messages"] for block in blocks(message["content"])]
    found = []
    for place, block in parts:
        plain = json.dumps({key: value for key, value in block.items() if key != "cache_control"})
        # Another `tool_choice` voids the cached messages, but not the tools or the system prompt.
        choice = "" if place in ("tools", "system") else json.dumps(body.get("tool_choice"))
        running.update((place + choice + plain).encode())
        characters += len(text_of(block) or plain)
        found.append(Prefix(running.digest(), tokens(characters), "cache_control" in block))
    return found


def bill(prompt, cache):
    """The input's usage, and the keys that this request writes to the cache."""
    marks = [at for at, prefix in enumerate(prompt) if prefix.marked and prefix.tokens >= MIN_CACHED_TOKENS]
    reachable = [prefix for at in marks for prefix in prompt[max(0, at + 1 - LOOKBACK_BLOCKS) : at + 1]]
    read = max((prefix.tokens for prefix in reachable if prefix.key in cache), default=0)
    written = prompt[marks[-1]].tokens - read if marks else 0
    usage = Usage(requests=1, input_tokens=prompt[-1].tokens, cache_read_tokens=read, cache_write_tokens=written)
    return usage, {prompt[at].key for at in marks}


def uncached(usage):
    return usage.input_tokens - usage.cache_read_tokens - usage.cache_write_tokens


def dollars(model, usage):
    """A model that is not in the table costs what Sonnet does."""
    counts = (uncached(usage), usage.output_tokens, usage.cache_read_tokens, usage.cache_write_tokens)
    rates = PRICES.get(model, PRICES["claude-sonnet-5-5"])
    return sum(count * rate for count, rate in zip(counts, rates, strict=True)) / 1e6
