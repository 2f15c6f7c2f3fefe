"""Groups of files that call each other more than they call the rest."""

from collections import Counter
from collections.abc import Sequence

from codemap.structure.call_graph import CallGraph, file_of
from codemap.symbols import File

SEED = 0

FileLinks = Counter[tuple[File, File]]


def links(call_graph: CallGraph) -> FileLinks:
    """For each two files outside tests, how many pairs of caller and callee lead from the one to the other."""
    pairs = ((file_of(caller), callee.file) for caller, callees in call_graph.callees.items() for callee in callees)
    return Counter((a, b) for a, b in pairs if a is not b and not (a.holds_tests or b.holds_tests))


def communities(files: Sequence[File], weights: FileLinks) -> list[list[File]]:
    """The groups of two or more among `files`, by the Louvain method."""
    from networkx import Graph
    from networkx.algorithms.community import louvain_communities

    # Louvain walks sets of nodes, and only a set of numbers has the same order in every run.
    numbers = {file: number for number, file in enumerate(files)}
    graph: Graph[int] = Graph()
    graph.add_nodes_from(numbers.values())
    for a, b in sorted((numbers[a], numbers[b]) for a, b in weights if a in numbers and b in numbers):
        graph.add_edge(a, b, weight=weights[files[a], files[b]] + weights[files[b], files[a]])
    groups = sorted(map(sorted, louvain_communities(graph, seed=SEED)))
    return [[files[number] for number in group] for group in groups if len(group) > 1]
