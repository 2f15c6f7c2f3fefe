"""Which specialists take part in a review."""

from collections.abc import Sequence
from typing import get_args

from review.rules import Specialist, Tier

CORE_SPECIALISTS = ("security", "quality", "tests")
"""The specialists that take part in every review. They score null where they have nothing to judge."""


def panel(known: Sequence[Specialist], tier: Tier, paths: Sequence[str]) -> tuple[Specialist, ...]:
    """The specialists that the tier and the paths call for.

    A team's specialist comes last in `known`, and so replaces a built-in one of its name.
    """
    tiers = get_args(Tier)
    return tuple(
        specialist
        for specialist in {specialist.name: specialist for specialist in known}.values()
        if specialist.name in CORE_SPECIALISTS
        or (tiers.index(specialist.tier) <= tiers.index(tier) and any(map(specialist.judges, paths)))
    )
