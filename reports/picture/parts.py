"""The picture of the parts: each stands above those that it mainly uses."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from reports.commands.map_structure import SurprisingLink, UntestedHub, surest_first
from reports.guide import NO_PURPOSE, Chapter, Dependency, Guide, backbone, short_name
from reports.picture.page import Arrow, Box, Item, Picture, Row, Section
from review.english import count

ROW_WIDTH = 7
MAX_TESTS = 40
SWEEPS = 8


def picture(guide: Guide) -> Picture:
    ids = {chapter.name: f"part-{number}" for number, chapter in enumerate(guide.chapters, 1)}
    boxes = {chapter.name: _box(guide, chapter, ids) for chapter in guide.chapters}
    foundations = guide.foundations()
    drawn = backbone([it for it in guide.dependencies if {it.source, it.target}.isdisjoint(foundations)])
    # One private name does not make all the links between two parts surprising.
    surprising = {(link.source, link.target) for link in guide.surprising_links if link.kind != "private"}
    arrows = (
        Arrow(ids[it.source], ids[it.target], it.links, it in drawn, (it.source, it.target) in surprising)
        for it in guide.dependencies
    )
    rows = (Row(heading, tuple(map(boxes.__getitem__, names))) for heading, names in _rows(guide, drawn) if names)
    most_used = guide.most_used()[:5]
    untested = surest_first(hub for it in guide.chapters for hub in it.untested_hubs)
    sections = (
        Section(
            "Most used", tuple(Item(n, f"by {count(len(guide.used_by(n)), 'part')}", box=ids[n]) for n in most_used)
        ),
        _surprises(guide.surprising_links),
        _untested(untested),
    )
    title = f"The code in {count(len(boxes), 'part')}"
    return Picture("parts", title, guide.purpose, tuple(rows), tuple(arrows), sections, guide.incomplete)


def _box(guide: Guide, chapter: Chapter, ids: Mapping[str, str]) -> Box:
    name = chapter.name
    context, slash, label = short_name(name).rpartition("/")
    uses = (Item(it.target, it.strength, box=ids[it.target]) for it in guide.uses(name))
    users = (Item(it.source, it.strength, box=ids[it.source]) for it in guide.used_by(name))
    hubs = (Item(hub.symbol or "", count(hub.count, "caller"), hub.purpose, spot=hub) for hub in chapter.hubs)
    files = (Item(chapter.within(it.path), detail=it.purpose, spot=it) for it in chapter.files)
    sections = (
        Section("Start reading at", tuple(Item(it.symbol or "", spot=it) for it in chapter.main_names)),
        Section("Uses", tuple(uses)),
        Section("Used by", tuple(users)),
        _surprises(guide.surprises(name)),
        Section(
            "Entry points", tuple(Item(it.symbol or "", it.kind, it.purpose, spot=it) for it in chapter.entry_points)
        ),
        Section("Hubs", tuple(hubs)),
        _untested(chapter.untested_hubs),
        Section("Closest tests", tuple(Item(it.path, spot=it) for it in chapter.tests[:MAX_TESTS])),
        Section("Files", tuple(files)),
    )
    summary = chapter.purpose or f"{chapter.contents} {NO_PURPOSE}"
    size = count(len(chapter.files), "other file" if guide.inside(chapter) else "file")
    return Box(ids[name], context + slash, label, size, name, summary, sections)


def _surprises(links: Sequence[SurprisingLink]) -> Section:
    items = (
        Item(
            f"{link.source} → {link.target}",
            detail=f"`{link.caller.symbol or link.caller.path}` uses `{link.callee.symbol}`: {link.reason}.",
            spot=link.caller,
        )
        for link in links
    )
    return Section("Surprising links", tuple(items))


def _untested(hubs: Sequence[UntestedHub]) -> Section:
    items = (
        Item(hub.symbol or "", count(hub.count, "caller"), ", ".join(filter(None, [hub.path, hub.doubt])), spot=hub)
        for hub in hubs
    )
    return Section("Hubs that no test reaches", tuple(items))


def _rows(guide: Guide, drawn: Sequence[Dependency]) -> Iterator[tuple[str, list[str]]]:
    """Yields the heading and the parts of each row, from the top."""
    layers, foundations = _layers(drawn), guide.foundations()
    _untangle(layers, drawn)
    placed = {name for row in (*layers, foundations) for name in row}
    rest = [chapter.name for chapter in guide.chapters if chapter.name not in placed]
    linked = [name for name in rest if guide.uses(name) or guide.used_by(name)]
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
    pairs = [(it.source, it.target) for it in drawn]
    for row in rows * SWEEPS:
        places = dict(_places(rows))
        row.sort(key=lambda name: fmean(places[a if b == name else b] for a, b in pairs if name in (a, b)))


def _places(rows: Sequence[Sequence[str]]) -> Iterator[tuple[str, float]]:
    """Yields how far along its row each part is, from 0 to 1."""
    return ((name, (place + 1) / (len(row) + 1)) for row in rows for place, name in enumerate(row))
