"""Facts by blob id, in SQLite. It is only a cache: nothing in it can go stale, and it may be deleted at any time."""

import hashlib
import marshal
import sqlite3
import sys
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from codemap.facts import Binding, Call, Definition, Facts, Import, Parameter


class Store:
    """For one thread at a time."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / f"facts-{_version()}.sqlite"
        try:
            self._database = self._open()
        except sqlite3.OperationalError:
            self._database = _connect(":memory:")
        except sqlite3.DatabaseError:
            self.path.unlink(missing_ok=True)
            self._database = self._open()

    def close(self) -> None:
        self._database.close()

    def get(self, key: str) -> Facts | None:
        with suppress(sqlite3.Error, zlib.error, ValueError, EOFError):
            if row := self._database.execute("SELECT facts FROM facts WHERE key = ?", (key,)).fetchone():
                return unpack(row[0])
        return None

    def missing(self, keys: Iterable[str]) -> set[str]:
        return {
            key for key in keys if not self._database.execute("SELECT 1 FROM facts WHERE key = ?", (key,)).fetchone()
        }

    def put(self, packed: Mapping[str, bytes]) -> None:
        with suppress(sqlite3.Error), self._database:
            self._database.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", packed.items())

    def _open(self) -> sqlite3.Connection:
        with suppress(OSError):
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return _connect(str(self.path))


def pack(facts: Facts) -> bytes:
    definitions = [(*each[:7], tuple(map(tuple, each.parameters)), *each[8:]) for each in facts.definitions]
    rest = [list(map(tuple, rows)) for rows in (facts.calls, facts.bindings, facts.imports)]
    return zlib.compress(marshal.dumps((definitions, *rest, facts.fault)), 1)


def unpack(packed: bytes) -> Facts:
    definitions, calls, bindings, imports, fault = marshal.loads(zlib.decompress(packed))
    return Facts(
        tuple(Definition._make((*each[:7], tuple(map(Parameter._make, each[7])), *each[8:])) for each in definitions),
        tuple(map(Call._make, calls)),
        tuple(map(Binding._make, bindings)),
        tuple(map(Import._make, imports)),
        fault,
    )


def _connect(path: str) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=10, check_same_thread=False)
    try:
        database.executescript(
            """PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
               CREATE TABLE IF NOT EXISTS facts (key TEXT PRIMARY KEY, facts BLOB NOT NULL)"""
        )
    except sqlite3.Error:
        database.close()
        raise
    return database


@cache
def _version() -> str:
    """Any edit to how facts are made starts a new cache."""
    here = Path(__file__).parent
    makers = [*(here / name for name in ("chains.py", "extract.py", "facts.py", "store.py")), *here.glob("languages/*")]
    return hashlib.sha256(
        b"".join([sys.version[:4].encode(), *(each.read_bytes() for each in sorted(makers))])
    ).hexdigest()[:8]
