"""A folder on disk as a `Tree`, whether or not git knows it."""

import hashlib
import marshal
import os
import re
import stat
import subprocess
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from review.diff import MAX_FILE_BYTES

NEVER_SOURCE = frozenset({"node_modules", "__pycache__", "site-packages"})
SETTLED_NANOSECONDS = 2_000_000_000
"""A file that is younger could change again within one tick of the clock, so its hash is not remembered."""


class FolderTree:
    def __init__(self, root: Path, hashes: Path, wanted: Callable[[str], bool]) -> None:
        """`hashes` is a disposable file that saves hashing the unchanged files again."""
        self._root, self._hashes, self._wanted = f"{root}/", hashes, wanted
        self._contents: dict[str, bytes | None] = {}

    def files(self) -> Mapping[str, str]:
        return self._files

    def read(self, path: str) -> bytes | None:
        if path not in self._contents:
            self._contents[path] = self._read(path) if path in self._files else None
        return self._contents[path]

    def mentioning(self, words: Collection[str], paths: Collection[str]) -> set[str]:
        found = set()
        for word in (each.encode() for each in words):
            # With the word first, the engine can skip ahead to it.
            whole = re.compile(rb"%s\b(?<!\w%s)" % (re.escape(word), re.escape(word)))
            found |= {path for path in paths if whole.search(self.read(path) or b"")}
        return found

    @cached_property
    def _files(self) -> dict[str, str]:
        known, fresh, files, now = self._remembered(), {}, {}, time.time_ns()
        for path in filter(self._wanted, self._paths()):
            with suppress(OSError):
                status = os.lstat(self._root + path)
                if stat.S_ISREG(status.st_mode):
                    stamp = status.st_ctime_ns, status.st_size
                    was = known.get(path)
                    files[path] = was[1] if was and was[0] == stamp else _blob_id(self._read(path) or b"")
                    if now - status.st_ctime_ns > SETTLED_NANOSECONDS:
                        fresh[path] = stamp, files[path]
        if fresh != known:
            with suppress(OSError):
                self._hashes.write_bytes(marshal.dumps(fresh))
        return files

    def _remembered(self) -> dict[str, tuple[tuple[int, int], str]]:
        try:
            return dict(marshal.loads(self._hashes.read_bytes()))
        except (OSError, EOFError, ValueError, TypeError):
            return {}

    def _read(self, path: str) -> bytes | None:
        try:
            with open(self._root + path, "rb") as file:  # noqa: PTH123
                return file.read() if os.fstat(file.fileno()).st_size <= MAX_FILE_BYTES else None
        except OSError:
            return None

    def _paths(self) -> Iterator[str]:
        command = ["git", "-C", self._root, "-c", "core.fsmonitor=false", "ls-files", "-zco", "--exclude-standard"]
        if listed := subprocess.run(command, capture_output=True, check=False).stdout:
            yield from os.fsdecode(listed).split("\0")[:-1]
            return
        for folder, folders, names in os.walk(self._root):
            folders[:] = [name for name in folders if name not in NEVER_SOURCE and not name.startswith(".")]
            yield from (os.path.join(folder, name)[len(self._root) :] for name in names)  # noqa: PTH118


def _blob_id(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%s" % (len(content), content), usedforsecurity=False).hexdigest()
