"""A settings file that is changed by splicing its bytes, so that all the rest stays as it was."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Protocol

Keys = tuple[str, ...]


class Edit(NamedTuple):
    start: int
    end: int
    text: bytes = b""


class Unreadable(Exception):
    """The file cannot be edited. The message says why and where, and quotes nothing, since it may hold secrets."""


class Document(Protocol):
    data: dict[str, Any]

    def add(self, keys: Keys, entry: Mapping[str, object]) -> list[Edit]:
        """Insertions that add an entry, and the table around it if there is none."""

    def replace(self, keys: Keys, value: object) -> list[Edit]: ...

    def remove(self, keys: Keys) -> list[Edit]: ...


def edited(content: bytes, edits: Iterable[Edit]) -> bytes:
    """Applies edits that do not overlap. Insertions at one place keep their order."""
    for edit in reversed(sorted(edits, key=lambda edit: edit.start)):  # noqa: C413
        content = content[: edit.start] + edit.text + content[edit.end :]
    return content


def line_ending(content: bytes) -> bytes:
    return b"\r\n" if b"\r\n" in content else b"\n"


def inline(value: object) -> bytes:
    """A value on one line. JSON's strings, and its lists of them, are TOML too."""
    return json.dumps(value, ensure_ascii=False).encode()
