"""Full-text search with SQLite's FTS5: BM25 over the stems of each definition's words.

BM25 weighs a word by how rare it is, so each set of repositories has an index that holds its files and no others.
"""

import hashlib
import os
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from codemap.build import build
from codemap.database import CacheDatabase
from codemap.index import Index
from codemap.search.passages import passages, words_of
from integrations.encodings import read_text

SCHEMA = """
CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, root BLOB, path BLOB, key BLOB, has_tests INT, has_fault INT);
CREATE TABLE IF NOT EXISTS definitions (id INTEGER PRIMARY KEY, file INT, scope INT, summary TEXT);
CREATE INDEX IF NOT EXISTS definitions_by_file ON definitions (file);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (name, owner, path, body, tokenize = 'porter unicode61');
"""
SCORES = "SELECT rowid, -bm25(words, 4, 2, 1, 1) FROM words WHERE words MATCH ?"
"""A word counts four times in a name, and twice in the name of the class around it."""
STOP_WORDS = frozenset(
    words_of(
        "a an and are as at be by do does for from how i if in is it its of on or our that the this to we "
        "what when where which who why will with"
    )
)

Progress = Callable[[str, int, int], None]
"""Is told the activity, how many are done, and of how many."""


class Repository(NamedTuple):
    root: Path
    code: Index


class Candidate(NamedTuple):
    """A definition, and how well its words fit a question."""

    root: Path
    path: str
    scope: int
    in_tests: bool
    summary: str
    bm25: float
    share: float
    """How many of the question's words it holds, from 0 to 1."""


def candidates(repositories: Sequence[Repository], question: str, progress: Progress) -> list[Candidate]:
    """Returns every definition, after indexing the files that changed since the last question."""
    for repository in repositories:
        build(repository.code, lambda done, total: progress("Parsing", done, total))

    def ask(database: sqlite3.Connection) -> list[Candidate]:
        with database:
            # One transaction, since another process may want the index at another commit.
            database.execute("BEGIN IMMEDIATE")
            for repository in repositories:
                _update(database, repository, progress)
            return _scored(database, {bytes(repository.root): repository.root for repository in repositories}, question)

    with closing(CacheDatabase(_index_file(repositories), SCHEMA)) as database:
        return database.run(ask)


def _update(database: sqlite3.Connection, repository: Repository, progress: Progress) -> None:
    index = repository.code
    missing = {path: index.key(path) for path in index.paths if not index.is_absent(path)}
    known = database.execute("SELECT id, path, key, has_fault FROM files WHERE root = ?", (bytes(repository.root),))
    for file_id, raw_path, key, has_fault in known.fetchall():
        if missing.get(path := os.fsdecode(raw_path)) != os.fsdecode(key):
            _remove(database, file_id)
            continue
        del missing[path]
        if has_fault:
            index.file(path)  # An answer names the faults of the files that are loaded.
    for done, path in enumerate(missing, 1):
        _add(database, repository, path)
        progress("Indexing", done, len(missing))


def _add(database: sqlite3.Connection, repository: Repository, path: str) -> None:
    index, file = repository.code, repository.code.file(path)
    row = bytes(repository.root), *map(os.fsencode, (path, index.key(path))), file.holds_tests, bool(file.facts.fault)
    file_id = database.execute("INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid
    for scope, summary, *columns in passages(file, read_text(path, index.tree.read(path) or b"") or ""):
        added = database.execute("INSERT INTO definitions VALUES (NULL, ?, ?, ?)", (file_id, scope, summary)).lastrowid
        database.execute("INSERT INTO words (rowid, name, owner, path, body) VALUES (?, ?, ?, ?, ?)", (added, *columns))


def _remove(database: sqlite3.Connection, file_id: int) -> None:
    database.execute("DELETE FROM words WHERE rowid IN (SELECT id FROM definitions WHERE file = ?)", (file_id,))
    database.execute("DELETE FROM definitions WHERE file = ?", (file_id,))
    database.execute("DELETE FROM files WHERE id = ?", (file_id,))


def _scored(database: sqlite3.Connection, roots: Mapping[bytes, Path], question: str) -> list[Candidate]:
    words = set(words_of(question))
    terms = sorted(words - STOP_WORDS or words)
    scores: dict[int, float] = {}
    held: Counter[int] = Counter()
    for term in terms:
        for definition, score in database.execute(SCORES, (f'"{term}"',)):
            scores[definition] = scores.get(definition, 0) + score
            held[definition] += 1
    files = {
        file_id: (roots[root], os.fsdecode(path), bool(has_tests))
        for file_id, root, path, has_tests in database.execute("SELECT id, root, path, has_tests FROM files")
    }
    found = []
    for definition, file_id, scope, summary in database.execute("SELECT id, file, scope, summary FROM definitions"):
        root, path, in_tests = files[file_id]
        share = held[definition] / max(len(terms), 1)
        found.append(Candidate(root, path, scope, in_tests, summary, scores.get(definition, 0), share))
    return found


def _index_file(repositories: Sequence[Repository]) -> Path:
    """Names the index by its repositories and by the code that fills it, and removes those that other code filled."""
    facts, here = repositories[0].code.store.path, Path(__file__)
    roots = _digest(sorted(bytes(repository.root) for repository in repositories))
    version = _digest([facts.name.encode(), here.read_bytes(), here.with_name("passages.py").read_bytes()])
    file = facts.parent / "search" / f"words-{roots}-{version}.sqlite"
    with suppress(OSError):
        for other in set(file.parent.glob(f"words-{roots}-*.sqlite")) - {file}:
            other.unlink()
    return file


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]
