"""Questions about a whole repository's shape. Tests are left out of all but the export."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from codemap.build import build
from codemap.code_map import CodeMap
from codemap.resolution.resolved import CONFIDENCE_RANK
from codemap.structure.call_graph import Caller, CallGraph, file_of, sort_key
from codemap.structure.flows import EntryPoint, find_entry_points, walk
from codemap.structure.parts import Parts
from codemap.structure.surprises import Surprise, surprises
from codemap.structure.untested import reach_of_tests
from codemap.structure.unused import unused
from codemap.symbols import File, Symbol
from reports.structure import (
    Architecture,
    Community,
    Coupling,
    DeadCode,
    DeadDefinition,
    Edge,
    Export,
    Flow,
    Flows,
    Hubs,
    Large,
    Location,
    Node,
    RankedLocation,
    SurprisingLink,
    UntestedHub,
    surest_first,
)
from review.english import count
from service.map.gaps import repository_gaps
from service.map.load import ChangeMaps
from service.map.rows import display_path
from service.map.symbols import impact_of_change

LIMIT = 20
MIN_HUB_CALLERS = 3


def architecture(code_map: CodeMap, limit: int = LIMIT) -> Architecture:
    """The largest parts, the strongest coupling among them, and what deserves a second look."""
    parts = Parts(call_graph_of(code_map))
    listed, between = parts.all[:limit], parts.between
    found = (
        Community(
            display_path(part.name),
            tuple(display_path(file.path) for file in part.files),
            links_inside=len(parts.links.get((part, part), ())),
            links_in=sum(between[other, part] for other in parts.all),
            links_out=sum(between[part, other] for other in parts.all),
        )
        for part in listed
    )
    across = sorted((-links, a.name, b.name) for (a, b), links in between.items() if a in listed and b in listed)
    coupling = [Coupling(display_path(a), display_path(b), -links) for links, a, b in across]
    return Architecture(
        communities=tuple(found),
        coupling=tuple(coupling[:limit]),
        total=len(parts.all),
        incomplete=repository_gaps(code_map.index),
        surprising_links=surprising_links(parts)[:limit],
        untested_hubs=untested_hubs(parts)[:limit],
    )


def surprising_links(parts: Parts) -> tuple[SurprisingLink, ...]:
    return tuple(
        SurprisingLink(
            source=display_path(found.source.name),
            target=display_path(found.target.name),
            links=(links := parts.between[found.source, found.target]),
            kind=found.kind,
            reason=_reason(found, links),
            caller=replace(Location(*location(found.caller)), line=found.line),
            callee=Location(*location(found.callee)),
        )
        for found in surprises(parts)
    )


def untested_hubs(parts: Parts) -> tuple[UntestedHub, ...]:
    reach = reach_of_tests(parts.call_graph)
    return surest_first(
        UntestedHub(*location(symbol), callers, "possible" if symbol in reach.in_any_way else "likely")
        for file in parts.part_of
        for symbol in file.symbols
        if symbol not in reach.from_tests and (callers := len(parts.callers(symbol))) >= MIN_HUB_CALLERS
    )


def hubs(code_map: CodeMap, limit: int = LIMIT) -> Hubs:
    call_graph = call_graph_of(code_map)
    part_of = Parts(call_graph).part_of
    callers = {symbol: found - {symbol} for symbol, found in call_graph.callers.items() if not symbol.file.holds_tests}
    called: dict[Caller, int] = {symbol: len(found) for symbol, found in callers.items()}
    bridging: dict[Caller, int] = {
        symbol: len({part_of.get(file_of(caller)) for caller in found} - {part_of.get(symbol.file), None})
        for symbol, found in callers.items()
    }
    return Hubs(_ranked(called, limit), _ranked(bridging, limit), repository_gaps(code_map.index))


def large(code_map: CodeMap, limit: int = LIMIT) -> Large:
    index = code_map.index
    build(index)
    files = [file for file in index.everything() if not file.holds_tests]
    lines: dict[str, dict[Caller, int]] = {"function": {}, "class": {}}
    for symbol in (inner for file in files for inner in file.symbols if inner.definition.kind in lines):
        lines[symbol.definition.kind][symbol] = symbol.line_count
    whole: dict[Caller, int] = {file: len((index.tree.read(file.path) or b"").splitlines()) for file in files}
    return Large(
        _ranked(lines["function"], limit),
        _ranked(lines["class"], limit),
        _ranked(whole, limit),
        repository_gaps(code_map.index),
    )


def dead_code(code_map: CodeMap, limit: int, *, possible: bool) -> DeadCode:
    build(code_map.index)
    found = sorted(
        unused(code_map), key=lambda candidate: (CONFIDENCE_RANK[candidate.confidence], sort_key(candidate.symbol))
    )
    wanted = [candidate for candidate in found if possible or candidate.confidence != "possible"]
    rows = (
        DeadDefinition(*location(candidate.symbol), candidate.confidence, candidate.reason)
        for candidate in wanted[:limit]
    )
    return DeadCode(tuple(rows), len(wanted), len(found) - len(wanted), repository_gaps(code_map.index))


def flows(code_map: CodeMap, limit: int = LIMIT) -> Flows:
    call_graph = call_graph_of(code_map)
    walks = ((entry, walk(call_graph, entry)) for entry in find_entry_points(call_graph))
    found = [_flow(entry, reached, next(reversed(reached), None)) for entry, reached in walks]
    return _widest(found, limit, repository_gaps(code_map.index), of_change=False)


def flows_of_change(change: ChangeMaps, limit: int = LIMIT) -> Flows:
    call_graph, impact = call_graph_of(change.after), impact_of_change(change, depth=0)
    touched = {(row.path, row.symbol) for row in impact.matched}
    changed = {symbol for file in call_graph.files for symbol in file.symbols if location(symbol)[::2] in touched}
    added = {diff.path: diff.added for diff in change.diff}
    found = []
    for entry in find_entry_points(call_graph):
        reached = walk(call_graph, entry)
        nearest = next((node for node in reached if node in changed), None)
        if nearest or any(entry.line <= line <= entry.end_line for line in added.get(entry.file.path, ())):
            found.append(_flow(entry, reached, nearest))
    return _widest(found, limit, impact.incomplete, of_change=True)


def export(code_map: CodeMap, limit: int | None = None) -> Export:
    """The graph of files, definitions and calls. With a `limit`, only the nodes that have the most edges."""
    call_graph = call_graph_of(code_map, with_tests=True)
    symbols = [symbol for file in call_graph.files for symbol in file.symbols if symbol.definition.kind != "scope"]
    edges: list[tuple[Caller, Caller, str]] = []
    for symbol in symbols:
        edges.append((symbol.file.named_around(symbol.definition.scope) or symbol.file, symbol, "contains"))
        edges += ((caller, symbol, "calls") for caller in sorted(call_graph.callers.get(symbol, ()), key=sort_key))
    degree = Counter(end for source, target, _ in edges for end in (source, target))
    everything: list[Caller] = [*call_graph.files, *symbols]
    kept = sorted(everything, key=lambda node: (-degree[node], sort_key(node)))[:limit]
    ids = {node: f"n{number}" for number, node in enumerate(sorted(kept, key=sort_key))}
    cut = [f"Only {len(ids):,} of {len(everything):,} nodes are exported."] if len(ids) < len(everything) else []
    return Export(
        tuple(Node(*location(node), ids[node], _kind(node)) for node in ids),
        tuple(
            Edge(ids[source], ids[target], kind) for source, target, kind in edges if source in ids and target in ids
        ),
        (*cut, *repository_gaps(code_map.index)),
    )


def call_graph_of(code_map: CodeMap, *, with_tests: bool = False) -> CallGraph:
    build(code_map.index)
    return CallGraph(code_map, with_tests=with_tests)


def _kind(node: Caller) -> str:
    return "file" if isinstance(node, File) else node.definition.kind


def _reason(found: Surprise, links: int) -> str:
    if found.kind == "private":
        return "it uses a private name"
    if found.through:
        target, through = display_path(found.target.name), display_path(found.through.name)
        return f"it closes a cycle, since {target} relies on it through {through}"
    return f"{count(links, 'link')} against {found.against:,} the other way"


def _flow(entry: EntryPoint, reached: Mapping[Caller, Caller | None], end: Caller | None) -> Flow:
    steps: list[str] = []
    while end is not None:
        steps.insert(0, end.qualified if isinstance(end, Symbol) else entry.name)
        end = reached[end]
    files = {entry.file, *map(file_of, reached)}
    definitions = sum(isinstance(node, Symbol) for node in reached)
    return Flow(
        display_path(entry.file.path),
        entry.line,
        display_path(entry.name),
        entry.kind,
        definitions,
        len(files),
        tuple(steps),
    )


def _widest(found: list[Flow], limit: int, gaps: tuple[str, ...], *, of_change: bool) -> Flows:
    ordered = sorted(found, key=lambda row: (-row.definitions, row.path, row.line))
    return Flows(tuple(ordered[:limit]), len(found), of_change, gaps)


def _ranked(counts: Mapping[Caller, int], limit: int) -> tuple[RankedLocation, ...]:
    ordered = sorted(filter(counts.get, counts), key=lambda symbol: (-counts[symbol], sort_key(symbol)))
    return tuple(RankedLocation(*location(symbol), counts[symbol]) for symbol in ordered[:limit])


def location(caller: Caller) -> tuple[str, int, str | None]:
    """The fields of a `Location`: path, line and qualified name."""
    if isinstance(caller, File):
        return display_path(caller.path), 1, None
    return display_path(caller.file.path), caller.definition.line, caller.qualified
