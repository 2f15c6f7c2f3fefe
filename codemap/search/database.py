"""The search's SQLite files, which are only caches."""

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
LOCK_SECONDS = 60
"""Another process may be indexing the same code."""


def with_database(path: Path, schema: str, work: Callable[[sqlite3.Connection], T]) -> T:
    """Does the work on a file. A damaged file is replaced, and one that cannot be used gives way to memory."""
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, exist_ok=True)
    for _ in range(2):
        try:
            return _run(path, schema, work)
        except sqlite3.OperationalError:
            break  # Locked, full or read-only: the file itself is sound.
        except sqlite3.DatabaseError:
            with suppress(OSError):
                path.unlink()
    return _run(":memory:", schema, work)


def _run(path: Path | str, schema: str, work: Callable[[sqlite3.Connection], T]) -> T:
    with closing(sqlite3.connect(path, timeout=LOCK_SECONDS)) as database:
        database.executescript(f"PRAGMA synchronous = OFF; {schema}")
        return work(database)
