"""The answer of `impact` as definitions and the calls between them, for drawing."""

from collections.abc import Iterator, Mapping, Sequence

from checks.secrets import mask
from codemap.code_map import CodeMap
from reports.commands.map import Answer, Row
from reports.picture.blast import Affected, Radius
from reports.picture.page import Look
from service.map.load import ChangeMaps
from service.map.rows import display_path
from service.map.symbols import impact, impact_of_change

Key = tuple[str, str | None]
"""A path and the name of a definition in it."""


def radius_of_symbol(code_map: CodeMap, name: str, depth: int) -> Radius:
    return _radius(name, impact(code_map, name, depth), [code_map])


def radius_of_change(change: ChangeMaps, depth: int) -> Radius:
    return _radius(None, impact_of_change(change, depth), [change.after, change.before])


def _radius(subject: str | None, answer: Answer, code_maps: Sequence[CodeMap]) -> Radius:
    """Turns an answer into a radius. `code_maps` are those that it came from, the newest first."""
    affected: dict[Key, Affected] = {}
    for row in answer.matched:
        removed = not code_maps[0].find(f"{row.path}::{row.symbol}")
        affected.setdefault((row.path, row.symbol), _affected(row._replace(depth=0), "changed", removed=removed))
    # A caller stands where it is surest, so that a doubtful call does not hide a certain one farther away.
    for row in sorted(answer.results, key=lambda row: row.confidence == "possible"):
        affected.setdefault((row.path, row.symbol), _affected(row, _look(row, code_maps[0])))
    calls = dict.fromkeys(_calls(answer.results, affected, code_maps))
    return Radius(subject, tuple(affected.values()), tuple(calls), answer.incomplete)


def _affected(row: Row, look: Look, *, removed: bool = False) -> Affected:
    """A row as a node of the picture. Its name is masked, since a test's title is free text."""
    return Affected(row.path, row.line, row.symbol and mask(row.symbol), row.depth, look, row.confidence, removed)


def _look(row: Row, code_map: CodeMap) -> Look:
    if row.confidence == "possible":
        return "possible"
    file = code_map.index.file(row.path) if row.path in code_map.index.paths else None
    is_test = file and (
        file.holds_tests or any(symbol.is_test for symbol in code_map.find(f"{row.path}::{row.symbol}"))
    )
    return "test" if is_test else "plain"


def _calls(
    rows: Sequence[Row], affected: Mapping[Key, Affected], code_maps: Sequence[CodeMap]
) -> Iterator[tuple[Affected, Affected]]:
    """Yields each caller with its callee. An answer's rows do not say what they call, so the map is asked again."""
    for depth in sorted({row.depth for row in rows}):
        callers = {(row.path, row.line): affected[row.path, row.symbol] for row in rows if row.depth == depth}
        unexplained = set(callers)
        for (path, name), callee in affected.items():
            # `impact` follows only the first callers of a level, and asking about the others would be slow.
            if callee.depth == depth - 1 and callee.look != "possible" and (unexplained or depth == 1):
                code_map = code_maps[-1 if callee.removed else 0]
                for site in (site for symbol in code_map.find(f"{path}::{name}") for site in code_map.callers(symbol)):
                    caller = callers.get(place := (display_path(site.file.path), site.line))
                    if caller and (site.confidence != "possible" or caller.look == "possible"):
                        unexplained.discard(place)
                        yield caller, callee
