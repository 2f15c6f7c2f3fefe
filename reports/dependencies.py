"""The plain words for what a change does to its dependencies. Nothing here is escaped yet."""

from collections import Counter
from collections.abc import Callable

from review.dependency import DependencyChange
from review.english import count
from review.record import Review

_MAX_LENGTHS = {"hash": 23, "moved": 12}
"""Enough of a hash or a commit to tell two apart. The JSON has them whole."""
_MAX_LENGTH = 240
_WORDS = {
    "added": "added",
    "removed": "removed",
    "up": "upgraded",
    "down": "downgraded",
    "source": "taken from a new source",
    "hash": "changed content under the same version",
    "moved": "moved to another commit",
}


def unusual(review: Review) -> list[DependencyChange]:
    """The changes that are not routine, the rarest kind first, so that a thousand of one kind hide no other."""
    changes = [change for change in review.dependencies if not change.is_routine]
    kinds = Counter(change.kind for change in changes)
    return sorted(changes, key=lambda change: (kinds[change.kind], change.kind))


def routine(review: Review) -> list[DependencyChange]:
    """The routine changes. New packages come first, since they are the likeliest to deserve a look."""
    return sorted((change for change in review.dependencies if change.is_routine), key=lambda change: change.kind)


def tally(review: Review) -> str:
    """Counts the routine changes, in Tercet's words alone."""
    kinds = Counter(change.kind for change in routine(review))
    counts = ", ".join(f"{number:,} {_WORDS[kind]}" for kind, number in kinds.items())
    return counts and f"{count(kinds.total(), 'routine dependency change')}: {counts}"


def describer(review: Review, code: Callable[[str], str] = str) -> Callable[[DependencyChange], str]:
    """A function that words one change. All that comes from the change goes through `code`."""
    several = len({change.path for change in review.dependencies if change.path != change.name}) > 1

    def describe(change: DependencyChange) -> str:
        length = _MAX_LENGTHS.get(change.kind, _MAX_LENGTH)
        values = " → ".join(code(_cut(value, length)) for value in (change.before, change.after) if value)
        where = f" in {code(_cut(change.path))}" if several and change.path != change.name else ""
        words = "lost its hash" if change.kind == "hash" and not change.after else _WORDS[change.kind]
        return f"{code(_cut(change.name))}{where} {words}{values and f': {values}'}"

    return describe


def _cut(text: str, length: int = _MAX_LENGTH) -> str:
    return f"{text[:length]}…" if len(text) > length else text
