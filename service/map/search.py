"""Searches one repository or several, by name or by meaning, and gives the answer as plain rows."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from codemap.code_map import CodeMap, site_of
from codemap.resolution.resolved import Confidence
from codemap.search.fulltext import Progress
from codemap.symbols import Symbol
from reports.commands.search import SearchAnswer, SearchResult
from review.errors import BadInput
from service.map.gaps import repository_gaps
from service.map.load import open_map, root_of
from service.map.rows import display_path, rows
from service.map.semantic import SearchModel, no_progress, ranking
from service.map.symbols import all_symbols

Maps = Mapping[Path, CodeMap]
"""Repositories by their folders."""


@contextmanager
def open_maps(repos: Sequence[Path], rev: str | None, cache: Path) -> Iterator[Maps]:
    """Opens each repository once, however often it is named. With none, the one around the current folder."""
    roots = dict.fromkeys(map(root_of, repos) if repos else [root_of(None)])
    with ExitStack() as stack:
        yield {root: stack.enter_context(open_map(root, rev, cache)) for root in roots}


def by_name(maps: Maps, text: str, limit: int, limit_name: str = "--limit") -> SearchAnswer:
    """Definitions whose full name holds every word, in any letter case. The closest names come first."""
    if not (words := text.lower().split()):
        raise BadInput("There is nothing to search for. Give a part of a name.")

    def distance(found: tuple[Path, Symbol]) -> tuple[bool, bool, int]:
        _, symbol = found
        return words[-1] not in symbol.name.lower(), symbol.file.holds_tests, len(symbol.name)

    everything = ((root, symbol) for root, code_map in maps.items() for symbol in all_symbols(code_map))
    found = [(root, symbol) for root, symbol in everything if all(word in symbol.qualified.lower() for word in words)]
    matches = tuple(_match(maps, root, symbol, "certain") for root, symbol in sorted(found, key=distance)[:limit])
    cut = [f"Only the first {limit} of {len(found):,} are listed. Raise {limit_name}."] if len(found) > limit else []
    return SearchAnswer("name", matches, (*cut, *_gaps(maps)), several=len(maps) > 1)


def by_meaning(
    maps: Maps, question: str, limit: int, model: SearchModel, progress: Progress = no_progress
) -> SearchAnswer:
    """The definitions that best fit a question in plain words."""
    found, embedded, notes = ranking(maps, question, model, limit, progress)
    matches = tuple(
        _match(maps, root, symbol, "likely" if close else "possible", round(score, 3))
        for root, symbol, score, close in found
    )
    method = "full text and embeddings" if embedded else "full text"
    return SearchAnswer(method, matches, (*notes, *_gaps(maps)), several=len(maps) > 1)


def _match(maps: Maps, root: Path, symbol: Symbol, confidence: Confidence, score: float | None = None) -> SearchResult:
    [row] = rows(maps[root].index, [site_of(symbol, confidence)])
    return SearchResult(display_path(str(root)), row, score)


def _gaps(maps: Maps) -> Iterator[str]:
    for root, code_map in maps.items():
        where = f"{display_path(str(root))}: " if len(maps) > 1 else ""
        yield from (where + gap for gap in repository_gaps(code_map.index))
