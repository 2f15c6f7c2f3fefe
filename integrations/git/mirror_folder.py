"""A mirror's folder: one writer at a time, and never used while it is damaged.

Each writer leaves a seal, a hash of every file's name, size and time. If the files no longer match it, git checks
them. A mirror holds nothing that cannot be fetched again, so a damaged one is emptied and not repaired.
"""

import asyncio
import os
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TextIO

import structlog

from integrations.git.process import Git
from integrations.locks import try_lock
from review.errors import BadInput, TercetError
from review.value import digest

LOCK_POLL_SECONDS = 0.05
LEFT_BY_A_KILL = ("*.lock", "refs/**/*.lock", "objects/*.lock", "objects/info/**/*.lock", "objects/pack/tmp_*")


class MirrorFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.git = Git(self.path, {"GIT_DIR": "."})
        self._seal, self._lock = self.path / "ready", self.path / "writer"

    @property
    def exists(self) -> bool:
        """Whether it holds a repository, sound or not."""
        return os.path.isfile(self._seal)  # noqa: PTH113 (`Path.is_file` raises where it may not look)

    async def is_sealed(self) -> bool:
        with suppress(OSError):
            return self._seal.read_bytes() == await asyncio.to_thread(self._state)
        return False

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[Git]:
        """The sole right to write, to a sound repository."""
        async with self._locked() as git:
            if not await self.is_sealed() and (not self.exists or await self._is_damaged(git)):
                await asyncio.to_thread(self._empty)
                await git.output("init", "--quiet", "--bare", "--template=", "--object-format=sha1")
                self._seal.touch()
            try:
                yield git
            except TercetError:
                # Git ended by itself, so it left nothing half written.
                await self._close()
                raise
            await self._close()

    async def discard_if_damaged(self) -> bool:
        """Checks every object, for damage that left the seal whole."""
        async with self._locked() as git:
            if damaged := await self._is_damaged(git):
                await asyncio.to_thread(self._empty)
            return damaged

    @asynccontextmanager
    async def _locked(self) -> AsyncIterator[Git]:
        """Holds the folder's write lock. Git inherits it, so a fetch that outlives us still holds it."""
        with self._open_lock() as lock:
            while not try_lock(lock.fileno()):  # noqa: ASYNC110 (another process cannot set an event)
                await asyncio.sleep(LOCK_POLL_SECONDS)
            await asyncio.to_thread(self._sweep)
            yield replace(self.git, keep_open=(lock.fileno(),))

    def _open_lock(self) -> TextIO:
        try:
            if not self.path.is_dir():
                # Another process may have made the folder meanwhile.
                with suppress(IsADirectoryError, NotADirectoryError):
                    self.path.unlink(missing_ok=True)
            self.path.mkdir(parents=True, exist_ok=True, mode=0o700)
            if self._lock.is_dir():
                shutil.rmtree(self._lock)
            return self._lock.open("a")
        except OSError as error:
            raise self._unwritable(error) from None

    async def _is_damaged(self, git: Git) -> bool:
        checked = await git.run("fsck", "--no-dangling", "--no-progress")
        if checked.code:
            structlog.get_logger().warning("a mirror is damaged", folder=str(self.path), cause=checked.reason)
        return bool(checked.code)

    async def _close(self) -> None:
        # Without its seal, the mirror is only checked once more.
        with suppress(OSError):
            self._seal.write_bytes(await asyncio.to_thread(self._state))

    def _state(self) -> bytes:
        entries = []
        for folder, folders, names in os.walk(self.path):
            entries += [f"{folder}/{name}" for name in folders]
            for path in {f"{folder}/{name}" for name in names} - {str(self._seal), str(self._lock)}:
                status = os.lstat(path)
                entries.append(f"{path} {status.st_size} {status.st_mtime_ns} {status.st_mode}")
        return digest(*sorted(entries)).encode()

    def _sweep(self) -> None:
        """Remove what a killed git leaves behind. None is running while we hold the lock."""
        for pattern in LEFT_BY_A_KILL:
            for file in self.path.glob(pattern):
                with suppress(OSError):
                    file.unlink()

    def _empty(self) -> None:
        """Removes all but the lock. The seal goes first, so that a crash leaves nothing that looks usable."""
        try:
            for path in (self._seal, *(path for path in self.path.iterdir() if path != self._lock)):
                if path.is_dir() and not path.is_symlink():
                    shutil.rmtree(path)
                else:
                    path.unlink(missing_ok=True)
        except OSError as error:
            raise self._unwritable(error) from None

    def _unwritable(self, error: OSError) -> BadInput:
        return BadInput(f"Cannot write to {self.path}: {error.strerror}. Fix it, or move TERCET_HOME.")
