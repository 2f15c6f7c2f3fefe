"""Finds definitions by what they do, with embeddings where they can be had and with full text in any case."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from codemap.code_map import CodeMap
from codemap.search.fulltext import Progress, Repository, candidates
from codemap.search.passages import words_of
from codemap.search.ranking import rank
from codemap.search.vectors import vectors
from codemap.symbols import Symbol
from integrations import embeddings
from integrations.embeddings import Embedder
from review.english import count, how_to_install
from review.errors import BadInput

MAX_QUICK_EMBEDDINGS = 1_000
"""The most definitions to embed for someone who sees no progress. They take seconds."""
PREPARE = "Run `tercet map build --meaning` in the repository, once."


class SearchModel(NamedTuple):
    embedder: Embedder | None
    max_new: int | None = None
    """If more definitions than this lack a vector, the search does without them."""
    why_not: str | None = None
    """Why there is no embedder, with the cure. None if it was turned off."""


class RankedSymbol(NamedTuple):
    root: Path
    symbol: Symbol
    score: float
    close: bool


class Ranking(NamedTuple):
    found: list[RankedSymbol]
    embedded: bool
    notes: tuple[str, ...]


def open_model(name: str | None, *, may_wait: bool) -> SearchModel:
    """Opens the embedding model. Only if the caller `may_wait` is it downloaded, or a large project embedded."""
    name = (name or "").strip() or embeddings.DEFAULT_MODEL
    if name.lower() == "none":
        return SearchModel(None)
    if not embeddings.installed():
        return SearchModel(None, why_not=f"Embeddings need the `search` extra. {how_to_install('search')}")
    files = embeddings.find_model(name)
    if may_wait:
        return SearchModel(Embedder(files or embeddings.download_model(name)))
    if not files:
        return SearchModel(None, why_not=f"The model {name} is not downloaded yet. {PREPARE}")
    return SearchModel(Embedder(files), MAX_QUICK_EMBEDDINGS)


def no_progress(activity: str, done: int, total: int) -> None:
    pass


def ranking(
    maps: Mapping[Path, CodeMap], question: str, model: SearchModel, limit: int, progress: Progress = no_progress
) -> Ranking:
    """The best definitions of all the repositories, which `maps` holds by their folders."""
    if not words_of(question):
        raise BadInput("There is nothing to search for. Say in a few words what the code does.")
    repositories = [Repository(root, code_map.index) for root, code_map in maps.items()]
    everything = candidates(repositories, question, progress)
    similarities, why_not = None, model.why_not
    if model.embedder:
        texts, cache = [candidate.summary for candidate in everything], repositories[0].code.store.path.parent
        if (known := vectors(texts, model.embedder, cache, progress, model.max_new)) is None:
            why_not = f"Too many definitions have no embedding yet. {PREPARE}"
        else:
            similarities = model.embedder.similarities(" ".join(words_of(question)), known)
    found = [
        RankedSymbol(best.root, maps[best.root].index.file(best.path).symbols[best.scope], score, close)
        for best, score, close in rank(question, everything, similarities)[:limit]
    ]
    return Ranking(found, similarities is not None, (f"Only full text was searched. {why_not}",) if why_not else ())


def prepare(root: Path, code_map: CodeMap, model: SearchModel, progress: Progress) -> str:
    """Indexes a repository ahead of its first question, and says what is ready."""
    everything = candidates([Repository(root, code_map.index)], "", progress)
    ready = f"{count(len(everything), 'definition')} can be searched by full text"
    if not model.embedder:
        return f"{ready}. {model.why_not or ''}".strip()
    vectors([candidate.summary for candidate in everything], model.embedder, code_map.index.store.path.parent, progress)
    return f"{ready} and embeddings."
