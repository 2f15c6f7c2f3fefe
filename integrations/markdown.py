"""Reads a comment as a forge shows it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from markdown_it import MarkdownIt

_SPAN = re.compile(r"(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|<!--.*?(?:-->|\Z)", re.DOTALL)
_QUOTING_TAG = re.compile(r"<(/?)(?:blockquote|code|pre)\b", re.IGNORECASE)


def own_words(body: str) -> Iterator[str]:
    """The paragraphs that a forge shows as the writer's own: not quoted, not code and not hidden."""
    lines = re.split(r"\r\n?|\n", body.removeprefix("\ufeff"))
    quoting = 0
    for token, following in pairwise(MarkdownIt().disable("inline").parse("\n".join(lines))):
        if token.type == "html_block":
            for closing in _QUOTING_TAG.findall(token.content):
                quoting = max(quoting + (-1 if closing else 1), 0)
        elif following.type == "inline" and following.map and token.level == 0 and not quoting:
            yield _SPAN.sub(_disarm, "\n".join(lines[slice(*following.map)]))


def _disarm(span: re.Match[str]) -> str:
    """Flattens a span of code and drops a hidden comment, so that nothing inside either starts a line."""
    return span[0].replace("\n", " ") if span[1] else " "
