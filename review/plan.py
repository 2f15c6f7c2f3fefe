"""What a review would read, and about what it would cost."""

from review.record import Review
from review.value import Text, Value


class PlannedBatch(Value):
    paths: tuple[Text, ...]
    specialists: tuple[str, ...]
    tokens: int
    cost_usd: float


class Plan(Value):
    review: Review
    """Prepared, but not read."""
    batches: tuple[PlannedBatch, ...]
    budget_usd: float

    @property
    def cost_usd(self) -> float:
        return sum(batch.cost_usd for batch in self.batches)
