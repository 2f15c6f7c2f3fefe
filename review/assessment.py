"""A specialist's answer about a batch, and the earlier work that a revision can fall back on."""

import re
from collections.abc import Collection

from pydantic import Field

from review.finding import Finding, Lookup, Severity
from review.intent import RequirementsCheck
from review.value import Text, Value, digest


class Assessment(Value):
    """One specialist's answer about one batch of files."""

    specialist: str
    patches: dict[str, str]
    """The hash of each file's patch, by path."""
    score: int | None = None
    failure: Text | None = None
    """Why there is no score."""
    lean: bool = False
    """It was read with little of the code around it, since the budget could pay for no more."""
    claims: dict[str, Severity] = Field(default_factory=dict)
    """The findings behind the score, by id, as severe as this specialist held them."""
    lookups: tuple[Lookup, ...] = ()

    @property
    def keys(self) -> tuple[str, ...]:
        """The keys by which a person's decision refers to this score."""
        return tuple(digest(self.specialist, path, patch) for path, patch in self.patches.items())

    @property
    def lacked_money(self) -> bool:
        """Whether it failed only because a budget ran out."""
        return bool(re.fullmatch(r"the .+ budget of \S+ ran out", self.failure or ""))

    def only(self, paths: Collection[str]) -> "Assessment":
        return self.but(patches={path: patch for path, patch in self.patches.items() if path in paths})


class Fallback(Value):
    """The results from before a revision. They are restored wherever that revision fails."""

    assessments: tuple[Assessment, ...] = ()
    findings: tuple[Finding, ...] = ()
    """Those that had a ruling."""
    purpose: RequirementsCheck = Field(default_factory=RequirementsCheck)
