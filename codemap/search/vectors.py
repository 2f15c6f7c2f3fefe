"""Embeddings, kept for each model by the hash of their text.

A text depends only on its file's blob, so branches, copies and repositories share vectors, and none goes stale.
"""

import hashlib
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from codemap.database import CacheDatabase
from codemap.search.fulltext import Progress
from integrations.embeddings import Embedder

SCHEMA = "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL);"
TEXTS_PER_WRITE = 64
"""The most work that an interruption loses."""


def vectors(
    texts: Sequence[str], embedder: Embedder, cache: Path, progress: Progress, max_new: int | None = None
) -> list[bytes] | None:
    """Returns each text's vector, or None if more than `max_new` would have to be made."""
    keys = [hashlib.sha256(text.encode()).digest()[:16] for text in texts]

    def gather(database: sqlite3.Connection) -> list[bytes] | None:
        found = _stored(database, keys)
        missing = list({key: text for key, text in zip(keys, texts, strict=True) if key not in found}.items())
        if max_new is not None and len(missing) > max_new:
            return None
        for start in range(0, len(missing), TEXTS_PER_WRITE):
            batch = dict(missing[start : start + TEXTS_PER_WRITE])
            made = dict(zip(batch, embedder.embed(list(batch.values())), strict=True))
            with database:
                database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", made.items())
            found |= made
            progress("Embedding", start + len(batch), len(missing))
        return [found[key] for key in keys]

    with closing(CacheDatabase(cache / "search" / f"vectors-{embedder.fingerprint}.sqlite", SCHEMA)) as database:
        return database.run(gather)


def _stored(database: sqlite3.Connection, keys: Sequence[bytes]) -> dict[bytes, bytes]:
    with database:
        database.execute("BEGIN")  # Or each look-up would lock the file anew.
        rows = (database.execute("SELECT key, vector FROM vectors WHERE key = ?", (key,)).fetchone() for key in keys)
        return dict(filter(None, rows))
