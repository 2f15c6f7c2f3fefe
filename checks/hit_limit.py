"""Bounds how many hits a review holds. A small change can bring millions, and each is copied into every checkpoint."""

from collections import Counter
from collections.abc import Iterable

from review.finding import Hit

MAX_HITS = 25_000
"""From ruff, and as many from the other checks that are not certain."""
MAX_LEADS_OF_A_KIND = 100
"""For one check in one file. A prompt shows fewer."""


class HitLimit:
    """Admits `MAX_HITS`, and then only the first of each kind, so that a flood in one file hides no other."""

    def __init__(self) -> None:
        self._admitted = 0
        self._kinds: set[tuple[str, ...]] = set()

    def admits(self, *kind: str) -> bool:
        if self._admitted >= MAX_HITS and kind in self._kinds:
            return False
        self._admitted += 1
        self._kinds.add(kind)
        return True


def first_leads(leads: Iterable[Hit]) -> tuple[Hit, ...]:
    """The leads worth storing. Those about a secret all are, since findings are followed by them."""
    seen, kept = Counter[tuple[str, str]](), []
    for lead in leads:
        seen[lead.path, lead.check] += 1
        if lead.leak or seen[lead.path, lead.check] <= MAX_LEADS_OF_A_KIND:
            kept.append(lead)
    return tuple(kept)
