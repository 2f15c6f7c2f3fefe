"""One ranking from two kinds of evidence. `bench/search.py` measures the weights."""

from collections.abc import Sequence
from typing import NamedTuple

from codemap.search.fulltext import Candidate
from codemap.search.passages import words_of

TEXT_WEIGHT = 0.25
"""The part of a score that full text gives. Embeddings give the rest."""
TEST_FACTOR = 0.8
"""A test is named in the words of a question, and would crowd out the code that it tests."""
RELATED = 0.3
"""The similarity below which a definition that shares no word is left out."""
CLOSE = 0.4


class Hit(NamedTuple):
    candidate: Candidate
    score: float
    """At most 1. It only compares the hits of one question."""
    close: bool
    """It holds most of the question's words, or the model finds the two alike."""


def rank(question: str, candidates: Sequence[Candidate], similarities: Sequence[float] | None) -> list[Hit]:
    """Returns the candidates that have anything to do with the question, the best first."""
    best = max((candidate.bm25 for candidate in candidates), default=0) or 1
    text_weight = TEXT_WEIGHT if similarities else 1
    test_factor = 1 if {"test", "tests", "tested"} & set(words_of(question)) else TEST_FACTOR
    hits = []
    for candidate, similarity in zip(candidates, similarities or [0] * len(candidates), strict=True):
        if candidate.share or similarity >= RELATED:
            score = text_weight * candidate.bm25 / best + (1 - text_weight) * similarity
            close = candidate.share > 0.5 or similarity >= CLOSE
            hits.append(Hit(candidate, score * (test_factor if candidate.in_tests else 1), close))
    return sorted(hits, key=lambda hit: (-hit.score, hit.candidate))
