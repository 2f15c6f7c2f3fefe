"""The answers about a whole repository as text, Mermaid and GraphML."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby

from reports.commands.map import gaps, joined
from reports.structure import (
    Architecture,
    DeadCode,
    Export,
    Flows,
    Hubs,
    Large,
    Location,
    RankedLocation,
    SurprisingLink,
    UntestedHub,
)
from review.english import count


def hubs_text(found: Hubs) -> str:
    hubs = _ranking("Most called, by callers outside tests", found.hubs)
    bridges = _ranking("Bridges, by the other parts that call them", found.bridges)
    return joined([hubs or ["No calls found."], bridges, gaps(found.incomplete)])


def large_text(found: Large) -> str:
    parts = ("functions", found.functions), ("classes", found.classes), ("files", found.files)
    blocks = [_ranking(f"Largest {noun}, in lines", rows) for noun, rows in parts]
    return joined([*blocks, [] if found.files else ["No code found outside tests."], gaps(found.incomplete)])


def dead_code_text(found: DeadCode) -> str:
    blocks = [
        [confidence.capitalize(), *(f"  {_where(row)}: {row.reason}" for row in rows)]
        for confidence, rows in groupby(found.results, lambda row: row.confidence)
    ]
    totals = [_total(len(found.results), found.total, "unused definition")]
    if found.left_out:
        totals.append(f"--all adds {found.left_out:,} that a test, a framework or another project may use.")
    return joined([*blocks, totals, gaps(found.incomplete)])


def flows_text(found: Flows) -> str:
    blocks = [
        [
            f"{row.kind}  {_where(row)}",
            f"  reaches {count(row.definitions, 'definition')} in {count(row.files, 'file')}",
            *([f"  {' > '.join(row.steps)}"] if row.steps else []),
        ]
        for row in found.results
    ]
    total = _total(len(found.results), found.total, "touched flow" if found.of_change else "flow")
    return joined([*blocks, [total], gaps(found.incomplete)])


def architecture_text(found: Architecture, *, has_limit_flag: bool = True) -> str:
    blocks = [
        [
            community.name,
            f"  {count(len(community.files), 'file')}, around {', '.join(community.files[:3])}",
            f"  links: {community.links_inside:,} inside, {community.links_in:,} in, {community.links_out:,} out",
        ]
        for community in found.communities
    ]
    coupling = [f"  {pair.links:>6,}  {pair.source} -> {pair.target}" for pair in found.coupling]
    counted = _total(len(found.communities), found.total, "part", has_limit_flag=has_limit_flag)
    total = counted if found.total else "No code found outside tests."
    heading = ["Strongest coupling, in links from a caller to a callee"] if coupling else []
    findings = _surprising(found.surprising_links), _untested(found.untested_hubs)
    return joined([*blocks, [*heading, *coupling], *(findings if found.total else ()), [total], gaps(found.incomplete)])


def _untested(hubs: Sequence[UntestedHub]) -> list[str]:
    lines = []
    for doubt, group in groupby(hubs, lambda hub: hub.doubt):
        lines += _ranking(", ".join(filter(None, ["Hubs that no test reaches", doubt, "by callers"])), [*group])
    return lines or ["Found no hub that is out of every test's reach."]


def _surprising(links: Sequence[SurprisingLink]) -> list[str]:
    lines = ["Surprising links" if links else "Found no surprising link."]
    for link in links:
        call = f"{link.caller.symbol or '(top level)'} uses {link.callee.symbol}"
        lines += [
            f"  {link.source} -> {link.target}: {link.reason}",
            f"    {link.caller.path}:{link.caller.line}  {call}",
        ]
    return lines


def mermaid(found: Architecture) -> str:
    ids = {community.name: f"c{number}" for number, community in enumerate(found.communities)}
    nodes = [
        f'{ids[part.name]}["{mermaid_text(part.name)}<br>{count(len(part.files), "file")}"]'
        for part in found.communities
    ]
    edges = [f"{ids[pair.source]} -->|{pair.links}| {ids[pair.target]}" for pair in found.coupling]
    return "\n    ".join(["flowchart LR", *nodes, *edges])


def graphml(found: Export) -> str:
    from networkx import MultiDiGraph, generate_graphml

    graph: MultiDiGraph[str] = MultiDiGraph()
    for node in found.nodes:
        fields = {key: value for key, value in asdict(node).items() if key != "id" and value is not None}
        attributes = {key: _xml(value) if isinstance(value, str) else value for key, value in fields.items()}
        graph.add_node(node.id, **attributes)
    for number, edge in enumerate(found.edges):
        graph.add_edge(edge.source, edge.target, key=f"e{number}", kind=edge.kind)
    return "\n".join(generate_graphml(graph))


def mermaid_text(text: str) -> str:
    """Escapes a node's label, in which Mermaid would read HTML and Markdown."""
    return re.sub(r"[^\w /.+()-]|(?<![^\W_])_|_(?![^\W_])|^[ +-]|[.)](?= )", lambda match: f"#{ord(match[0])};", text)


def _xml(text: str) -> str:
    """Escapes control characters, most of which XML has no way to write."""
    return re.sub("[\x00-\x1f\ufffe\uffff]", lambda match: ascii(match[0])[1:-1], text)


def _ranking(heading: str, rows: Sequence[RankedLocation]) -> list[str]:
    return [heading, *(f"  {row.count:>6,}  {_where(row)}" for row in rows)] if rows else []


def _where(location: Location) -> str:
    return f"{location.path}:{location.line}  {location.symbol}" if location.symbol else location.path


def _total(shown: int, total: int, noun: str, *, has_limit_flag: bool = True) -> str:
    advice = "; raise --limit for more" if has_limit_flag else ""
    rest = f" The first {shown:,} are listed{advice}." if shown < total else ""
    return f"{count(total, noun)}.{rest}"
