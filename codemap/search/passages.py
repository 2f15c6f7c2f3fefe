"""The words by which a definition is found."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from codemap.symbols import File, Symbol

WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")
PREAMBLE = re.compile(r"\s*[#/*@;%'\[<-]")
"""How a comment, a decorator or an attribute starts, in any language."""
MAX_LINES = 300
MAX_LINE_LENGTH = 500
MAX_SUMMARY_WORDS = 64


class Passage(NamedTuple):
    scope: int
    """Which of the file's definitions it is."""
    summary: str
    """What a model reads: the full name, then the first words of the code."""
    name: str
    owner: str
    path: str
    body: str
    """Each word once, so that a variable counts no more for being used often."""


def words_of(text: str) -> list[str]:
    """Splits prose and identifiers alike: `parseHTTP_date` is `parse`, `http` and `date`."""
    return " ".join(WORD.findall(text)).lower().split()


def passages(file: File, text: str) -> Iterator[Passage]:
    lines = [line[:MAX_LINE_LENGTH] for line in text.split("\n")]
    path = " ".join(words_of(file.path.rpartition(".")[0]))
    symbols = [symbol for symbol in file.symbols if symbol.definition.kind != "scope"]
    members: dict[int, list[Symbol]] = {}
    for symbol in symbols:
        if symbol.parent and symbol.parent.definition.kind == "class":
            members.setdefault(symbol.parent.scope, []).append(symbol)
    for symbol in symbols:
        name, owner = words_of(symbol.name), words_of(symbol.qualified.removesuffix(symbol.name))
        body = words_of("\n".join(islice(_own_lines(symbol, members.get(symbol.scope, ()), lines), MAX_LINES)))
        yield Passage(
            scope=symbol.scope,
            summary=f"{' '.join([*owner, *name])}: {' '.join(body[:MAX_SUMMARY_WORDS])}",
            name=_with_compounds(name),
            owner=_with_compounds(owner),
            path=path,
            body=" ".join(dict.fromkeys(body)),
        )


def _own_lines(symbol: Symbol, members: Sequence[Symbol], lines: Sequence[str]) -> Iterator[str]:
    """A definition with the comments above it. Of each of its members, only the first line."""
    start = min(symbol.definition.line - 1, len(lines))
    while start > 0 and PREAMBLE.match(lines[start - 1]):
        start -= 1
    for member in members:
        yield from lines[start : member.definition.line]
        start = max(start, member.definition.end_line)
    yield from lines[start : symbol.definition.end_line]


def _with_compounds(words: Sequence[str]) -> str:
    """Adds each pair as one word, so that `websocket` finds `WebSocketHandler`."""
    return " ".join([*words, *map("".join, pairwise(words))])
