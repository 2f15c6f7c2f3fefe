"""Remembers what an install added, so that the file can be given back exactly.

The file alone cannot tell whether it, its folder or its empty table was there before. A receipt holds offsets and a
hash, and none of the file's text.
"""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from service.clients.document import Edit


class Receipt(NamedTuple):
    digest: str
    """Of the file just after the install."""
    spans: list[tuple[int, int]]
    created: int
    """How many names at the end of the file's path are new: the file's own, its folder's, and so on."""


class Receipts:
    """The folder of receipts. Uninstalling works without one, so a failure to read or write it is ignored."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def keep(self, file: Path, content: bytes, insertions: Sequence[Edit], created: int) -> None:
        spans, shift = [], 0
        for insertion in insertions:
            spans.append((insertion.start + shift, insertion.start + (shift := shift + len(insertion.text))))
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            self._path(file).write_text(json.dumps(Receipt(_digest(content), spans, created)))

    def find(self, file: Path, content: bytes) -> Receipt | None:
        """The file's receipt, unless the file has changed since."""
        with suppress(OSError, ValueError, TypeError):
            if (receipt := Receipt(*json.loads(self._path(file).read_bytes()))).digest == _digest(content):
                return receipt
        return None

    def drop(self, file: Path) -> None:
        with suppress(OSError):
            self._path(file).unlink()

    def _path(self, file: Path) -> Path:
        return self._folder / f"{_digest(bytes(file))[:16]}.json"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
