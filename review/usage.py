"""What model calls used and cost."""

from typing import Self

from review.value import Value

CHANGE_BUDGET = "the pull request's budget"
"""The name of the cap on all reviews of one change. No answer renews it."""


class Usage(Value):
    requests: int = 0
    input_tokens: int = 0
    """All input, the cached part included."""
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float = 0.0

    def __add__(self, other: Self) -> "Usage":
        return Usage(**{name: getattr(self, name) + getattr(other, name) for name in Usage.model_fields})


class Call(Value):
    """One request to a model. Its prompt and answer are kept apart, under its id."""

    id: str
    role: str
    """A specialist's name, `verifier`, `prover`, `fixer` or `replier`."""
    round: int
    model: str
    usage: Usage
    seconds: float
    replayed: bool = False
    """Answered from the cache, at no cost."""
    estimated: bool = False
    """It was cut short, so the provider never said what it used."""
    comment: str | None = None
    """The key of the comment that it helped to answer. Such a call is the change's, and no part of a review."""
