"""Sentences that say why an answer may be incomplete."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from codemap.index import Index
from review.english import join_names
from review.languages import may_be_code
from service.map.grammars import missing_grammars
from service.map.rows import display_path


def repository_gaps(index: Index) -> tuple[str, ...]:
    """The gaps in an answer about the whole repository."""
    return *unread_code(index, ()), *without_grammar(index)


def unread_code(index: Index, names: Sequence[str]) -> Iterator[str]:
    """The gaps in an answer about these names."""
    yield from fault_notes({file.path: file.facts.fault for file in index.loaded})
    if index.cut_short:
        yield f"Not followed to the end: {join_names(sorted(index.cut_short))}."
    if lost := sorted({f"{module} in {display_path(path)}" for path, module in index.lost_imports}):
        yield f"Imports that lead to no file: {join_names(lost)}. Declare any alias under `paths` in tsconfig.json."
    yield from unmapped_mentions(index, names)
    if index.absent:
        yield f"Not in this sparse or partial clone, so not read: {some_paths(index.absent)}."
    if names and (large := {path for path in index.paths if not index.tree.readable(path)} - index.absent):
        yield f"Too large or unreadable, so not searched: {some_paths(large)}."


def fault_notes(faults: Mapping[str, str | None]) -> Iterator[str]:
    """One note for each fault, with its paths. A file's fault is a few words, and a language's is whole sentences."""
    for fault in sorted(set(filter(None, faults.values()))):
        paths = some_paths(path for path in faults if faults[path] == fault)
        yield f"Not read: {paths}. {fault}" if fault[0].isupper() else f"Not fully read ({fault}): {paths}."


def without_grammar(index: Index) -> Iterator[str]:
    registry = index.registry
    if unread := [path for path in index.tree.files() if path not in index.paths and registry.entry_of(path)]:
        yield f"Not read, for want of a grammar: {some_paths(unread)}."
        yield from missing_grammars(registry, unread)


def unmapped_mentions(index: Index, names: Sequence[str]) -> Iterator[str]:
    others = [path for path in index.tree.files() if path not in index.paths and may_be_code(path)]
    if names and (found := index.paths_mentioning(names, others)):
        yield f"Also named in files that the map cannot read: {some_paths(found)}."
        yield from missing_grammars(index.registry, found)


def some_paths(paths: Iterable[str]) -> str:
    return join_names(sorted(map(display_path, paths)))
