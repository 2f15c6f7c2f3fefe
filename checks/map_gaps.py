"""What the map could not read, and which changed signatures may have callers there."""

from collections.abc import Collection, Iterator, Sequence

from checks.references import MAX_SYMBOLS, by_name, is_compared
from codemap.code_map import CodeMap
from codemap.facts import PARTLY_READ
from codemap.index import Index
from codemap.registry import is_built_in
from codemap.symbols import Symbol
from review.diff import FileDiff
from review.globs import matches
from review.impact import Gaps, Signature
from review.policy.triage import BUILT_IN

RELAXED = (("required", "optional"), ("keyword", "optional_keyword"))


def find_gaps(before: CodeMap, after: CodeMap, diff: Sequence[FileDiff]) -> Gaps:
    """Lists what the map could not read.

    Ask this after the map's other questions, since only the files that they needed are known to be unreadable.
    """
    index = after.index
    families = {
        language.family
        for file in diff
        if is_built_in(file.path) and (language := index.registry.language_of(file.path))
    }
    absent = [path for path in index.absent if _counts(path) and index.paths[path].family in families]
    lacking = {index.paths[path].family for path in absent}
    changed = {file.old_path or file.path for file in diff}
    unsearched, partly, unfollowed = [], [], []
    for number, (path, symbol) in enumerate(_breaking(before.index, index, diff)):
        signature = Signature(path=path, name=symbol.qualified)
        # A constructor is called by its class's name.
        word = symbol.parent.name if symbol.parent and symbol.name.startswith("__") else symbol.name
        family = symbol.file.language.family
        if family in lacking:
            unsearched.append(signature)
        elif number >= MAX_SYMBOLS:
            partly.append(signature)
        elif any(
            _is_unread(index, file.path) for file in index.mentioning(word, path) if file.language.family == family
        ):
            unsearched.append(signature)
        elif lost := _lost_imports(before, symbol, changed):
            unsearched.append(signature)
            unfollowed += lost
        elif word in index.cut_short:
            partly.append(signature)
    unreadable = sorted(file.path for file in index.loaded if _is_unread(index, file.path))
    return Gaps(
        first_absent=min(absent, default=""),
        absent_files=len(absent),
        unreadable=[path for path in unreadable if path not in index.absent],
        unfollowed=sorted(set(unfollowed)),
        unsearched=unsearched,
        partly_searched=partly,
    )


def _lost_imports(code_map: CodeMap, symbol: Symbol, changed: Collection[str]) -> list[str]:
    """A line of each unchanged file that likely uses a symbol through an import whose module is a guess."""
    if symbol.is_member or not symbol.file.language.project_settings:
        return []
    sites = [site for site in (*code_map.importers(symbol), *code_map.callers(symbol)) if site.confidence == "likely"]
    guessed = {path for path, _ in code_map.index.lost_imports if path not in changed and _counts(path)}
    return [
        *{
            site.file.path: f"{site.file.path}:{site.line}" for site in reversed(sites) if site.file.path in guessed
        }.values()
    ]


def _is_unread(index: Index, path: str) -> bool:
    return _counts(path) and index.file(path).facts.fault not in ("", PARTLY_READ)


def _counts(path: str) -> bool:
    """Whether it matters that the map could not read this file.

    Vendored and generated code does not call the project's own, and no review waits for an optional language.
    """
    return is_built_in(path) and not any(matches(path, globs) for globs in BUILT_IN.values())


def _breaking(before: Index, after: Index, diff: Sequence[FileDiff]) -> Iterator[tuple[str, Symbol]]:
    """Each public definition that is gone, or that an old call may no longer fit, with its file's new path."""
    for file in diff:
        old_path = file.old_path or file.path
        now = after.file(file.path) if file.path in after.paths else None
        if not is_compared(file) or old_path not in before.paths or (now and _is_unread(after, now.path)):
            continue
        was, new = before.file(old_path), by_name(now)
        for name, symbol in by_name(was).items():
            private = symbol.name.startswith("_") and not symbol.name.endswith("__")
            gone_with_parent = (
                symbol.parent and symbol.parent.definition.kind == "class" and symbol.parent.qualified not in new
            )
            if not (
                private or was.holds_tests or gone_with_parent or (name in new and _only_widens(symbol, new[name]))
            ):
                yield file.path, symbol


def _only_widens(old: Symbol, new: Symbol) -> bool:
    was, now = old.definition.parameters, new.definition.parameters
    kept = all(
        before.name == after.name and (before.kind == after.kind or (before.kind, after.kind) in RELAXED)
        for before, after in zip(was, now, strict=False)
    )
    return kept and len(now) >= len(was) and all(added.kind not in ("required", "keyword") for added in now[len(was) :])
