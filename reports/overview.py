"""What the wiki and the picture say about each part of the code."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote

from reports.structure import Location, RankedLocation, SurprisingLink, UntestedHub
from review.english import count, join_names

NO_PURPOSE = "No README or package docstring says more."
FOUNDATION_SHARE = 0.55
FEW_PARTS = 12
FEW_ARROWS = 15
FEW_USERS = 3
MAX_LABEL_LENGTH = 32
WEAK_SHARE = 1 / 15


@dataclass(frozen=True)
class DescribedLocation(RankedLocation):
    purpose: str
    """Empty if the code does not say."""


@dataclass(frozen=True)
class DescribedEntryPoint(Location):
    kind: str
    purpose: str


@dataclass(frozen=True)
class Dependency:
    source: str
    target: str
    links: int
    imports: int
    """How many files of the source import from the target."""
    most_used: tuple[Location, ...]

    @property
    def strength(self) -> str:
        return count(self.links, "link") if self.links else f"imported by {count(self.imports, 'file')}"


@dataclass(frozen=True)
class PartOverview:
    """One part of the code."""

    name: str
    folder: str
    purpose: str
    purpose_path: str
    """The file that states the purpose."""
    files: tuple[DescribedLocation, ...]
    """Each with its number of definitions. The most linked first."""
    main_names: tuple[Location, ...]
    """The public definitions that are both large and widely used."""
    entry_points: tuple[DescribedEntryPoint, ...]
    interface: tuple[Location, ...]
    """What other parts call the most."""
    hubs: tuple[DescribedLocation, ...]
    """Ranked by the number of callers."""
    untested_hubs: tuple[UntestedHub, ...]
    tests: tuple[RankedLocation, ...]
    """Test files, ranked by how many of its definitions they call."""

    @property
    def size(self) -> str:
        return f"{count(len(self.files), 'file')}, {count(sum(file.count for file in self.files), 'definition')}"

    @property
    def contents(self) -> str:
        """A sentence that names its largest files and subfolders."""
        sizes: Counter[str] = Counter()
        for file in self.files:
            name, slash, _ = self.within(file.path).partition("/")
            sizes[f"`{name}{slash}`"] += file.count
        return f"Holds {join_names([name for name, _ in sizes.most_common()], limit=5)}."

    def within(self, path: str) -> str:
        return path.removeprefix(f"{self.folder}/")


@dataclass(frozen=True)
class CodeOverview:
    purpose: str
    parts: tuple[PartOverview, ...]
    """By name."""
    dependencies: tuple[Dependency, ...]
    """The strongest first."""
    surprising_links: tuple[SurprisingLink, ...]
    incomplete: tuple[str, ...]

    def uses(self, part: str) -> list[Dependency]:
        return [dependency for dependency in self.dependencies if dependency.source == part]

    def used_by(self, part: str) -> list[Dependency]:
        return [dependency for dependency in self.dependencies if dependency.target == part]

    def surprises(self, part: str) -> list[SurprisingLink]:
        return [link for link in self.surprising_links if part in (link.source, link.target)]

    def inside(self, part: PartOverview) -> list[str]:
        """The parts in its subfolders."""
        return [other.name for other in self.parts if other.folder.startswith(f"{part.name}/")]

    def most_used(self) -> list[str]:
        """The parts that others use, by how many do."""
        return [name for name, _ in Counter(edge.target for edge in self.dependencies).most_common()]

    def foundations(self) -> list[str]:
        """Among many parts, those that so many use that arrows to them would hide all others."""
        most = len(self.parts) * FOUNDATION_SHARE
        return [name for name in self.most_used() if len(self.used_by(name)) > most and len(self.parts) > FEW_PARTS]


def backbone(dependencies: Sequence[Dependency]) -> list[Dependency]:
    """Few enough dependencies to draw: of many, the strongest that leads from each part and the strongest to it.

    They come strongest first. A weak one is kept only if it holds the drawing together, or if few parts use its target.
    """
    from networkx.utils import UnionFind

    if len(dependencies) <= FEW_ARROWS:
        return list(dependencies)
    rank = {(edge.source, edge.target): place for place, edge in enumerate(dependencies)}
    forward = [
        edge
        for edge in dependencies
        if rank[edge.source, edge.target] < rank.get((edge.target, edge.source), len(rank))
    ]
    outgoing = {edge.source: edge for edge in reversed(forward)}
    incoming = {edge.target: edge for edge in reversed(forward)}
    users, kept = Counter(edge.target for edge in dependencies), []
    joined: UnionFind[str] = UnionFind()
    for edge in forward:
        is_strongest = edge in (outgoing[edge.source], incoming[edge.target])
        is_strong = is_strongest and edge.links >= forward[0].links * WEAK_SHARE
        is_rare = users[edge.target] <= FEW_USERS and edge == incoming[edge.target] and edge.links > 0
        if is_strong or is_rare or joined[edge.source] != joined[edge.target]:
            kept.append(edge)
            joined.union(edge.source, edge.target)
    return kept


def short_name(part: str) -> str:
    """A part's name for a drawing, without the outer folders of a long path."""
    _, slash, end = part[-MAX_LABEL_LENGTH:].partition("/")
    return f"…/{end}" if slash and len(part) > MAX_LABEL_LENGTH else part


def first_sentence(text: str) -> str:
    return re.split(r"(?<!\b[ei]\.[ge]\.)(?<=[.!?]) (?=[A-Z])", text, maxsplit=1)[0]


def address(source: str, location: Location) -> str:
    """The link to a place in the code. `source` is the address of the repository's top, and ends in a slash."""
    return source + quote(location.path) + (f"#L{location.line}" if location.symbol or location.line > 1 else "")
