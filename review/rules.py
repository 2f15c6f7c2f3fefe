"""What a team may decide about its reviews."""

from pydantic import Field

from review.value import Value


class Thresholds(Value):
    escalate: int = 4
    """A security score below this goes to a person."""
    passing: int = 7


class Rules(Value):
    exclude: tuple[str, ...] = ()
    sensitive: tuple[str, ...] = ()
    thresholds: Thresholds = Field(default_factory=Thresholds)
    max_comments: int = 6
