"""A repository's objects, seen through an empty scratch repository that borrows them.

The scratch repository has no settings, attributes, index or refs, so nothing but the objects can shape
a diff or a search. New objects land in it too, and vanish with it.
"""

import asyncio
import hashlib
import os
import zlib
from asyncio.subprocess import DEVNULL, Process
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from integrations.git.process import Git, stop
from integrations.text import decode_path
from review.diff import MAX_DIFF_BYTES, MAX_FILE_BYTES
from review.errors import BadInput

ISOLATED = {
    "GIT_DIR": ".",
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_COUNT": "0",
    "GIT_CONFIG_PARAMETERS": "",
    "GIT_ATTR_NOSYSTEM": "1",
}


class Unreadable(BadInput):
    """An object is missing or damaged."""


class Entry(NamedTuple):
    mode: str
    id: str

    @property
    def is_file(self) -> bool:
        return self.mode.startswith("100")

    @property
    def is_folder(self) -> bool:
        return self.mode.lstrip("0") == "40000"


class Objects:
    def __init__(self, scratch: Path, borrowed: Path, algorithm: str) -> None:
        self.scratch = scratch
        self.git = Git(scratch, ISOLATED, {"core.attributesFile": os.devnull})
        self._algorithm = algorithm
        self._reader: Process | None = None
        self._read_lock = asyncio.Lock()
        self._trees: dict[str, dict[str, Entry]] = {}
        (scratch / "refs").mkdir()
        (scratch / "objects/info").mkdir(parents=True)
        (scratch / "borrowed").symlink_to(borrowed.absolute())
        (scratch / "objects/info/alternates").write_text("../borrowed\n")
        (scratch / "HEAD").write_text("ref: refs/heads/none\n")
        (scratch / "config").write_text(
            f"[core]\nbare = true\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = {algorithm}\n"
        )

    def write(self, kind: str, content: bytes) -> str:
        """Store a loose object, which spares a process for each."""
        data = f"{kind} {len(content)}\0".encode() + content
        name = hashlib.new(self._algorithm, data, usedforsecurity=False).hexdigest()
        file = self.scratch / "objects" / name[:2] / name[2:]
        if not file.exists():
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(zlib.compress(data, 1))
        return name

    async def sizes(self, ids: Collection[str]) -> dict[str, int]:
        if not ids:
            return {}
        output = await self.git.output("cat-file", "--batch-check", stdin="\n".join([*ids, ""]).encode())
        return {name: _size(header) for name, header in zip(ids, output.splitlines(), strict=True)}

    async def find(self, revision: str, path: str) -> Entry | None:
        """The entry at a path. It walks the trees here, so that git never sees a path that a model chose."""
        entry = Entry("40000", revision + "^{tree}")
        for name in path_parts(path):
            if not entry.is_folder or not (child := (await self._tree(entry.id)).get(name)):
                return None
            entry = child
        return entry

    async def read(self, name: str, limit: int = MAX_FILE_BYTES) -> bytes | None:
        """An object's content, or None if it is larger than `limit`."""
        async with self._read_lock:
            content = None
            try:
                content = await self._ask(name, limit)
            finally:
                # An answer that was not read to its end would be taken for the next one.
                if content is None:
                    await self.close()
            return content

    async def close(self) -> None:
        reader, self._reader = self._reader, None
        if reader:
            await stop(reader)

    async def _ask(self, name: str, limit: int) -> bytes | None:
        self._reader = self._reader or await self.git.start("cat-file", "--batch", stderr=DEVNULL)
        assert self._reader.stdin
        assert self._reader.stdout
        self._reader.stdin.write(f"{name}\n".encode())
        try:
            size = _size(await self._reader.stdout.readuntil())
            return (await self._reader.stdout.readexactly(size + 1))[:-1] if size <= limit else None
        except asyncio.IncompleteReadError:
            raise unreadable(f"it stopped at {name[:12]}") from None

    async def _tree(self, name: str) -> dict[str, Entry]:
        if name not in self._trees:
            data = await self.read(name, MAX_DIFF_BYTES) or b""
            width = hashlib.new(self._algorithm, usedforsecurity=False).digest_size
            entries, start = {}, 0
            while start < len(data):
                end = data.index(b"\0", start) + 1
                mode, _, child = data[start : end - 1].partition(b" ")
                start = end + width
                entries[decode_path(child)] = Entry(mode.decode(), data[end:start].hex())
            self._trees[name] = entries
        return self._trees[name]


@asynccontextmanager
async def open_objects(folder: Path, algorithm: str = "sha1") -> AsyncIterator[Objects]:
    with TemporaryDirectory(prefix="tercet-git-") as scratch:
        objects = Objects(Path(scratch), folder, algorithm)
        try:
            yield objects
        finally:
            await objects.close()


def path_parts(path: str) -> list[str]:
    return [part for part in path.split("/") if part not in ("", ".")]


def unreadable(reason: str) -> Unreadable:
    return Unreadable(
        f"git cannot read this change: {reason}. In a partial clone, run `git diff` on the change once "
        "to fetch its files; otherwise check the repository with `git fsck`."
    )


def _size(header: bytes) -> int:
    name, *_, size = header.decode().split()
    if not size.isdecimal():
        raise unreadable(f"object {name[:12]} is missing")
    return int(size)
