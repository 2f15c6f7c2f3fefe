"""Finds the commands in a comment."""

import re
from collections.abc import Collection
from typing import NamedTuple

from integrations.forge import MARKER_START
from integrations.markdown import own_words
from review.globs import matches

MAX_COMMANDS = 10

_START = re.compile(r"^/tercet(?!\S)", re.IGNORECASE | re.MULTILINE)
_PATH = re.compile(r"[\w.*/][\w.*?/\[\]@+-]*")
_PLAINLY_A_PATH = re.compile(r"/$|/.*\.\w+$|\*[./]|/.*\*")


class Command(NamedTuple):
    name: str
    text: str
    """All that follows the name, up to the next command or the end of the paragraph."""


def commands(body: str) -> list[Command]:
    # With a person's token, only the marker tells Tercet's comments from that person's.
    if body.startswith(MARKER_START) or "/tercet" not in body.lower():
        return []
    found = [first_word(text) for paragraph in own_words(body) for text in _START.split(paragraph)[1:]]
    return [Command(name.lower() or "help", text) for name, text in found[:MAX_COMMANDS]]


def first_word(text: str) -> tuple[str, str]:
    """The first word, less the marks that people put around one, and the rest."""
    word, rest = [*text.split(maxsplit=1), "", ""][:2]
    return word.rstrip(".,:;!").strip("`"), rest.strip()


def leading_glob(text: str, known: Collection[str]) -> tuple[str | None, str]:
    """The path or glob that the text begins with, and the rest. `I/O` is a path only if it matches a `known` one."""
    word, rest = first_word(text)
    glob = word.removeprefix("./")
    if not (rest and _PATH.fullmatch(glob)):
        return None, text
    try:
        hit = any(matches(path, (glob,)) for path in ["", *known])
    except (ValueError, re.error):
        return None, text
    return (glob, rest) if _PLAINLY_A_PATH.search(glob) or (hit and re.search(r"[./*]", glob)) else (None, text)
