"""A SQLite file that is only a cache, so no fault in it may fail a question."""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


class CacheDatabase:
    """Replaces a damaged file, and falls back to memory if the file cannot be used. For one thread at a time."""

    def __init__(self, path: Path, schema: str, *, lock_seconds: float = 60, write_ahead: bool = False) -> None:
        """`lock_seconds` is how long to wait for another process, which may be indexing the same code."""
        self._path, self._schema, self._lock_seconds, self._write_ahead = path, schema, lock_seconds, write_ahead
        self._connection: sqlite3.Connection | None = None
        self.persistent = True
        """False once the data is kept only in memory."""
        with suppress(OSError):
            path.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.parent.mkdir(mode=0o700, exist_ok=True)
        self.run(lambda _: None)  # Opens the file, so that `persistent` is right from the start.

    def run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Returns the result of `work`. After a fault, it is run again on an empty database."""
        for _ in range(2 if self.persistent else 0):
            try:
                return work(self._connected())
            except sqlite3.ProgrammingError:
                raise
            except sqlite3.DatabaseError as error:
                self.close()
                self._connection = None
                if isinstance(error, sqlite3.OperationalError):
                    break  # Locked, full or read-only: the file itself is sound.
                self._delete_files()
        self.persistent = False
        return work(self._connected())

    def close(self) -> None:
        if self._connection:
            self._connection.close()

    def _connected(self) -> sqlite3.Connection:
        if self._connection is None:
            place = self._path if self.persistent else ":memory:"
            self._connection = sqlite3.connect(place, timeout=self._lock_seconds, check_same_thread=False)
            if self._write_ahead:
                # Of two processes that switch a new file at once, one is refused. The other's switch holds.
                with suppress(sqlite3.OperationalError):
                    self._connection.execute("PRAGMA journal_mode = WAL")
            self._connection.executescript(f"PRAGMA synchronous = OFF; {self._schema}")
        return self._connection

    def _delete_files(self) -> None:
        with suppress(OSError):
            for ending in ("-wal", "-shm", ""):
                Path(f"{self._path}{ending}").unlink(missing_ok=True)
