"""Deletes what is bulky and no longer needed. Records, the audit trail and unfinished reviews are never touched."""

import asyncio
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import structlog

from integrations.locks import try_lock
from integrations.postgres.database import Queries
from service.settings import Settings
from service.store import stats
from service.store.reviews import UNFINISHED

EVERY_SECONDS = 300
BATCH = 500
MAX_RUN_SECONDS = 6 * 3_600
"""A single run that has been silent for this long has died."""
MAX_DAYS = 36_500

_HAS_JOB = "id IN (SELECT args->>'review' FROM procrastinate_jobs WHERE status IN ('todo', 'doing'))"

# Each is one statement that skips locked rows, so replicas neither wait for each other nor hold up a review.
_PRUNING = {
    # A finished review is decided again from its record.
    "checkpoints": f"""
        WITH ended AS (
            SELECT id FROM reviews WHERE status NOT IN {UNFINISHED} AND NOT {_HAS_JOB}
                AND id IN (SELECT thread_id FROM checkpoints UNION SELECT thread_id FROM checkpoint_writes)
            LIMIT %(batch)s FOR NO KEY UPDATE SKIP LOCKED
        ), states AS (DELETE FROM checkpoints WHERE thread_id IN (TABLE ended)
        ), blobs AS (DELETE FROM checkpoint_blobs WHERE thread_id IN (TABLE ended)
        ), writes AS (DELETE FROM checkpoint_writes WHERE thread_id IN (TABLE ended)
        ) SELECT FROM ended""",
    # An unfinished review may carry findings whose calls belong to an earlier review of its change.
    "transcripts": f"""
        DELETE FROM transcripts WHERE call_id IN (
            SELECT call_id FROM transcripts WHERE at < now() - %(age)s AND NOT EXISTS (
                SELECT FROM calls JOIN reviews own ON own.id = review_id
                JOIN reviews sibling USING (repository_id, change_key)
                WHERE calls.id = call_id AND sibling.status IN {UNFINISHED})
            LIMIT %(batch)s FOR UPDATE SKIP LOCKED)""",
    # An answer names no review, so all that arrived while an unfinished one was making its calls are kept.
    "answers": f"""
        WITH needed AS MATERIALIZED (
            SELECT created_at AS first, (SELECT max(at) FROM calls WHERE review_id = reviews.id) AS last
            FROM reviews WHERE status IN {UNFINISHED})
        DELETE FROM answers WHERE key IN (
            SELECT key FROM answers WHERE at < now() - %(age)s
                AND NOT EXISTS (SELECT FROM needed WHERE at BETWEEN first AND last)
            LIMIT %(batch)s FOR UPDATE SKIP LOCKED)""",
}


async def tidy(database: Queries, settings: Settings) -> None:
    await stats.fold(database)
    age = timedelta(min(settings.retention_days, MAX_DAYS))
    pruned = {name: await _in_batches(database, statement, age) for name, statement in _PRUNING.items()}
    try:
        pruned["files"] = await asyncio.to_thread(_prune_single_runs, settings.home, age)
        mirrors = await asyncio.to_thread(_idle_mirrors, settings.home, age)
        pruned["mirrors"] = sum([await _prune_mirror(database, each, age) for each in mirrors])
    except OSError as error:
        structlog.get_logger().warning("old files could not be deleted", path=error.filename, cause=error.strerror)
    if any(pruned.values()):
        structlog.get_logger().info("pruned", **pruned)


async def _in_batches(database: Queries, statement: str, age: timedelta) -> int:
    total = 0
    while (done := await database.run(statement, age=age, batch=BATCH)) == BATCH:
        total += done
    return total + done


def _prune_single_runs(home: Path, age: timedelta) -> int:
    runs = [each for each in home.glob("history/*/") if not _under_way(each)]
    old = [each for each in (*home.glob("answers/*"), *runs) if _idle([each, *each.glob("*")], age.total_seconds())]
    _remove(old)
    return len(old)


def _under_way(run: Path) -> bool:
    return not (run / "record.json").exists() and not _idle([run, run / "calls.jsonl"], MAX_RUN_SECONDS)


def _idle_mirrors(home: Path, age: timedelta) -> list[Path]:
    """Readers take no lock, and a single run does not say which mirror it reads, so it spares them all."""
    if any(map(_under_way, home.glob("history/*/"))):
        return []
    mirrors = (each for each in home.glob("mirrors/*.git") if _contents(each))
    return [each for each in mirrors if _idle([each, *each.glob("refs/**/*")], age.total_seconds())]


async def _prune_mirror(database: Queries, mirror: Path, age: timedelta) -> bool:
    """The lock's file stays, since a fetch may be waiting on it. That fetch then builds the mirror anew."""
    with (mirror / "writer").open("a") as lock:
        if not try_lock(lock.fileno()):
            return False
        if await database.row(
            f"""SELECT 1 FROM reviews WHERE repository_id IN (
                    SELECT id FROM repositories WHERE replace(id, ':', '-') = 'github-' || %(name)s)
                AND (status IN {UNFINISHED} OR updated_at > now() - %(age)s OR {_HAS_JOB}) LIMIT 1""",
            name=mirror.stem,
            age=age,
        ):
            return False
        # In this order, a crash leaves no ref that names a missing object.
        first = [mirror / name for name in ("ready", "packed-refs", "refs")]
        await asyncio.to_thread(_remove, first + _contents(mirror))
    return True


def _contents(mirror: Path) -> list[Path]:
    return [each for each in mirror.glob("*") if each.name != "writer"]


def _idle(paths: Iterable[Path], seconds: float) -> bool:
    for path in paths:
        with suppress(FileNotFoundError):
            if path.lstat().st_mtime > time.time() - seconds:
                return False
    return True


def _remove(paths: Iterable[Path]) -> None:
    for path in paths:
        # Replicas may share a home.
        with suppress(FileNotFoundError):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
