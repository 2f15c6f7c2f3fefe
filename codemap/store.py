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
from typing import Any, TypeVar

from codemap.database import CacheDatabase
from codemap.facts import Binding, Call, Definition, Facts, Import, Parameter
from codemap.registry import Registry, load_registry
from integrations.grammars import installed_version

_VERSIONED_FILES = (
    *("codemap/parsing/*.py", "codemap/languages/*", "codemap/facts.py", "codemap/language.py"),
    *("codemap/registry.py", "codemap/store.py", "integrations/encodings.py", "review/languages.py"),
)
"""The files that decide what a blob's facts are."""
_SCHEMA = "CREATE TABLE IF NOT EXISTS facts (key TEXT PRIMARY KEY, facts BLOB NOT NULL);"
_PARAMETERS = Definition._fields.index("parameters")
Row = TypeVar("Row", bound=tuple[Any, ...])


class Store:
    """The cache of facts, for one thread at a time."""

    def __init__(self, folder: Path, registry: Registry | None = None) -> None:
        self.registry = registry or load_registry()
        """The languages whose facts it holds."""
        self.path = folder / f"facts-{_version(self.registry)}.sqlite"
        self._database = CacheDatabase(self.path, _SCHEMA, lock_seconds=10, write_ahead=True)

    @property
    def persistent(self) -> bool:
        """False once the facts are kept only in memory."""
        return self._database.persistent

    def close(self) -> None:
        self._database.close()

    def get(self, key: str) -> Facts | None:
        with suppress(zlib.error, ValueError, EOFError, TypeError):
            return None if (packed := self._packed(key)) is None else unpack(packed)
        return None

    def fault(self, key: str) -> str | None:
        """Why a blob's facts are incomplete, if they are. None for facts that are not here."""
        with suppress(zlib.error, ValueError, EOFError, TypeError):
            return None if (packed := self._packed(key)) is None else str(marshal.loads(packed)[0])
        return None

    def missing(self, keys: Iterable[str]) -> set[str]:
        return {key for key in keys if not self._first_value("SELECT 1 FROM facts WHERE key = ?", key)}

    def put(self, packed: Mapping[str, bytes]) -> None:
        def write(database: sqlite3.Connection) -> None:
            with database:
                database.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", packed.items())

        self._database.run(write)

    def size(self) -> int:
        """The cache's size in bytes."""
        return int(self._first_value("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"))

    def remove_other_versions(self) -> None:
        with suppress(OSError):
            for file in self.path.parent.glob("facts-*.sqlite*"):
                if not file.name.startswith(self.path.name):
                    file.unlink(missing_ok=True)

    def _packed(self, key: str) -> Any:
        return self._first_value("SELECT facts FROM facts WHERE key = ?", key)

    def _first_value(self, query: str, *parameters: str) -> Any:
        row = self._database.run(lambda database: database.execute(query, parameters).fetchone())
        return row[0] if row else None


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
