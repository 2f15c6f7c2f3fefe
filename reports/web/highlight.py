"""Code as lines of classed pieces. It makes no markup, so the templates' escaping covers every character."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_for_filename
from pygments.token import STANDARD_TYPES

from reports import escape, finding_text
from review.diff import Line

MAX_LENGTH = 4_000
"""Longer code is not highlighted: some lexers take quadratic time, and the code is a stranger's."""


class Piece(NamedTuple):
    kind: str
    """Pygments' short class name, or empty."""
    text: str


def highlighted(code: str, path: str) -> list[list[Piece]]:
    plain = finding_text.split_lines(escape.visible(code))
    lexer = _lexer(PurePosixPath(path).name) if len(code) <= MAX_LENGTH else None
    lines: list[list[Piece]] = [[]]
    for token, text in lexer.get_tokens("\n".join(plain) + "\n") if lexer else ():
        for index, part in enumerate(text.split("\n")):
            if index:
                lines.append([])
            if part:
                lines[-1].append(Piece(STANDARD_TYPES.get(token, ""), part))
    # A lexer may drop what it does not understand.
    intact = ["".join(piece.text for piece in line) for line in lines[:-1]] == plain
    return lines[:-1] if intact else [[Piece("", line)] for line in plain]


def highlighted_hunk(lines: Sequence[Line], path: str) -> list[tuple[Line, list[Piece]]]:
    """Each line of a hunk with its pieces. The two sides are lexed apart, since together they are not code."""
    pieces: dict[Line, list[Piece]] = {}
    for mark, other in ("-+", "+-"):
        if mark == "+" or any(line.mark == mark for line in lines):
            side = [line for line in lines if line.mark != other]
            pieces |= zip(side, highlighted("".join(f"{line.text}\n" for line in side), path), strict=False)
    return [(line, pieces[line]) for line in lines]


@lru_cache(256)
def _lexer(name: str) -> Lexer | None:
    found = find_lexer_class_for_filename(name)
    return found(stripnl=False, startinline=True) if found else None
