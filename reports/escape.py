"""Keeps text from the model or the change from being anything but text."""

import re
from collections.abc import Iterator
from itertools import groupby
from urllib.parse import quote

from rich.text import Text

_HIDDEN = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")
_CODE = re.compile(r"(?<!`)(`{1,3})(?!`)(.+?)(?<!`)\1(?!`)")
_FENCED = re.compile(r"^```[\w+-]*\n(.*?)\n```$", re.MULTILINE | re.DOTALL)
_WORD = re.compile(r"""[^\s("'](?:\S*[^\s)"'.,;:!?])?""")
# A forge finds mentions, references and addresses after it has parsed the Markdown, so a backslash
# does not stop them. It leaves code alone. On Gitea, `!1` and `[[page]]` are links too.
_ACTIVE = re.compile(r"@.|[#!]\d|\[\[|gh-\d|://|www\.|/tercet|(?<![a-z0-9])(?=[a-f]*\d)[0-9a-f]{7,40}\b", re.IGNORECASE)
# On some forges `%name` and `&1` are references, but a backslash stops those.
_SYNTAX = re.compile(r"[\\`*\[\]<|~$]|&(?=[#\d]|\w+;)|(?<!\w)%(?=[\w\"])|(?<![^\W_])_|_(?![^\W_])|#$")
_BLOCK_START = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=[-+=#>:]))")


def visible(text: str) -> str:
    """Spell out the characters that move a cursor or reorder a line. Tabs and line ends stay."""
    return _HIDDEN.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def is_exact(text: str) -> bool:
    """Whether text is shown as it is, so that a copy of it can be applied."""
    return visible(text) == text


def flat(text: str) -> str:
    return " ".join(visible(text).split())


def terminal(text: str, style: str = "") -> Text:
    """Rich reads neither markup nor emoji codes in a `Text`."""
    return Text(visible(text), style)


def line(text: str) -> str:
    """Markdown that shows `text` on one line. Only its `inline code` keeps a meaning."""
    parts = []
    for is_code, run in groupby((piece for piece in _pieces(flat(text)) if piece[1]), key=lambda piece: piece[0]):
        # Two code spans that touched would be read as one with other delimiters.
        joined = "".join(piece for _, piece in run)
        parts.append(code(joined) if is_code else _SYNTAX.sub(r"\\\g<0>", joined))
    return _BLOCK_START.sub(r"\g<0>\\", "".join(parts))


def prose(text: str) -> str:
    """Like `line`, but line breaks stay, and fenced code stays fenced, without its language."""
    blocks = [
        fence(part) if index % 2 else "\n".join(map(line, part.split("\n"))).strip()
        for index, part in enumerate(_FENCED.split(visible(text)))
    ]
    return "\n\n".join(filter(None, blocks))


def code(text: str) -> str:
    text = visible(text).replace("\n", r"\n").replace("\t", r"\t") or " "
    ticks = _ticks(text, 1)
    pad = " " if text.strip() and (text[0] in "` " or text[-1] in "` ") else ""
    return f"{ticks}{pad}{text}{pad}{ticks}"


def link(label: str, url: str) -> str:
    """`label` must be Markdown already."""
    return f"[{label}]({quote(url, safe=':/#?=&%')})"


def fence(text: str, language: str = "") -> str:
    ticks = _ticks(text, 3)
    end = "\n" if text and not text.endswith("\n") else ""
    return f"{ticks}{language}\n{visible(text)}{end}{ticks}"


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _pieces(text: str) -> Iterator[tuple[bool, str]]:
    """Split a line, and say of each piece whether it must be shown as code."""
    for index, part in enumerate(_CODE.split(text)):
        if index % 3 == 2:
            yield True, part
        elif index % 3 == 0:
            start = 0
            for word in _WORD.finditer(part):
                if _ACTIVE.search(word[0]):
                    yield False, part[start : word.start()]
                    yield True, word[0]
                    start = word.end()
            yield False, part[start:]
