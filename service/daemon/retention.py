"""Deletes what is bulky and no longer needed. Records, the audit trail and unfinished reviews are never touched."""

import asyncio
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import structlog

from integrations.git.mirror import folder_name
from integrations.locks import try_lock
from integrations.postgres.database import Queries
from service.settings import Settings
from service.store import outages, repositories, retention, stats

EVERY_SECONDS = 300
MAX_RUN_SECONDS = 6 * 3_600
"""A single run that has been silent for this long has died."""
MAX_DAYS = 36_500


async def clean_up(database: Queries, settings: Settings) -> None:
    await stats.fold(database)
    await outages.forget_ended(database)
    age = timedelta(min(settings.retention_days, MAX_DAYS))
    pruned = await retention.prune(database, age)
    try:
        pruned["files"] = await asyncio.to_thread(_prune_single_runs, settings.home, age)
        mirrors = await asyncio.to_thread(_idle_mirrors, settings.home, age)
        pruned["mirrors"] = sum([await _prune_mirror(database, mirror, age) for mirror in mirrors])
    except OSError as error:
        structlog.get_logger().warning("old files could not be deleted", path=error.filename, cause=error.strerror)
    if any(pruned.values()):
        structlog.get_logger().info("pruned", **pruned)


def _prune_single_runs(home: Path, age: timedelta) -> int:
    runs = [run for run in home.glob("history/*/") if not _under_way(run)]
    old = [path for path in (*home.glob("answers/*"), *runs) if _idle([path, *path.glob("*")], age.total_seconds())]
    _remove(old)
    return len(old)


def _under_way(run: Path) -> bool:
    return not (run / "record.json").exists() and not _idle([run, run / "calls.jsonl"], MAX_RUN_SECONDS)


def _idle_mirrors(home: Path, age: timedelta) -> list[Path]:
    """The mirrors that no fetch has touched. None during a single run, which does not say which one it reads."""
    if any(map(_under_way, home.glob("history/*/"))):
        return []
    mirrors = filter(_contents, home.glob("mirrors/*.git"))
    return [path for path in mirrors if _idle([path, *path.glob("refs/**/*")], age.total_seconds())]


async def _prune_mirror(database: Queries, mirror: Path, age: timedelta) -> bool:
    """Empties a mirror that no review needs. The lock's file stays for a waiting fetch, which builds it anew."""
    with (mirror / "writer").open("a") as lock:
        if not try_lock(lock.fileno()):
            return False
        ids = [repository.id for repository in await repositories.known(database)]
        if await retention.in_use(database, [key for key in ids if folder_name(key) == mirror.name], age):
            return False
        # In this order, a crash leaves no ref that names a missing object.
        first = [mirror / name for name in ("ready", "packed-refs", "refs")]
        await asyncio.to_thread(_remove, first + _contents(mirror))
    return True


def _contents(mirror: Path) -> list[Path]:
    return [path for path in mirror.glob("*") if path.name != "writer"]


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
