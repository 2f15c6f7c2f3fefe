"""What a name or an expression can resolve to, and how surely."""

from collections.abc import Hashable, Iterable, Sequence
from enum import Enum
from typing import Literal, NamedTuple

from codemap.parsing.annotations import Type
from codemap.resolution.modules import Module
from codemap.symbols import File, Symbol

Confidence = Literal["certain", "likely", "possible"]
CONFIDENCE_RANK: dict[Confidence, int] = {"certain": 0, "likely": 1, "possible": 2}
KEY, ELEMENT = "K", "V"
"""The type parameters of a language's `members`."""
MAX_OPTIONS = 24
MAX_NESTING = 3
"""How deep in a type's arguments its parameters are filled."""


class Instance(NamedTuple):
    of: Symbol
    inherited_only: bool = False
    """As seen through `super`."""


class PlainObject(NamedTuple):
    """An object that has no class, but has functions assigned to it, such as a table in Lua."""

    file: File
    name: str


class Shape(NamedTuple):
    """A value of a type that has no class in the repository: a container, a function or a record."""

    form: str
    """One of the forms in `annotations`, or of the language's `containers`."""
    parts: tuple[Type, ...]
    file: File
    scope: int
    """Where the names in `parts` are looked up."""


class Either(NamedTuple):
    """One of several things, as the value of a union type is."""

    options: tuple["Resolved", ...]


class TypeVariable(NamedTuple):
    """A value whose type is a type parameter."""

    name: str
    bound: "Resolved | None"


class Outside(Enum):
    """Known to come from the language or a dependency."""

    OUTSIDE = 0


class Resolved(NamedTuple):
    """What a name or an expression stands for."""

    entity: Symbol | Instance | Module | PlainObject | Shape | Either | TypeVariable | Outside
    sure: bool = True
    given: "TypeArguments" = ()
    """What the type parameters stand for, in it and in its members."""
    exact: bool = False
    """It was made from this very class, so it is of no subclass."""
    or_subclass: bool = False
    """It is this class or a subclass, as a variable of `type[Cart]` is."""


OUTSIDE = Resolved(Outside.OUTSIDE)
OUTSIDE_TYPE = Resolved(Outside.OUTSIDE, sure=False)
"""Its type is from outside, but a class in the repository may implement that."""
Found = Resolved | None
"""None when it cannot be told."""
TypeArguments = tuple[tuple[str, Found], ...]


def is_inside(found: Found) -> bool:
    """Whether it is known, and not from the language or a dependency."""
    return found is not None and found.entity is not Outside.OUTSIDE


def unsure(found: Found) -> Found:
    """The same, marked as a guess."""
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
    if len({candidate and (_identity(candidate), candidate.sure) for candidate in candidates}) == 1:
        return found if all(candidate and candidate.exact for candidate in candidates) else inexact(found)
    return inexact(unsure(found))


def inexact(found: Found) -> Found:
    """The same, but it may be of a subclass."""
    return found._replace(exact=False) if found and found.exact else found


def either(candidates: Iterable[Found]) -> Found:
    """What may be any of these. Those from outside only make it unsure."""
    if len(listed := list(candidates)) == 1:
        return listed[0]
    distinct: dict[object, Resolved] = {}
    for option in (option for found in listed if is_inside(found) for option in options(found)):
        distinct.setdefault(_identity(option), option)
    if len(distinct) > 1:
        return Resolved(Either(tuple(distinct.values())[:MAX_OPTIONS]), sure=False)
    return agreed(listed) if distinct or None not in listed else None


def _identity(found: Resolved) -> Hashable:
    """What tells two meanings apart. Comparing all of `given` could take exponential time."""
    match found.entity:
        case TypeVariable(name):
            return name
        case Either(options):
            return tuple(map(_identity, options))
        case Shape() if element := dict(found.given).get(ELEMENT):
            return found.entity, _identity(element)
    return found.entity


def options(found: Found) -> tuple[Resolved, ...]:
    """Each thing that it may be."""
    return () if found is None else found.entity.options if isinstance(found.entity, Either) else (found,)


def concrete(found: Found) -> Found:
    """The same, with its bound in place of a type parameter that nothing fills."""
    if found and isinstance(found.entity, TypeVariable):
        return concrete(found.entity.bound if found.sure else unsure(found.entity.bound))
    if found and isinstance(found.entity, Either):
        return unsure(either(map(concrete, found.entity.options)))
    return found


def filled(found: Found, given: TypeArguments, depth: int = MAX_NESTING) -> Found:
    """The same, with `given` in place of its type parameters."""
    if found is None or not given or not depth:
        return found
    match found.entity:
        case TypeVariable(name):
            value = next((value for key, value in given if key == name and value), found)
            return value if found.sure else unsure(value)
        case Either(options):
            return unsure(either(filled(option, given, depth) for option in options))
    own = {name: filled(value, given, depth - 1) for name, value in found.given}
    # The types in a signature or a shape are read later, and may name any of the parameters around them.
    later = dict(given) if isinstance(found.entity, Symbol | Shape) else {}
    return found._replace(given=tuple((later | own).items()))
