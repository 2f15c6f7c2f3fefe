"""A folder as a `Source` whose diff adds some of its files whole, so that an audit is a review like any other."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from itertools import islice

from integrations.encodings import disguise, encoding_of, read_text
from integrations.git.binaries import why_unread
from integrations.git.hunks import within_code_limit
from integrations.git.versions import no_versions
from integrations.text import decode
from review.diff import MAX_DIFF_LINES, FileDiff, Hunk, Line
from review.errors import TooLarge
from review.source import Match, Version
from review.tree import Tree
from review.value import storable


class FolderSource:
    browsable = True

    def __init__(self, tree: Tree, paths: Sequence[str]) -> None:
        self._tree = tree
        self._lines = 0
        self._diff = tuple(map(self._added, paths))

    async def diff(self) -> Sequence[FileDiff]:
        return self._diff

    async def read(self, path: str, *, before: bool = False) -> str | None:
        return None if before else self.text(path)

    async def read_at(self, commit: str, path: str) -> str | None:
        return None

    async def messages(self) -> Sequence[str]:
        return []

    async def list_trusted(self, folder: str) -> Sequence[str]:
        return sorted(path for path in self._tree.files() if path.startswith(f"{folder}/"))

    async def read_trusted(self, path: str) -> bytes | None:
        """Reads a file of the folder itself. There is no change to distrust, so the folder's own rules hold."""
        return self._tree.read(path)

    async def search(self, text: str, *, under: str = "", limit: int = 50) -> Sequence[Match]:
        matches = (
            Match(path, number, line[:500])
            for path in self._tree.files()
            if f"{path}/".startswith(f"{under.strip('/')}/".lstrip("/")) and text in (content := self.text(path) or "")
            for number, line in enumerate(content.split("\n"), 1)
            if text and text in line
        )
        return await asyncio.to_thread(list, islice(matches, limit))

    def archive(self, *, before: bool = False) -> None:
        return None

    def history(self) -> AsyncGenerator[Version, None]:
        return no_versions()

    def tree(self, *, before: bool = False) -> AbstractContextManager[Tree]:
        return nullcontext(self._tree)

    def text(self, path: str) -> str | None:
        text = None if (content := self._tree.read(path)) is None else read_text(path, content)
        return text and storable(text.replace("\r\n", "\n"))

    def _added(self, path: str) -> FileDiff:
        data = self._tree.read(path)
        # A folder's tree knows a file's id for certain only once it has read the file.
        file = FileDiff(storable(path), "added", fingerprint=self._tree.files()[path])
        if data is None:
            return replace(file, content="too_large")
        if (text := decode(data, encoding := encoding_of(path, data))) is None:
            return replace(file, content="binary", unread=why_unread(file.path, b"", data))
        self._lines += text.count("\n")
        if self._lines > MAX_DIFF_LINES:
            raise TooLarge(f"The audit covers more than {MAX_DIFF_LINES:,} lines. Narrow it with --focus.")
        rows = storable(text.replace("\r\n", "\n")).removesuffix("\n").split("\n")
        hunk = Hunk(tuple(Line("+", None, n, row) for n, row in enumerate(rows, 1)))
        file = replace(file, hunks=(hunk,) if text else (), encoding=encoding, unread=disguise(path, data))
        return within_code_limit(file, data)
