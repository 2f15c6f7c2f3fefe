"""Finds definitions by what they do, with embeddings where they can be had and with full text in any case."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from codemap.search.fulltext import Progress, Repository, candidates
from codemap.search.passages import words_of
from codemap.search.ranking import rank
from codemap.search.vectors import vectors
from codemap.symbols import Symbol
from integrations import embeddings
from integrations.embeddings import Embedder
from review.english import count, how_to_install
from review.errors import BadInput
from service.map.load import Mapped

MAX_UNASKED = 1_000
"""The most definitions to embed for someone who sees no progress. They take seconds."""
PREPARE = "Run `tercet map build --meaning` in the repository, once."


class SearchModel(NamedTuple):
    embedder: Embedder | None
    max_new: int | None = None
    """If more definitions than this lack a vector, the search does without them."""
    lack: str | None = None
    """Why there is no embedder, with the cure. None if it was turned off."""


class Found(NamedTuple):
    root: Path
    symbol: Symbol
    score: float
    close: bool


class Ranking(NamedTuple):
    found: list[Found]
    embedded: bool
    notes: tuple[str, ...]


def open_model(name: str | None, *, patient: bool) -> SearchModel:
    """Only for a `patient` caller is a model downloaded, or a large project embedded."""
    name = (name or "").strip() or embeddings.DEFAULT_MODEL
    if name.lower() == "none":
        return SearchModel(None)
    if not embeddings.installed():
        return SearchModel(None, lack=f"Embeddings need the `search` extra. {how_to_install('search')}")
    files = embeddings.find_model(name)
    if patient:
        return SearchModel(Embedder(files or embeddings.download_model(name)))
    if not files:
        return SearchModel(None, lack=f"The model {name} is not downloaded yet. {PREPARE}")
    return SearchModel(Embedder(files), MAX_UNASKED)


def no_progress(activity: str, done: int, total: int) -> None:
    pass


def ranking(
    maps: Mapping[Path, Mapped], question: str, model: SearchModel, limit: int, progress: Progress = no_progress
) -> Ranking:
    """The best definitions of all the repositories, which `maps` holds by their folders."""
    if not words_of(question):
        raise BadInput("There is nothing to search for. Say in a few words what the code does.")
    repositories = [Repository(root, mapped.atlas.index, mapped.store) for root, mapped in maps.items()]
    everything = candidates(repositories, question, progress)
    similarities, lack = None, model.lack
    if model.embedder:
        texts, cache = [candidate.summary for candidate in everything], repositories[0].store.path.parent
        if (known := vectors(texts, model.embedder, cache, progress, model.max_new)) is None:
            lack = f"Too many definitions have no embedding yet. {PREPARE}"
        else:
            similarities = model.embedder.similarities(" ".join(words_of(question)), known)
    found = [
        Found(best.root, maps[best.root].atlas.index.file(best.path).symbols[best.scope], score, close)
        for best, score, close in rank(question, everything, similarities)[:limit]
    ]
    return Ranking(found, similarities is not None, (f"Only full text was searched. {lack}",) if lack else ())


def prepare(root: Path, mapped: Mapped, model: SearchModel, progress: Progress) -> str:
    """Indexes a repository ahead of its first question, and says what is ready."""
    everything = candidates([Repository(root, mapped.atlas.index, mapped.store)], "", progress)
    ready = f"{count(len(everything), 'definition')} can be searched by full text"
    if not model.embedder:
        return f"{ready}. {model.lack or ''}".strip()
    vectors([candidate.summary for candidate in everything], model.embedder, mapped.store.path.parent, progress)
    return f"{ready} and embeddings."
