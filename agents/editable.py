"""Opens the files that fixes edit."""

import asyncio
from collections.abc import Iterable

from agents.inputs import ReviewInputs
from agents.quotes import changed_file
from integrations.encodings import UTF_8, encoding_of
from review.fixes.document import Document
from review.fixes.paths import is_editable
from review.globs import matches

MAX_LINE_LENGTH = 2_000


class EditableFiles:
    def __init__(self, inputs: ReviewInputs) -> None:
        self._inputs = inputs
        self._tried: set[str] = set()
        self.documents: dict[str, Document] = {}
        """Those of the opened files that a fix may edit."""

    async def open(self, paths: Iterable[str]) -> None:
        wanted = {path for path in paths if is_editable(path) and not matches(path, self._inputs.rules.exclude)}
        if unread := wanted - self._tried:
            self._tried |= unread
            for path, data in (await asyncio.to_thread(self._read, unread)).items():
                if data and (document := await self._document(path, data)):
                    self.documents[path] = document

    def _read(self, paths: Iterable[str]) -> dict[str, bytes | None]:
        """Reads the files' stored bytes. A source's text has lost the line endings, which a diff must match."""
        if (opened := self._inputs.unmasked.tree()) is None:
            return {}
        with opened as tree:
            return {path: tree.read(path) for path in paths}

    async def _document(self, path: str, data: bytes) -> Document | None:
        file, shown = await changed_file(self._inputs.source, path), await self._inputs.source.read(path)
        encoding = file.encoding if file else encoding_of(path, data)
        # A forge writes a suggestion as UTF-8, and a diff is copied as UTF-8.
        is_safe = encoding == UTF_8 or (encoding is not None and data.isascii())
        if shown is None or not is_safe or b"\0" in data or (file and file.listed):
            return None
        text = data.decode(errors="replace")
        seen = dict(enumerate(shown.split("\n")))
        hidden = frozenset(
            index
            for index, line in enumerate(Document(path, text).lines)
            if line != seen.get(index) or len(line) > MAX_LINE_LENGTH or "\ufffd" in line
        )
        return Document(path, text, hidden, ascii_only=encoding != UTF_8)
