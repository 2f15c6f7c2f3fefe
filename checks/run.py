"""Runs every static check on a change."""

import asyncio
from collections.abc import Callable, Collection, Sequence
from functools import partial

import structlog

from checks.breakage import breakage_hits
from checks.conflicts import conflict_hits
from checks.leaks import leak_hits
from checks.masking import find_secrets
from checks.patterns import pattern_hits
from checks.python import python_hits
from checks.syntax import can_parse, is_python
from review.diff import FileDiff
from review.finding import Hit
from review.rules import Rules
from review.source import Source


async def run_checks(source: Source, excluded: Collection[str], rules: Rules | None = None) -> list[Hit]:
    """Hits on the added lines of an unmasked source. Files in `excluded` are checked only for secrets and conflicts."""
    files = [file for file in await source.diff() if file.hunks]
    skipped = frozenset(excluded)
    scans = [(file, await find_secrets(source, file)) for file in files]
    hits = await asyncio.to_thread(lambda: [*leak_hits(scans), *(hit for f in files for hit in conflict_hits(f))])
    if rules:
        hits += await asyncio.to_thread(list, pattern_hits([f for f in files if f.path not in skipped], rules.rules))
    if source.browsable:
        # A conflict breaks the syntax too, and that need not be said twice.
        passed_over = skipped | {hit.path for hit in hits if hit.check == "conflict-markers"}
        hits += await _code_leads(source, [file for file in files if file.path not in passed_over])
    kept = {hit for hit in hits if hit.strength == "certain" or hit.path not in skipped}
    return sorted(kept, key=lambda hit: (hit.path, hit.line, hit.end_line, hit.check, hit.title))


async def _code_leads(source: Source, files: Sequence[FileDiff]) -> list[Hit]:
    hits: list[Hit] = []
    python: dict[str, str] = {}
    for file in files:
        if file.content != "text" or not can_parse(file.path) or (after := await source.read(file.path)) is None:
            continue
        before = None if file.status == "added" else await source.read(file.old_path or file.path, before=True)
        hits += await _try_check(partial(breakage_hits, file, before, after), check="syntax", path=file.path)
        if is_python(file.path) and file.added:
            python[file.path] = after
    return hits + await _try_check(partial(python_hits, files, python), check="ruff")


async def _try_check(find: Callable[[], list[Hit]], **context: str) -> list[Hit]:
    try:
        return await asyncio.to_thread(find)
    except Exception as error:
        # The error's text may quote the file, so only its type is logged.
        structlog.get_logger().warning("a static check failed", error=type(error).__name__, **context)
        return []
