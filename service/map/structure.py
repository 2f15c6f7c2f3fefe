"""Questions about a whole repository's shape. Tests are left out of all but the export."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from codemap.atlas import CONFIDENCE_RANK
from codemap.build import build
from codemap.flows import Entry, entries, walk
from codemap.network import Caller, Network, file_of, sort_key
from codemap.parts import Parts
from codemap.surprises import Surprise, surprises
from codemap.symbols import File, Symbol
from codemap.untested import reach_of_tests
from codemap.unused import unused
from reports.commands.map_structure import (
    Architecture,
    Community,
    Coupling,
    Dead,
    DeadCode,
    Edge,
    Export,
    Flow,
    Flows,
    Hubs,
    Large,
    Node,
    Ranked,
    Spot,
    SurprisingLink,
    UntestedHub,
    surest_first,
)
from review.english import count
from service.map.load import Mapped, MappedChange
from service.map.symbols import gaps_in, impact_of_change, shown

LIMIT = 20
MIN_HUB_CALLERS = 3


def architecture(mapped: Mapped, limit: int = LIMIT) -> Architecture:
    """The largest parts, the strongest coupling among them, and what deserves a second look."""
    parts = Parts(network_of(mapped))
    listed, between = parts.all[:limit], parts.between
    found = (
        Community(
            shown(part.name),
            tuple(shown(file.path) for file in part.files),
            links_inside=len(parts.links.get((part, part), ())),
            links_in=sum(between[other, part] for other in parts.all),
            links_out=sum(between[part, other] for other in parts.all),
        )
        for part in listed
    )
    across = sorted((-links, a.name, b.name) for (a, b), links in between.items() if a in listed and b in listed)
    coupling = [Coupling(shown(a), shown(b), -links) for links, a, b in across]
    return Architecture(
        communities=tuple(found),
        coupling=tuple(coupling[:limit]),
        total=len(parts.all),
        incomplete=_gaps(mapped),
        surprising_links=surprising_links(parts)[:limit],
        untested_hubs=untested_hubs(parts)[:limit],
    )


def surprising_links(parts: Parts) -> tuple[SurprisingLink, ...]:
    return tuple(
        SurprisingLink(
            source=shown(found.source.name),
            target=shown(found.target.name),
            links=(links := parts.between[found.source, found.target]),
            kind=found.kind,
            reason=_reason(found, links),
            caller=replace(Spot(*spot(found.caller)), line=found.line),
            callee=Spot(*spot(found.callee)),
        )
        for found in surprises(parts)
    )


def untested_hubs(parts: Parts) -> tuple[UntestedHub, ...]:
    reach = reach_of_tests(parts.network)
    return surest_first(
        UntestedHub(*spot(symbol), callers, "possible" if symbol in reach.in_any_way else "likely")
        for file in parts.home
        for symbol in file.symbols
        if symbol not in reach.from_tests and (callers := len(parts.callers(symbol))) >= MIN_HUB_CALLERS
    )


def hubs(mapped: Mapped, limit: int = LIMIT) -> Hubs:
    network = network_of(mapped)
    home = Parts(network).home
    callers = {symbol: found - {symbol} for symbol, found in network.callers.items() if not symbol.file.holds_tests}
    called: dict[Caller, int] = {symbol: len(found) for symbol, found in callers.items()}
    bridging: dict[Caller, int] = {
        symbol: len({home.get(file_of(caller)) for caller in found} - {home.get(symbol.file), None})
        for symbol, found in callers.items()
    }
    return Hubs(_ranked(called, limit), _ranked(bridging, limit), _gaps(mapped))


def large(mapped: Mapped, limit: int = LIMIT) -> Large:
    index = mapped.atlas.index
    build(index, mapped.store)
    files = [file for file in index.everything() if not file.holds_tests]
    lines: dict[str, dict[Caller, int]] = {"function": {}, "class": {}}
    for symbol in (inner for file in files for inner in file.symbols if inner.definition.kind in lines):
        lines[symbol.definition.kind][symbol] = symbol.definition.end_line - symbol.definition.line + 1
    whole: dict[Caller, int] = {file: len((index.tree.read(file.path) or b"").splitlines()) for file in files}
    return Large(
        _ranked(lines["function"], limit), _ranked(lines["class"], limit), _ranked(whole, limit), _gaps(mapped)
    )


def dead_code(mapped: Mapped, limit: int, *, possible: bool) -> DeadCode:
    build(mapped.atlas.index, mapped.store)
    found = sorted(
        unused(mapped.atlas), key=lambda candidate: (CONFIDENCE_RANK[candidate.confidence], sort_key(candidate.symbol))
    )
    wanted = [candidate for candidate in found if possible or candidate.confidence != "possible"]
    rows = (Dead(*spot(candidate.symbol), candidate.confidence, candidate.reason) for candidate in wanted[:limit])
    return DeadCode(tuple(rows), len(wanted), len(found) - len(wanted), _gaps(mapped))


def flows(mapped: Mapped, limit: int = LIMIT) -> Flows:
    network = network_of(mapped)
    walks = ((entry, walk(network, entry)) for entry in entries(network))
    found = [_flow(entry, reached, next(reversed(reached), None)) for entry, reached in walks]
    return _widest(found, limit, _gaps(mapped), of_change=False)


def flows_of_change(change: MappedChange, limit: int = LIMIT) -> Flows:
    network, impact = network_of(change.after), impact_of_change(change, depth=0)
    touched = {(row.path, row.symbol) for row in impact.matched}
    changed = {symbol for file in network.files for symbol in file.symbols if spot(symbol)[::2] in touched}
    added = {diff.path: diff.added for diff in change.diff}
    found = []
    for entry in entries(network):
        reached = walk(network, entry)
        nearest = next((node for node in reached if node in changed), None)
        if nearest or any(entry.line <= line <= entry.end_line for line in added.get(entry.file.path, ())):
            found.append(_flow(entry, reached, nearest))
    return _widest(found, limit, impact.incomplete, of_change=True)


def export(mapped: Mapped, limit: int | None = None) -> Export:
    """With a `limit`, the nodes that have the most edges."""
    network = network_of(mapped, with_tests=True)
    symbols = [symbol for file in network.files for symbol in file.symbols if symbol.definition.kind != "scope"]
    edges: list[tuple[Caller, Caller, str]] = []
    for symbol in symbols:
        edges.append((symbol.file.named_around(symbol.definition.scope) or symbol.file, symbol, "contains"))
        edges += ((caller, symbol, "calls") for caller in sorted(network.callers.get(symbol, ()), key=sort_key))
    degree = Counter(end for source, target, _ in edges for end in (source, target))
    everything: list[Caller] = [*network.files, *symbols]
    kept = sorted(everything, key=lambda node: (-degree[node], sort_key(node)))[:limit]
    ids = {node: f"n{number}" for number, node in enumerate(sorted(kept, key=sort_key))}
    cut = [f"Only {len(ids):,} of {len(everything):,} nodes are exported."] if len(ids) < len(everything) else []
    return Export(
        tuple(Node(*spot(e), ids[e], "file" if isinstance(e, File) else e.definition.kind) for e in ids),
        tuple(
            Edge(ids[source], ids[target], kind) for source, target, kind in edges if source in ids and target in ids
        ),
        (*cut, *_gaps(mapped)),
    )


def network_of(mapped: Mapped, *, with_tests: bool = False) -> Network:
    build(mapped.atlas.index, mapped.store)
    return Network(mapped.atlas, with_tests=with_tests)


def _reason(found: Surprise, links: int) -> str:
    if found.kind == "private":
        return "it uses a private name"
    if found.through:
        return f"it closes a cycle, since {shown(found.target.name)} relies on it through {shown(found.through.name)}"
    return f"{count(links, 'link')} against {found.against:,} the other way"


def _flow(entry: Entry, reached: Mapping[Caller, Caller | None], end: Caller | None) -> Flow:
    steps: list[str] = []
    while end is not None:
        steps.insert(0, end.qualified if isinstance(end, Symbol) else entry.name)
        end = reached[end]
    files = {entry.file, *map(file_of, reached)}
    definitions = sum(isinstance(node, Symbol) for node in reached)
    return Flow(
        shown(entry.file.path), entry.line, shown(entry.name), entry.kind, definitions, len(files), tuple(steps)
    )


def _widest(found: list[Flow], limit: int, gaps: tuple[str, ...], *, of_change: bool) -> Flows:
    ordered = sorted(found, key=lambda row: (-row.definitions, row.path, row.line))
    return Flows(tuple(ordered[:limit]), len(found), of_change, gaps)


def _ranked(counts: Mapping[Caller, int], limit: int) -> tuple[Ranked, ...]:
    ordered = sorted(filter(counts.get, counts), key=lambda symbol: (-counts[symbol], sort_key(symbol)))
    return tuple(Ranked(*spot(symbol), counts[symbol]) for symbol in ordered[:limit])


def spot(caller: Caller) -> tuple[str, int, str | None]:
    if isinstance(caller, File):
        return shown(caller.path), 1, None
    return shown(caller.file.path), caller.definition.line, caller.qualified


def _gaps(mapped: Mapped) -> tuple[str, ...]:
    return tuple(gaps_in(mapped.atlas.index, ()))
