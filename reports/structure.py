"""The answers about a whole repository. Their fields are those of the JSON."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Location:
    path: str
    line: int
    symbol: str | None
    """None for a whole file."""


@dataclass(frozen=True)
class RankedLocation(Location):
    count: int


@dataclass(frozen=True)
class UntestedHub(RankedLocation):
    confidence: str
    """`likely`, or `possible` if a test may still reach it indirectly."""

    @property
    def doubt(self) -> str:
        return "" if self.confidence == "likely" else "unless through a setting, a template or code that runs on import"


def surest_first(hubs: Iterable[UntestedHub]) -> tuple[UntestedHub, ...]:
    """The `likely` ones first, and then by their callers."""
    return tuple(sorted(hubs, key=lambda hub: (hub.confidence != "likely", -hub.count, hub.path, hub.line)))


@dataclass(frozen=True)
class Hubs:
    hubs: tuple[RankedLocation, ...]
    """Ranked by the number of callers."""
    bridges: tuple[RankedLocation, ...]
    """Ranked by the number of other parts that call them."""
    incomplete: tuple[str, ...]


@dataclass(frozen=True)
class Large:
    functions: tuple[RankedLocation, ...]
    classes: tuple[RankedLocation, ...]
    files: tuple[RankedLocation, ...]
    incomplete: tuple[str, ...]


@dataclass(frozen=True)
class DeadDefinition(Location):
    confidence: str
    reason: str


@dataclass(frozen=True)
class DeadCode:
    results: tuple[DeadDefinition, ...]
    total: int
    left_out: int
    incomplete: tuple[str, ...]


@dataclass(frozen=True)
class Flow(Location):
    kind: str
    definitions: int
    files: int
    steps: tuple[str, ...]
    """The shortest way to what the change touches, or else to the farthest definition."""


@dataclass(frozen=True)
class Flows:
    results: tuple[Flow, ...]
    total: int
    of_change: bool
    incomplete: tuple[str, ...]


@dataclass(frozen=True)
class Community:
    """A part of the code."""

    name: str
    files: tuple[str, ...]
    """The most linked first."""
    links_inside: int
    links_in: int
    links_out: int


@dataclass(frozen=True)
class Coupling:
    source: str
    target: str
    links: int


@dataclass(frozen=True)
class SurprisingLink(Coupling):
    kind: str
    reason: str
    caller: Location
    """At the line of the call."""
    callee: Location


@dataclass(frozen=True)
class Architecture:
    communities: tuple[Community, ...]
    coupling: tuple[Coupling, ...]
    total: int
    incomplete: tuple[str, ...]
    surprising_links: tuple[SurprisingLink, ...]
    untested_hubs: tuple[UntestedHub, ...]


@dataclass(frozen=True)
class Node(Location):
    id: str
    kind: str


@dataclass(frozen=True)
class Edge:
    source: str
    target: str
    kind: str


@dataclass(frozen=True)
class Export:
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    incomplete: tuple[str, ...]
