"""Facts by blob id, in SQLite. It is only a cache: nothing in it can go stale, and it may be deleted at any time."""

import hashlib
import marshal
import sqlite3
import sys
import sysconfig
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import Any, Literal, TypeVar

from codemap.facts import Binding, Call, Definition, Facts, Import, Parameter
from codemap.registry import Registry, load_registry
from integrations.grammars import installed_version

_VERSIONED_FILES = (
    *("codemap/parsing/*.py", "codemap/languages/*", "codemap/facts.py", "codemap/language.py"),
    *("codemap/registry.py", "codemap/store.py", "integrations/encodings.py", "review/languages.py"),
)
"""The files that decide what a blob's facts are."""
_PARAMETERS = Definition._fields.index("parameters")
Row = TypeVar("Row", bound=tuple[Any, ...])


class Store:
    """The cache of facts, for one thread at a time.

    A damaged file is replaced; one that cannot be used gives way to memory.
    """

    def __init__(self, folder: Path, registry: Registry | None = None) -> None:
        self.registry = registry or load_registry()
        """The languages whose facts it holds."""
        self.path = folder / f"facts-{_version(self.registry)}.sqlite"
        self.persistent = True
        """False once the facts are kept only in memory."""
        with suppress(OSError):
            folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.mkdir(mode=0o700, exist_ok=True)
        try:
            self._database = _connect(self.path)
        except sqlite3.Error as error:
            self._database = self._reconnect(error)

    def close(self) -> None:
        self._database.close()

    def get(self, key: str) -> Facts | None:
        with suppress(zlib.error, ValueError, EOFError, TypeError):
            return None if (packed := self._column("facts", key)) is None else unpack(packed)
        return None

    def fault(self, key: str) -> str | None:
        """Why a blob's facts are incomplete, if they are. None for facts that are not here."""
        with suppress(zlib.error, ValueError, EOFError, TypeError):
            return None if (packed := self._column("facts", key)) is None else str(marshal.loads(packed)[0])
        return None

    def missing(self, keys: Iterable[str]) -> set[str]:
        return {key for key in keys if self._column("1", key) is None}

    def put(self, packed: Mapping[str, bytes]) -> None:
        for _ in range(3):
            try:
                with self._database:
                    self._database.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", packed.items())
                return
            except sqlite3.Error as error:
                self._replace(error)

    def size(self) -> int:
        with suppress(sqlite3.Error):
            query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            return int(self._database.execute(query).fetchone()[0])
        return 0

    def remove_other_versions(self) -> None:
        with suppress(OSError):
            for file in self.path.parent.glob("facts-*.sqlite*"):
                if not file.name.startswith(self.path.name):
                    file.unlink(missing_ok=True)

    def _column(self, column: Literal["facts", "1"], key: str) -> Any:
        try:
            row = self._database.execute(f"SELECT {column} FROM facts WHERE key = ?", (key,)).fetchone()
        except sqlite3.Error as error:
            self._replace(error)
            return None
        return row[0] if row else None

    def _replace(self, error: sqlite3.Error) -> None:
        if isinstance(error, sqlite3.ProgrammingError):
            raise error
        self._database.close()
        self._database = self._reconnect(error)

    def _reconnect(self, error: sqlite3.Error) -> sqlite3.Connection:
        # An operational error means locked, full or read-only: the file itself is sound.
        if self.persistent and not isinstance(error, sqlite3.OperationalError):
            with suppress(OSError, sqlite3.Error):
                for ending in ("-wal", "-shm", ""):
                    Path(f"{self.path}{ending}").unlink(missing_ok=True)
                return _connect(self.path)
        self.persistent = False
        return _connect(":memory:")


def open_store(cache: Path) -> Store:
    """The store in `TERCET_HOME/codemap`, for Tercet's languages and those in `TERCET_HOME/languages`."""
    return Store(cache, load_registry(cache.parent))


def pack(facts: Facts) -> bytes:
    """The fault, and then each kind of fact by columns, which is quicker to write and smaller than by rows."""
    tables = [list(zip(*rows, strict=True)) for rows in facts[:-1]]
    if definitions := tables[0]:
        definitions[_PARAMETERS] = tuple(tuple(map(tuple, parameters)) for parameters in definitions[_PARAMETERS])
    return marshal.dumps((facts.fault, zlib.compress(marshal.dumps(tables), 1)))


def unpack(packed: bytes) -> Facts:
    fault, compressed = marshal.loads(packed)
    definitions, calls, bindings, imports = marshal.loads(zlib.decompress(compressed))
    if definitions:
        definitions[_PARAMETERS] = [tuple(map(Parameter._make, rows)) for rows in definitions[_PARAMETERS]]
    return Facts(
        _rows(Definition, definitions), _rows(Call, calls), _rows(Binding, bindings), _rows(Import, imports), fault
    )


def _rows(kind: type[Row], columns: list[Any]) -> tuple[Row, ...]:
    return tuple(map(tuple.__new__, repeat(kind), zip(*columns, strict=True)))


def _connect(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=10, check_same_thread=False)
    try:
        # Of two processes that switch a new file at once, one is refused without a wait. The other's switch holds.
        with suppress(sqlite3.OperationalError):
            database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA synchronous = OFF")
        database.execute("CREATE TABLE IF NOT EXISTS facts (key TEXT PRIMARY KEY, facts BLOB NOT NULL)")
    except sqlite3.Error:
        database.close()
        raise
    return database


def _version(registry: Registry) -> str:
    """A hash of all that makes facts, so that any edit to it starts a new cache."""
    grammars = [installed_version(entry.grammar) for entry in registry.entries if entry.added_by]
    added = [(path.name, text) for path, text in registry.added.files]
    return hashlib.sha256(_own_version() + repr((grammars, added)).encode()).hexdigest()[:8]


@cache
def _own_version() -> bytes:
    files = sorted(file for pattern in _VERSIONED_FILES for file in Path(__file__).parents[1].glob(pattern))
    # The grammars' versions are read from folder names, which is far quicker than `importlib.metadata`.
    grammars = sorted(folder.name for folder in Path(sysconfig.get_path("platlib")).glob("*tree_sitter*.dist-info"))
    parts = [repr((sys.version_info[:2], grammars)).encode(), *(file.read_bytes() for file in files)]
    return hashlib.sha256(b"".join(parts)).digest()
