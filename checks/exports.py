"""Exports that a change withdraws while other files import them: constants, re-exports, and lost `export` keywords."""

from codemap.code_map import CodeMap
from codemap.facts import EXPORTED, TOP
from codemap.symbols import File
from review.diff import FileDiff
from review.english import join_names
from review.finding import Hit


def withdrawn(old: File, new: File | None) -> dict[str, int]:
    """The names that a file exported and no longer does, with their old lines."""
    if new is None or (TOP, "*") in new.names:
        return {}
    kept = _exports(new)
    return {name: line for name, line in _exports(old).items() if name not in kept}


def export_hit(code_map: CodeMap, diff: FileDiff, name: str, line: int) -> Hit | None:
    """A hit if some file still imports the name from this one. `code_map` is the map after the change."""
    places = [
        f"{file.path}:{entry.line}"
        for file in code_map.index.mentioning(name, diff.path)
        for entry in file.facts.imports
        if entry.member == name != "default"
        if (module := code_map.resolver.modules(file).find(entry.module, file)) and module.paths == (diff.path,)
    ]
    if not places:
        return None
    # The map does not see all that CommonJS exports.
    is_common_js = b"exports" in (code_map.index.tree.read(diff.path) or b"")
    return Hit(
        check="map/removed-symbol",
        strength="loose" if is_common_js else "precise",
        specialist="quality",
        path=diff.path,
        line=line,
        end_line=line,
        side="old",
        title=f"`{name}` is no longer exported but still imported in {places[0]}",
        message=f"Nothing exports it any more for {join_names(places)}. Update that code, or keep the export.",
    )


def _exports(file: File) -> dict[str, int]:
    parts = ((*binding.name.partition("."), binding.line) for binding in file.facts.bindings)
    return {name: line for owner, _, name, line in parts if owner == EXPORTED}
