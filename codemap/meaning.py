"""What a name or an expression can stand for, and how surely."""

from collections.abc import Iterable, Sequence
from enum import Enum
from typing import NamedTuple

from codemap.modules import Module
from codemap.symbols import File, Symbol


class Instance(NamedTuple):
    of: Symbol
    inherited_only: bool = False
    """As seen through `super`."""


class Bag(NamedTuple):
    """An object that has no class, but that functions are hung on."""

    file: File
    name: str


class Outside(Enum):
    """Known to come from the language or a dependency."""

    OUTSIDE = 0


class Meaning(NamedTuple):
    thing: Symbol | Instance | Module | Bag | Outside
    sure: bool = True


OUTSIDE = Meaning(Outside.OUTSIDE)
FOREIGN = Meaning(Outside.OUTSIDE, sure=False)
"""Its type is from outside, but a class in the repository may implement that."""
Found = Meaning | None
"""None when it cannot be told."""


def is_inside(found: Found) -> bool:
    return found is not None and found.thing is not Outside.OUTSIDE


def unsure(found: Found) -> Found:
    return found and found._replace(sure=False)


def preferred(candidates: Iterable[Found]) -> Found:
    """The first that is in the repository, or else one from outside."""
    outside = None
    for found in candidates:
        if is_inside(found):
            return found
        outside = outside or found
    return outside


def agreed(candidates: Sequence[Found]) -> Found:
    """The first, which is sure only if all the others are the same."""
    found = preferred(candidates)
    return found if len(set(candidates)) == 1 else unsure(found)
