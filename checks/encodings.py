"""Undoes the encodings that a secret is often under, and keeps track of where each part of the text was."""

import binascii
import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

Span = tuple[int, int]

# A string within a string doubles its backslashes, so any number of them counts as one.
_ESCAPE = r"\\(?<!\\\\)\\*+(?:u00([0-7][0-9A-Fa-f])|([\"'/nrt]))"
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}
_BASE64 = r"(?a)(?<![\w+/-])[\w+/-]{24,}+={0,2}"
_NEXT_LINE = r"(?a)(?: \+|[\s\"',\\]){1,100}+([\w+/-]++={0,2})(?=[\s\"']|\Z)"
_LINE_WIDTHS = (60, 64, 72, 76, 80)
"""The widths at which tools wrap base64."""
_URL_SAFE = str.maketrans("-_", "+/")
_PRINTABLE = rb"[\t\n\r -~]{16,}+"


class Unescaped(NamedTuple):
    text: str
    offsets: list[int]
    """Where each stretch after an escape starts in `text`."""
    origins: list[int]
    """Where it started in the escaped text."""

    def origin(self, offset: int) -> int:
        stretch = bisect_right(self.offsets, offset) - 1
        return self.origins[stretch] + offset - self.offsets[stretch]


def unescape(text: str) -> Unescaped:
    """The text with JSON's escapes of ASCII characters undone."""
    parts, offsets, origins = [], [0], [0]
    for escape in re.finditer(_ESCAPE, text):
        character = chr(int(escape[1], 16)) if escape[1] else _CONTROLS.get(escape[2], escape[2])
        parts.append(text[origins[-1] : escape.start()] + character)
        offsets.append(offsets[-1] + len(parts[-1]))
        origins.append(escape.end())
    return Unescaped("".join(parts) + text[origins[-1] :], offsets, origins)


def base64_blocks(text: str) -> Iterator[list[Span]]:
    """Whatever may be base64, as the span of each of its lines."""
    first_line, next_line, done = re.compile(_BASE64), re.compile(_NEXT_LINE), 0
    while match := first_line.search(text, done):
        lines, last = [match.span()], match[0]
        while len(last) in _LINE_WIDTHS and last[-1] != "=" and (match := next_line.match(text, lines[-1][1])):
            if len(match[1]) > len(last):
                break
            lines.append(match.span(1))
            last = match[1]
        yield lines
        done = lines[-1][1]


def decoded_texts(encoded: str) -> Iterator[tuple[int, str]]:
    """The stretches of text in some base64, each with the offset of its encoding.

    A prefix such as `key-` looks like more base64, so each of the four alignments is tried.
    """
    digits = encoded.rstrip("=").translate(_URL_SAFE)
    for shift in range(4):
        aligned = digits[shift : -1 if (len(digits) - shift) % 4 == 1 else None]
        for stretch in re.finditer(_PRINTABLE, binascii.a2b_base64(aligned + "==")):
            yield shift + stretch.start() * 4 // 3, stretch[0].decode()
