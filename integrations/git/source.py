"""A `Source` over git objects."""

import asyncio
import re
from collections.abc import AsyncGenerator, Sequence
from contextlib import AbstractContextManager, closing, suppress
from posixpath import dirname, join, normpath

from integrations.encodings import WIDE
from integrations.git.archive import GitArchive
from integrations.git.attributes import Encodings
from integrations.git.compare import compare
from integrations.git.history import commit_messages
from integrations.git.objects import Objects, Unreadable, path_parts, unreadable
from integrations.git.trees import CommitTree
from integrations.git.versions import versions
from integrations.text import WIDE_MARKS, decode, decode_path
from review.dependency import read_limit
from review.diff import MAX_FILE_BYTES, FileDiff
from review.errors import BadInput
from review.source import Match, Version
from review.tree import Tree

MAX_QUERY_CHARS = 2_000
MAX_MATCH_CHARS = 500
MAX_MATCHES = 10_000
MAX_NAMES_BYTES = 1_000_000


class GitSource:
    browsable = True

    def __init__(
        self,
        objects: Objects,
        *,
        base: str,
        head: str,
        trusted: str,
        commits: tuple[str, str] | None = None,
        partial: bool = False,
    ) -> None:
        """`commits` are the ends of the change's history, where `base` or `head` is only a tree.

        In a `partial` clone, a file that the change does not touch may be missing without any damage.
        """
        self._partial = partial
        self._commits = commits or (base, head)
        self._encodings = Encodings(objects, trusted)
        self._objects = objects
        self._base, self._head, self._trusted = base, head, trusted
        self._diff: Sequence[FileDiff] | None = None
        self._diffing = asyncio.Lock()

    async def diff(self) -> Sequence[FileDiff]:
        async with self._diffing:
            if self._diff is None:
                self._diff = tuple(await compare(self._objects, self._base, self._head, self._encodings))
            return self._diff

    async def read(self, path: str, *, before: bool = False) -> str | None:
        return await self.read_at(self._base if before else self._head, path)

    async def read_at(self, commit: str, path: str) -> str | None:
        if commit not in (self._base, self._head) and (await self._objects.git.run("cat-file", "-e", commit)).code:
            return None
        entry = await self._objects.find(commit, path)
        try:
            data = await self._objects.read(entry.id, read_limit(path)) if entry and entry.is_file else None
        except Unreadable:
            if not self._partial:
                raise
            return None
        text = None if data is None else decode(data, await self._encodings.of(path, data))
        return text and text.replace("\r\n", "\n")

    def history(self) -> AsyncGenerator[Version, None]:
        return versions(self._objects, *self._commits)

    async def messages(self) -> Sequence[str]:
        return await commit_messages(self._objects.git, *self._commits)

    def tree(self, *, before: bool = False) -> AbstractContextManager[Tree] | None:
        return closing(CommitTree(self._objects.git, self._base if before else self._head))

    def archive(self, *, before: bool = False) -> GitArchive:
        return GitArchive(self._objects.git, self._base if before else self._head)

    async def list_trusted(self, folder: str) -> Sequence[str]:
        entry = await self._objects.find(self._trusted, folder)
        if not entry or not entry.is_folder:
            return []
        names = await self._objects.git.output("ls-tree", "-r", "-z", "--name-only", entry.id)
        return [join(folder, decode_path(name)) for name in names.split(b"\0")[:-1]]

    async def read_trusted(self, path: str) -> bytes | None:
        entry = await self._objects.find(self._trusted, path)
        if entry and entry.mode == "120000" and (target := await self._objects.read(entry.id)):
            # One link within the repository is followed, as in `CLAUDE.md -> AGENTS.md`.
            entry = await self._objects.find(self._trusted, normpath(join(dirname(path), decode_path(target))))
        if not entry or not entry.is_file:
            return None
        if (data := await self._objects.read(entry.id)) is None:
            raise BadInput(f"{path} on the target branch is over {MAX_FILE_BYTES // 10**6} MB. Make it smaller.")
        return data

    async def search(self, text: str, *, under: str = "", limit: int = 50) -> Sequence[Match]:
        if not 0 < len(text) <= MAX_QUERY_CHARS or "\n" in text or "\0" in text or limit < 1:
            return []
        matches = []
        for path in await self._candidates(text, under):
            if len(content := await self.read(path) or "") > MAX_FILE_BYTES:
                continue
            for number, line in enumerate(content.split("\n"), 1):
                if text in line:
                    matches.append(Match(path, number, _excerpt(line, text)))
                    if len(matches) == min(limit, MAX_MATCHES):
                        return matches
        return matches

    async def _candidates(self, text: str, under: str) -> list[str]:
        """Files that may hold the text. Git cannot look into UTF-16, so it names every such file."""
        entry, parts = await self._objects.find(self._head, under), path_parts(under)
        if not entry or not entry.is_folder:
            return ["/".join(parts)]
        patterns = {b"^" + mark for mark, _ in WIDE_MARKS if b"\0" not in mark}
        declared = {file.encoding for file in self._diff or () if file.encoding} - {*WIDE}
        for encoding in ("utf-8", "latin-1", *declared):
            with suppress(UnicodeEncodeError):
                patterns.add(re.sub(rb"[\\.*\[^$]", rb"\\\g<0>", text.encode(encoding)))
        arguments = [argument for pattern in patterns for argument in (b"-e", pattern)]
        found = await self._objects.git.run("grep", "-l", "-z", *arguments, entry.id, "--", limit=MAX_NAMES_BYTES)
        if found.code not in (0, 1) and not found.cut_short:
            raise unreadable(found.reason)
        names = found.output.split(b"\0")[:-1]
        return ["/".join([*parts, decode_path(name.partition(b":")[2])]) for name in names]


def _excerpt(line: str, text: str) -> str:
    if len(line) <= MAX_MATCH_CHARS:
        return line
    start = max(0, line.index(text) - MAX_MATCH_CHARS // 4)
    return line[start : start + MAX_MATCH_CHARS]
