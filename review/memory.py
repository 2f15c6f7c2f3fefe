"""What a repository's memory holds."""

from datetime import datetime

from review.record import Verdict
from review.value import Value


class Entry(Value):
    """One finished review. It holds no title, description or branch name: those are an author's free text."""

    review: str
    change: str
    verdict: Verdict
    findings: tuple[str, ...]
    decisions: tuple[str, ...]
    at: datetime
