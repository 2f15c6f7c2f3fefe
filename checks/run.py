"""Runs every static check on a change."""

import asyncio
from collections.abc import Collection, Sequence
from functools import partial
from typing import TypeVar

import structlog

from checks.breakage import breakage_hits
from checks.code import ParsedFile, code_hits
from checks.conflicts import conflict_hits
from checks.hit_limit import HitLimit
from checks.leaks import secret_hits
from checks.migrations import is_migration, migration_hits
from checks.patterns import ast_hits, pattern_hits
from checks.python import python_hits, without_duplicates
from checks.syntax import can_parse, is_python
from checks.weakened_tests import Surroundings, deleted_hits, loses_tests, lost_cases, unasserted_hits
from checks.workflows import is_workflow, workflow_hits
from integrations.offload import offload
from review.diff import FileDiff
from review.finding import Hit
from review.paths import is_test
from review.rules import Rules
from review.source import Source

T = TypeVar("T")


async def run_checks(source: Source, excluded: Collection[str], rules: Rules | None = None) -> list[Hit]:
    """Hits on the added lines of an unmasked source. Files in `excluded` are checked only for secrets and conflicts."""
    files = [file for file in await source.diff() if file.hunks]
    skipped = frozenset(excluded)
    hits = await secret_hits(source, rules or Rules())
    hits += await asyncio.to_thread(list, (hit for file in files for hit in conflict_hits(file)))
    if rules:
        included = [file for file in files if file.path not in skipped]
        hits += await asyncio.to_thread(list, pattern_hits(included, rules.rules))
    if source.browsable:
        # A conflict breaks the syntax too, and that need not be said twice.
        passed_over = skipped | {hit.path for hit in hits if hit.check == "conflict-markers"}
        hits += await _leads(source, [file for file in files if file.path not in passed_over], rules or Rules())
    return await asyncio.to_thread(_in_order, hits, skipped)


def _in_order(hits: Sequence[Hit], skipped: Collection[str]) -> list[Hit]:
    kept = {hit for hit in hits if hit.strength == "certain" or hit.path not in skipped}
    return sorted(kept, key=lambda hit: (hit.path, hit.line, hit.end_line, hit.check, hit.title, hit.message))


async def _leads(source: Source, files: Sequence[FileDiff], rules: Rules) -> list[Hit]:
    hits: list[Hit] = []
    texts: list[tuple[FileDiff, str]] = []
    surroundings, limit = Surroundings(await source.diff()), HitLimit()
    for file in files:
        if file.content != "text" or not (can_parse(file.path) or is_migration(file.path) or is_workflow(file.path)):
            continue
        after = await source.read(file.path)
        before = None if file.status == "added" else await source.read(file.old_path or file.path, before=True)
        found = await asyncio.to_thread(_file_leads, file, before, after, surroundings)
        hits += (hit for hit in found if limit.admits(hit.path, hit.check, hit.strength))
        if after is not None and file.added:
            texts.append((file, after))
    python = {file.path: text for file, text in texts if is_python(file.path)}
    linted = await asyncio.to_thread(_attempt, partial(python_hits, files, python))
    hits = await asyncio.to_thread(without_duplicates, hits, linted)
    return hits + await asyncio.to_thread(ast_hits, texts, rules.rules)


def _file_leads(file: FileDiff, before: str | None, after: str | None, surroundings: Surroundings) -> list[Hit]:
    chars = len(before or "") + len(after or "")
    hits, checks = [], []
    if (old := ParsedFile.of(file.path, before)) and loses_tests(file, old.ruleset):
        hits = deleted_hits(file, _attempt(partial(lost_cases, file, old), chars, path=file.path), surroundings)
    if new := ParsedFile.of(file.path, after):
        checks.append(partial(code_hits, file, new))
    if new and is_test(file.path):
        checks.append(partial(unasserted_hits, file, new))
    if after is not None:
        checks.append(partial(breakage_hits, file, before, after))
    if after and file.added and is_migration(file.path):
        checks.append(partial(migration_hits, file, after))
    if after and file.added and is_workflow(file.path):
        checks.append(partial(workflow_hits, file, after))
    return hits + [hit for check in checks for hit in _attempt(check, chars, path=file.path)]


def _attempt(check: partial[list[T]], chars: int = 0, **context: str) -> list[T]:
    """Runs a check, which finds nothing if it fails. One that parses says how many `chars`, and may be offloaded."""
    try:
        return offload(chars, check) if chars else check()
    except (KeyboardInterrupt, SystemExit, ChildProcessError):
        raise
    except BaseException as error:  # A panic in ast-grep is no `Exception`.
        # The error's text may quote the file, so only its type is logged.
        failure = {"check": check.func.__name__, "error": type(error).__name__}
        structlog.get_logger().warning("a static check failed", **failure, **context)
        return []
