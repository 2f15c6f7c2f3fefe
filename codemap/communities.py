"""Groups of files that call each other more than they call the rest."""

from collections import Counter
from collections.abc import Mapping
from posixpath import basename, dirname, splitext

from codemap.network import Network, file_of
from codemap.symbols import File

SEED = 0
MAX_FOLDERS_IN_NAME = 2


def links(network: Network) -> Counter[tuple[File, File]]:
    """For each two files outside tests, how many pairs of caller and callee lead from the one to the other."""
    pairs = ((file_of(caller), callee.file) for caller, callees in network.callees.items() for callee in callees)
    return Counter((a, b) for a, b in pairs if a is not b and not (a.holds_tests or b.holds_tests))


def communities(weights: Counter[tuple[File, File]]) -> dict[str, list[File]]:
    """The groups of files by name, the largest first. A file with no link is in none."""
    from networkx import Graph
    from networkx.algorithms.community import louvain_communities

    # Louvain walks sets of nodes, and only a set of numbers has the same order in every run.
    files = sorted({file for pair in weights for file in pair}, key=lambda file: file.path)
    numbers = {file: number for number, file in enumerate(files)}
    graph: Graph[int] = Graph()
    graph.add_nodes_from(numbers.values())
    for a, b in sorted((numbers[a], numbers[b]) for a, b in weights):
        graph.add_edge(a, b, weight=weights[files[a], files[b]] + weights[files[b], files[a]])
    groups = sorted(map(sorted, louvain_communities(graph, seed=SEED)), key=lambda group: (-len(group), group))
    named: dict[str, list[File]] = {}
    for group in groups:
        strength = {files[number].path: sum(edge["weight"] for edge in graph[number].values()) for number in group}
        name, centre = _name(strength), max(strength, key=strength.__getitem__)
        choices = name, f"{name} ({splitext(basename(centre))[0]})", f"{name} ({centre})"
        named[next(choice for choice in choices if choice not in named)] = [files[number] for number in group]
    return named


def _name(strength: Mapping[str, int]) -> str:
    """Names a group for the deepest folders whose files hold a good share of its links."""
    held: Counter[str] = Counter()
    for path, count in strength.items():
        held.update(dict.fromkeys(_folders(path), count))
    large = [folder for folder, count in held.most_common() if count >= sum(strength.values()) / 4]
    deepest = [folder for folder in large if not any(other.startswith(f"{folder}/") for other in large)]
    return " + ".join(deepest[:MAX_FOLDERS_IN_NAME]) or "top folder"


def _folders(path: str) -> list[str]:
    return [folder, *_folders(folder)] if (folder := dirname(path)) else []
