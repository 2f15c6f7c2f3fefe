"""The code map's answers, for people and as JSON."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from review.english import count, plural

MAX_MATCHED = 10


class Row(NamedTuple):
    path: str
    line: int
    symbol: str | None
    """The definition there, or around it. None at a file's top level."""
    confidence: str
    depth: int = 1
    text: str = ""


class Answer(NamedTuple):
    matched: tuple[Row, ...]
    """What the question was taken to be about."""
    results: tuple[Row, ...]
    incomplete: tuple[str, ...]


class Status(NamedTuple):
    files: int
    cached: int
    parsed: int | None
    """By the build that just ran."""
    languages: Mapping[str, int]
    incomplete: tuple[str, ...]
    cache: str | None
    """None where it cannot be written."""
    cache_bytes: int


def document(answer: Answer) -> dict[str, object]:
    return {
        "results": [row._asdict() for row in answer.results],
        "matched": matched_json(answer.matched),
        "incomplete": list(answer.incomplete),
    }


def matched_json(rows: Iterable[Row]) -> list[dict[str, object]]:
    return [{"path": row.path, "line": row.line, "symbol": row.symbol} for row in rows]


def listing(answer: Answer, noun: str, *, of_change: bool = False) -> str:
    """The answer as text. `noun` names one result."""
    found = f"{count(len(answer.results), noun)} in {count(len({row.path for row in answer.results}), 'file')}."
    total = found if answer.results else f"No {plural(noun)} found."
    return joined([_subject(answer, of_change), *_groups(answer), [total, *gaps(answer.incomplete)]])


def summary(status: Status) -> str:
    languages = ", ".join(f"{name} {files:,}" for name, files in status.languages.items())
    lines = [f"{count(status.files, 'file')}: {languages}." if languages else "No code that the map reads."]
    if status.parsed is not None:
        lines.append(f"Parsed {status.parsed:,}; {status.files - status.parsed:,} needed no parsing.")
    elif status.files:
        later = " The rest are parsed when needed, or by `tercet map build`." if status.cached < status.files else ""
        lines.append(f"{status.cached:,} in the cache.{later}")
    if status.cache:
        lines.append(f"Cache: {status.cache} ({status.cache_bytes / 1e6:.1f} MB)")
    else:
        lines.append("The cache cannot be written, so nothing is kept. Set TERCET_HOME to a folder of your own.")
    return joined([[*lines, *gaps(status.incomplete)]])


def _subject(answer: Answer, of_change: bool) -> list[str]:
    names = [f"{row.path}::{row.symbol} (line {row.line})" if row.symbol else row.path for row in answer.matched]
    if of_change:
        heading = f"The change touches {count(len(names), 'symbol')}{':' if names else '.'}"
    elif len(names) > 1:
        heading = (
            f"The name matches {len(names):,} symbols, and the answer covers them all. To pick one, give it whole:"
        )
    else:
        return names
    rest = [f"and {len(names) - MAX_MATCHED:,} more"] if len(names) > MAX_MATCHED else []
    return [heading, *(f"  {name}" for name in (*names[:MAX_MATCHED], *rest))]


def _groups(answer: Answer) -> Iterator[list[str]]:
    for (depth, confidence), group in groupby(answer.results, lambda row: (row.depth, row.confidence)):
        lines = [confidence.capitalize() + (f", {depth} steps away" if depth > 1 else "")] if answer.matched else []
        for path, rows in groupby(group, lambda row: row.path):
            lines.append(f"  {path}")
            lines += [f"  {row.line:>6}  {row.symbol or '(top level)'}:  {row.text}" for row in rows]
        yield lines


def gaps(reasons: tuple[str, ...]) -> list[str]:
    return ["This may be incomplete:", *(f"  {reason}" for reason in reasons)] if reasons else []


def joined(blocks: Iterable[list[str]]) -> str:
    """The blocks of lines as text that is safe for a terminal, with a blank line between blocks."""
    from reports.escape import visible  # JSON need not load rich.

    return "\n\n".join("\n".join(visible(line).replace("\n", r"\n") for line in block) for block in blocks if block)
