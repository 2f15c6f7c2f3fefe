"""The words by which a definition is found."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from codemap.facts import Definition
from codemap.parsing import notebooks
from codemap.symbols import File, Symbol
from review.languages import suffix_of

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
    path = " ".join(words_of(file.path.removesuffix(suffix_of(file.path))))
    for symbol, code in _code_by_symbol(file, text):
        spelling = file.spellings[symbol.scope]
        name, owner, body = map(words_of, (spelling, symbol.qualified.removesuffix(spelling), code))
        yield Passage(
            scope=symbol.scope,
            summary=f"{' '.join([*owner, *name])}: {' '.join(body[:MAX_SUMMARY_WORDS])}",
            name=_with_compounds(name),
            owner=_with_compounds(owner),
            path=path,
            body=" ".join(dict.fromkeys(body)),
        )


def _code_by_symbol(file: File, text: str) -> Iterator[tuple[Symbol, str]]:
    """Each definition with the comments above it. A class has only the first line of each member."""
    lines = [line[:MAX_LINE_LENGTH] for line in text.split("\n")]
    if suffix_of(file.path) == notebooks.SUFFIX:
        lines = list(map(notebooks.shown_line, lines))
    symbols = [symbol for symbol in file.symbols if symbol.definition.kind != "scope"]
    edges = {line for symbol in symbols for line in (symbol.definition.line, symbol.definition.end_line)}
    preambles = {number for number, line in enumerate(lines, 1) if PREAMBLE.match(line)} - edges
    members: dict[int, list[Definition]] = {}
    for symbol in symbols:
        if (parent := symbol.parent) and parent.definition.kind == "class":
            members.setdefault(parent.scope, []).append(symbol.definition)
    for symbol in symbols:
        start, own = symbol.definition.line - 1, []
        while start in preambles:
            start -= 1
        for member in members.get(symbol.scope, ()):
            own += lines[start : member.line]
            start = max(start, member.end_line)
        own += lines[start : symbol.definition.end_line]
        yield symbol, "\n".join(own[:MAX_LINES])


def _with_compounds(words: Sequence[str]) -> str:
    """Adds each pair as one word, so that `websocket` finds `WebSocketHandler`."""
    return " ".join([*words, *map("".join, pairwise(words))])
