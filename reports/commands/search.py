"""What a search found, for people and as JSON."""

from posixpath import join
from typing import NamedTuple

from reports.commands import map as answers
from reports.commands.map import Answer, Row, gaps, joined
from review.english import count


class SearchResult(NamedTuple):
    repo: str
    row: Row
    score: float | None
    """None in a search by name."""


class SearchAnswer(NamedTuple):
    method: str
    """`name`, `full text`, or `full text and embeddings`."""
    results: tuple[SearchResult, ...]
    incomplete: tuple[str, ...]
    several: bool
    """Whether more than one repository was searched."""


def document(matches: SearchAnswer) -> dict[str, object]:
    results = [
        row._asdict() | {"repo": repo} | ({} if score is None else {"score": score})
        for repo, row, score in matches.results
    ]
    return {"results": results, "matched": [], "incomplete": list(matches.incomplete), "method": matches.method}


def listing(matches: SearchAnswer) -> str:
    rows = tuple(
        row._replace(path=join(repo, row.path)) if matches.several else row for repo, row, _ in matches.results
    )
    if matches.method == "name":
        return answers.listing(Answer((), rows, matches.incomplete), "definition")
    lines = []
    for place, row in enumerate(rows, 1):
        weak = "" if row.confidence == "likely" else "  (a weak match)"
        lines += [f"{place:>3}. {row.path}:{row.line}  {row.symbol}{weak}", f"       {row.text}"]
    total = f"{count(len(rows), 'definition')}, best first," if rows else "No definitions found"
    return joined([lines, [f"{total} by {matches.method}.", *gaps(matches.incomplete)]])
