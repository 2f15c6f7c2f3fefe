"""TOML, cut into statements by `tomllib`.

A library that rewrites TOML takes the comments above the next table for the end of the one before, and so would
delete them with Tercet's entry.
"""

import re
import tomllib
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from service.clients.document import Edit, Keys, Unreadable, inline, line_ending


class Statement(NamedTuple):
    """A table's header, or a key with its value, as whole lines."""

    keys: Keys
    start: int
    end: int


class TomlDocument:
    def __init__(self, content: bytes) -> None:
        self._content, self._newline = content, line_ending(content)
        try:
            self.data: dict[str, Any] = tomllib.loads(content.decode("utf-8-sig"))
        except tomllib.TOMLDecodeError as error:
            line = re.search(r"at (line \d+)", str(error))
            raise Unreadable(f"it is not valid TOML near {line[1] if line else 'its end'}") from None

    def add(self, keys: Keys, entry: Mapping[str, object]) -> list[Edit]:
        lines = [f"[{'.'.join(keys)}]".encode(), *(key.encode() + b" = " + inline(entry[key]) for key in entry), b""]
        if written := self._content.removeprefix(BOM_UTF8):
            lines[:0] = [b""] if written.endswith(b"\n") else [b"", b""]
        return [Edit(len(self._content), len(self._content), self._newline.join(lines))]

    def replace(self, keys: Keys, value: object) -> list[Edit]:
        return [Edit(*self._value_of(found), inline(value)) for found in self._statements() if found.keys == keys]

    def remove(self, keys: Keys) -> list[Edit]:
        edits = []
        for found in self._statements():
            if found.keys[: len(keys)] == keys:
                spaced = self._content.endswith(self._newline * 2, 0, found.start)
                edits.append(Edit(found.start - spaced * len(self._newline), found.end))
        return edits

    def _statements(self) -> Iterator[Statement]:
        """Yields each statement, as the fewest lines that are valid by themselves."""
        start = end = len(BOM_UTF8) * self._content.startswith(BOM_UTF8)
        table: Keys = ()
        for line in self._content[start:].splitlines(keepends=True):
            end += len(line)
            if (data := _parsed(text := self._content[start:end])) is None:
                continue
            if text.lstrip().startswith(b"["):
                yield Statement(table := _keys(data), start, end)
            elif data:
                yield Statement(table + _keys(data), start, end)
            start = end

    def _value_of(self, statement: Statement) -> tuple[int, int]:
        """Where a value lies, without the comment after it."""
        after_sign = self._content.index(b"=", statement.start) + 1
        start = statement.end - len(self._content[after_sign : statement.end].lstrip())
        return start, next(
            end for end in range(start, statement.end + 1) if _parsed(self._content[statement.start : end])
        )


def _parsed(text: bytes) -> dict[str, Any] | None:
    try:
        return tomllib.loads(text.decode())
    except ValueError:
        return None


def _keys(data: object) -> Keys:
    """The dotted key of one statement."""
    if isinstance(data, dict) and len(data) == 1:
        [(key, value)] = data.items()
        return key, *_keys(value)
    return ()
