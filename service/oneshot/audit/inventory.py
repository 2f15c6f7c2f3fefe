"""All that an audit knows before a model reads anything."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from checks.catalogue import categories
from checks.code import scan
from checks.measures import measures
from codemap.build import build
from codemap.code_map import CodeMap
from codemap.structure.call_graph import CallGraph
from integrations.git.folder_source import FolderSource
from review.audit import Measure, Subject
from service.oneshot.audit.scope import Search, focused, high_risk


class Survey(NamedTuple):
    subjects: list[Subject]
    measures: tuple[Measure, ...]


def scope(code_map: CodeMap, focus: Sequence[str], search: Search) -> tuple[CallGraph, FolderSource]:
    build(code_map.index)
    call_graph = CallGraph(code_map)
    return call_graph, FolderSource(code_map.index.tree, focused(call_graph, focus, search))


def survey(call_graph: CallGraph, source: FolderSource, paths: Collection[str]) -> Survey:
    """Measures the files in `paths`, which are those in scope that no rule excludes, and marks the risky ones."""
    files = [file for file in call_graph.files if file.path in paths]
    texts = {file.path: source.text(file.path) or "" for file in files}
    product = {file.path: texts[file.path] for file in files if not file.holds_tests}
    spots = {path: scan(path, text) for path, text in product.items()}
    flagged = [
        path for path in spots if any(categories()[spot.category].specialist == "security" for spot in spots[path])
    ]
    risky = high_risk(call_graph, texts, flagged)
    subjects = [
        Subject(
            path=file.path,
            lines=len(texts[file.path].splitlines()),
            symbols=sum(definition.kind != "scope" for definition in file.facts.definitions),
            high_risk=file.path in risky,
        )
        for file in files
    ]
    return Survey(subjects, measures(call_graph, product, spots))
