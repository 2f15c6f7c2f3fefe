"""The picture of the parts: each stands above those that it mainly uses."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from reports.overview import NO_PURPOSE, CodeOverview, Dependency, PartOverview, backbone, short_name
from reports.picture.page import Arrow, Box, Item, Picture, Row, Section
from reports.structure import SurprisingLink, UntestedHub, surest_first
from review.english import count

ROW_WIDTH = 7
MAX_TESTS = 40
SWEEPS = 8


def picture(overview: CodeOverview) -> Picture:
    ids = {part.name: f"part-{number}" for number, part in enumerate(overview.parts, 1)}
    boxes = {part.name: _box(overview, part, ids) for part in overview.parts}
    foundations = overview.foundations()
    drawn = backbone([edge for edge in overview.dependencies if {edge.source, edge.target}.isdisjoint(foundations)])
    # One private name does not make all the links between two parts surprising.
    surprising = {(link.source, link.target) for link in overview.surprising_links if link.kind != "private"}
    arrows = (
        Arrow(ids[edge.source], ids[edge.target], edge.links, edge in drawn, (edge.source, edge.target) in surprising)
        for edge in overview.dependencies
    )
    rows = (Row(heading, tuple(map(boxes.__getitem__, names))) for heading, names in _rows(overview, drawn) if names)
    most_used = overview.most_used()[:5]
    untested = surest_first(hub for part in overview.parts for hub in part.untested_hubs)
    sections = (
        Section(
            "Most used", tuple(Item(n, f"by {count(len(overview.used_by(n)), 'part')}", box=ids[n]) for n in most_used)
        ),
        _surprises(overview.surprising_links),
        _untested(untested),
    )
    title = f"The code in {count(len(boxes), 'part')}"
    return Picture("parts", title, overview.purpose, tuple(rows), tuple(arrows), sections, overview.incomplete)


def _box(overview: CodeOverview, part: PartOverview, ids: Mapping[str, str]) -> Box:
    name = part.name
    context, slash, label = short_name(name).rpartition("/")
    uses = (Item(edge.target, edge.strength, box=ids[edge.target]) for edge in overview.uses(name))
    users = (Item(edge.source, edge.strength, box=ids[edge.source]) for edge in overview.used_by(name))
    hubs = (Item(hub.symbol or "", count(hub.count, "caller"), hub.purpose, location=hub) for hub in part.hubs)
    files = (Item(part.within(file.path), detail=file.purpose, location=file) for file in part.files)
    sections = (
        Section("Start reading at", tuple(Item(main.symbol or "", location=main) for main in part.main_names)),
        Section("Uses", tuple(uses)),
        Section("Used by", tuple(users)),
        _surprises(overview.surprises(name)),
        Section(
            "Entry points",
            tuple(Item(point.symbol or "", point.kind, point.purpose, location=point) for point in part.entry_points),
        ),
        Section("Hubs", tuple(hubs)),
        _untested(part.untested_hubs),
        Section("Closest tests", tuple(Item(test.path, location=test) for test in part.tests[:MAX_TESTS])),
        Section("Files", tuple(files)),
    )
    summary = part.purpose or f"{part.contents} {NO_PURPOSE}"
    size = count(len(part.files), "other file" if overview.inside(part) else "file")
    return Box(ids[name], context + slash, label, size, name, summary, sections)


def _surprises(links: Sequence[SurprisingLink]) -> Section:
    items = (
        Item(
            f"{link.source} → {link.target}",
            detail=f"`{link.caller.symbol or link.caller.path}` uses `{link.callee.symbol}`: {link.reason}.",
            location=link.caller,
        )
        for link in links
    )
    return Section("Surprising links", tuple(items))


def _untested(hubs: Sequence[UntestedHub]) -> Section:
    items = (
        Item(hub.symbol or "", count(hub.count, "caller"), ", ".join(filter(None, [hub.path, hub.doubt])), location=hub)
        for hub in hubs
    )
    return Section("Hubs that no test reaches", tuple(items))


def _rows(overview: CodeOverview, drawn: Sequence[Dependency]) -> Iterator[tuple[str, list[str]]]:
    """Yields the heading and the parts of each row, from the top."""
    layers, foundations = _layers(drawn), overview.foundations()
    _untangle(layers, drawn)
    placed = {name for row in (*layers, foundations) for name in row}
    rest = [part.name for part in overview.parts if part.name not in placed]
    linked = [name for name in rest if overview.uses(name) or overview.used_by(name)]
    yield from (("", layer) for layer in layers)
    yield "Linked only to the parts below", linked
    yield "Used by most parts", foundations
    yield "Linked to no other part", [name for name in rest if name not in linked]


def _layers(drawn: Sequence[Dependency]) -> list[list[str]]:
    """Rows in which arrows point down and are short. Of those that form a cycle, the weakest points up."""
    from networkx import DiGraph, dag_longest_path_length, descendants, has_path

    graph: DiGraph[str] = DiGraph()
    for dependency in drawn:
        graph.add_nodes_from((dependency.source, dependency.target))
        if not has_path(graph, dependency.target, dependency.source):
            graph.add_edge(dependency.source, dependency.target)
    heights = {name: dag_longest_path_length(graph.subgraph({name, *descendants(graph, name)})) for name in graph}
    levels: dict[str, int] = {}
    # What nothing uses is placed last, so that it can stand right above what it uses.
    for name in sorted(graph, key=lambda name: (graph.in_degree(name) == 0, -heights[name])):
        if users := list(graph.predecessors(name)):
            levels[name] = _free(levels, min(levels.get(user, heights[user]) for user in users) - 1, step=-1)
        else:
            levels[name] = _free(levels, max(levels[used] for used in graph.successors(name)) + 1, step=1)
    return [[name for name in levels if levels[name] == level] for level in sorted({*levels.values()}, reverse=True)]


def _free(levels: Mapping[str, int], level: int, step: int) -> int:
    """The nearest level that has room, going by `step`."""
    while list(levels.values()).count(level) >= ROW_WIDTH:
        level += step
    return level


def _untangle(rows: list[list[str]], drawn: Sequence[Dependency]) -> None:
    """Moves each part towards those that it is drawn with, so that fewer arrows cross."""
    pairs = [(edge.source, edge.target) for edge in drawn]
    for row in rows * SWEEPS:
        places = dict(_places(rows))
        row.sort(key=lambda name: fmean(places[a if b == name else b] for a, b in pairs if name in (a, b)))


def _places(rows: Sequence[Sequence[str]]) -> Iterator[tuple[str, float]]:
    """Yields how far along its row each part is, from 0 to 1."""
    return ((name, (place + 1) / (len(row) + 1)) for row in rows for place, name in enumerate(row))
