"""The picture of a blast radius: what changes, and below it a row of callers for each step away."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from posixpath import basename, dirname
from typing import NamedTuple

from reports.overview import FEW_ARROWS
from reports.picture.page import Arrow, Box, Item, Look, Picture, Row, Section
from reports.structure import Location
from review.english import count

MAX_BOXES = 8
"""For one kind of caller in one row. Beyond it, a box stands for a file, and then for a folder."""
MAX_TEST_BOXES = 3
MAX_LISTED = 300


@dataclass(frozen=True)
class Affected(Location):
    """A definition that changes, or a caller at the line of its first call."""

    depth: int
    """Zero for what changes."""
    look: Look
    confidence: str
    removed: bool = False


@dataclass(frozen=True)
class Radius:
    subject: str | None
    """The symbol that was asked about. None for a change."""
    affected: tuple[Affected, ...]
    calls: tuple[tuple[Affected, Affected], ...]
    incomplete: tuple[str, ...]


class _Group(NamedTuple):
    id: str
    context: str
    label: str
    members: list[Affected]

    @property
    def title(self) -> str:
        return self.label if self.label == self.members[0].symbol else self.context + self.label


def picture(radius: Radius) -> Picture:
    groups = list(_groups(radius.affected))
    home = {member: group.id for group in groups for member in group.members}
    links = Counter((home[caller], home[callee]) for caller, callee in radius.calls if home[caller] != home[callee])
    titles = {group.id: group.title for group in groups}
    strongest = {caller: callee for (caller, callee), _ in reversed(links.most_common())}
    rows: list[Row] = []
    for depth, row in groupby(groups, lambda group: group.members[0].depth):
        above = {box.id: place for place, box in enumerate(rows[-1].boxes)} if rows else {}
        ordered = sorted(row, key=lambda group: above.get(strongest.get(group.id, ""), 0))
        rows.append(Row(_heading(depth, radius), tuple(_box(group, links, titles) for group in ordered)))
    arrows = (Arrow(a, b, n, len(links) <= FEW_ARROWS or strongest[a] == b) for (a, b), n in links.items())
    title = f"The blast radius of {radius.subject or 'the change'}"
    return Picture("blast", title, _summary(radius), tuple(rows), tuple(arrows), _files(radius), radius.incomplete)


def _groups(affected: Sequence[Affected]) -> Iterator[_Group]:
    limits: dict[Look, int] = {"changed": MAX_BOXES, "plain": MAX_BOXES, "test": MAX_TEST_BOXES, "possible": 1}
    for depth in sorted({member.depth for member in affected}):
        for look, limit in limits.items():
            members = [member for member in affected if (member.depth, member.look) == (depth, look)]
            for number, ((context, label), held) in enumerate(_divided(members, limit).items(), 1):
                yield _Group(f"{look}-{depth}-{number}", context, label, held)


def _divided(members: Sequence[Affected], limit: int) -> Mapping[tuple[str, str], list[Affected]]:
    """At most `limit` groups by context and label, at the finest grain that allows it."""
    grains: list[Callable[[Affected], tuple[str, str]]] = [
        lambda member: (member.path, member.symbol) if member.symbol else _split(member.path),
        lambda member: _split(member.path),
        lambda member: _split(dirname(member.path), ending="/"),
    ]
    for grain in grains:
        groups = defaultdict(list)
        for member in members:
            groups[grain(member)].append(member)
        if len(groups) <= limit:
            return groups
    largest = sorted(groups, key=lambda key: -len(groups[key]))
    kept, rest = sorted(largest[: limit - 1]), largest[limit - 1 :]
    label = count(len(rest), "more folder" if kept else "folder")
    return {key: groups[key] for key in kept} | {("", label): [member for key in rest for member in groups[key]]}


def _split(path: str, ending: str = "") -> tuple[str, str]:
    return path.removesuffix(basename(path)), basename(path) + ending if path else "top folder"


def _box(group: _Group, links: Mapping[tuple[str, str], int], titles: Mapping[str, str]) -> Box:
    first, size = group.members[0], len(group.members)
    noun = {"changed": "definition", "plain": "caller", "test": "test caller", "possible": "possible caller"}[
        first.look
    ]
    listed = (
        Item(
            member.symbol or "(top level)",
            _state(member),
            f"{member.path}:{member.line}",
            location=None if member.removed else member,
        )
        for member in group.members[:MAX_LISTED]
    )
    sections = (
        Section("Here" if size <= MAX_LISTED else f"The first {MAX_LISTED} here", tuple(listed)),
        Section(
            "Calls", tuple(Item(titles[b], count(n, "link"), box=b) for (a, b), n in links.items() if a == group.id)
        ),
        Section(
            "Called by", tuple(Item(titles[a], count(n, "link"), box=a) for (a, b), n in links.items() if b == group.id)
        ),
    )
    note = _state(first) if group.label == first.symbol and size == 1 else count(size, noun)
    doubt = "Only the name fits, or it is used without being called." if first.look == "possible" else ""
    return Box(group.id, group.context, group.label, note, group.title, doubt, sections, first.look)


def _state(affected: Affected) -> str:
    if affected.depth == 0:
        return "removed" if affected.removed else f"line {affected.line}"
    return f"test, {affected.confidence}" if affected.look == "test" else affected.confidence


def _heading(depth: int, radius: Radius) -> str:
    if depth == 0:
        return "If this changes" if radius.subject else "What the change touches"
    return "Direct callers" if depth == 1 else f"{depth} calls away"


def _summary(radius: Radius) -> str:
    looks = Counter(member.look for member in radius.affected)
    if not looks["changed"]:
        return "The change touches no definition that the map reads."
    files = {member.path for member in radius.affected if member.look == "plain"}
    code = f"{count(looks['plain'], 'caller')} in {count(len(files), 'file')}" if files else "no caller"
    possible = f" It may also reach {count(looks['possible'], 'possible caller')}." if looks["possible"] else ""
    start, tests = count(looks["changed"], "definition"), f"{looks['test']:,}" if looks["test"] else "none"
    return f"From {start}, it reaches {code} outside tests, and {tests} in tests.{possible}"


def _files(radius: Radius) -> tuple[Section, ...]:
    headings: dict[Look, str] = {"plain": "Files to check", "test": "Test files that reach it"}
    sections = []
    for look, heading in headings.items():
        files = Counter(member.path for member in radius.affected if member.look == look).most_common()
        sections.append(
            Section(
                heading, tuple(Item(path, count(n, "caller"), location=Location(path, 1, None)) for path, n in files)
            )
        )
    return tuple(sections)
