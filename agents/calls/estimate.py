"""What a reading is likely to cost, known before any of it is sent."""

from integrations.models.prices import Model
from review.usage import Usage

CHARACTERS_PER_TOKEN = 3.5
FRAMING_TOKENS = 2_000
"""What stands around a batch: the instructions, the tools, the schema and the purpose of the change."""
TASK_TOKENS = 150
ANSWER_TOKENS = 3_500
"""One answer, with the thinking before it."""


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
