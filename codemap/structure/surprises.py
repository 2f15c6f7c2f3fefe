"""The links between parts that a reader of the rest would not expect."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from codemap.structure.call_graph import Caller, file_of
from codemap.structure.parts import Pair, Part, Parts
from codemap.symbols import Symbol

MAX_LINKS = 3
"""More than this is a habit, not a surprise."""
MIN_ODDS = 5
"""A part relies on another when its links to it outnumber those that come back so many times over."""
MIN_RELIANCE = 10


class Surprise(NamedTuple):
    kind: Literal["backward", "cycle", "private"]
    source: Part
    target: Part
    caller: Caller
    callee: Symbol
    line: int
    against: int = 0
    """The links that lead back. Through a third part, the weaker of the two steps."""
    through: Part | None = None


def surprises(parts: Parts) -> list[Surprise]:
    """At most one from each part to each other, the most lopsided first. None rests on a guessed call."""
    found = (next(_reasons(parts, a, b), None) for a, b in parts.between if not a.is_related(b))
    return sorted(filter(None, found), key=lambda link: -link.against / parts.between[link.source, link.target])


def _reasons(parts: Parts, source: Part, target: Part) -> Iterator[Surprise]:
    lines, between = parts.call_graph.certain_lines, parts.between
    certain: list[Pair] = [pair for pair in parts.links[source, target] if pair in lines]
    if certain and between[source, target] <= MAX_LINKS:
        example = *certain[0], lines[certain[0]]
        if _relies(parts, target, source):
            yield Surprise("backward", source, target, *example, between[target, source])
        for third in parts.all:
            if _relies(parts, target, third) and _relies(parts, third, source):
                against = min(between[target, third], between[third, source])
                yield Surprise("cycle", source, target, *example, against, third)
    for caller, callee in certain:
        users = {parts.part_of[file_of(user)] for user in parts.callers(callee)} if _is_private(callee) else ()
        if users in ({source}, {source, target}):
            yield Surprise("private", source, target, caller, callee, lines[caller, callee])


def _relies(parts: Parts, part: Part, on: Part) -> bool:
    return parts.between[part, on] >= max(MIN_RELIANCE, parts.between[on, part] * MIN_ODDS)


def _is_private(symbol: Symbol) -> bool:
    """Whether it is private by its name. Members are not, since `_` often marks those meant for subclasses."""
    return symbol.name.startswith("_") and symbol.name[1:2].isalpha() and not (symbol.is_member or symbol.parent)
