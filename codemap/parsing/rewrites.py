"""Respells text by the patterns in a language's data."""

import re
from collections.abc import Sequence
from functools import partial

from codemap.language import Language


def parsable(text: str, language: Language) -> str:
    """The text as the language's grammar can parse it, with every name still on its line."""

    def simplified(match: re.Match[str]) -> str:
        start, end = match.span("body")
        return (
            match.string[match.start() : start]
            + rewritten(match["body"], language.body_rewrites)
            + match.string[end : match.end()]
        )

    for pattern in language.foreign_bodies:
        text = re.sub(pattern, simplified, text)
    return rewritten(text, language.rewrites)


def rewritten(text: str, rewrites: Sequence[Sequence[str]]) -> str:
    """Applies each pattern and its replacement in turn. What follows a match stays on its line."""
    for pattern, replacement in rewrites:
        quick = re.sub(pattern, replacement, text)
        same_lines = quick.count("\n") == text.count("\n")
        text = quick if same_lines else re.sub(pattern, partial(_replaced, replacement), text)
    return text


def _replaced(replacement: str, match: re.Match[str]) -> str:
    text = match.expand(replacement)
    return text + "\n" * (match[0].count("\n") - text.count("\n"))
