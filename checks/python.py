"""Leads from ruff's security and bug rules."""

import re
import subprocess
from collections.abc import Callable, Collection, Mapping, Sequence

import structlog

from checks.catalogue import categories
from checks.hit_limit import HitLimit
from checks.python_rules import RULES, Rule
from checks.ruff import Diagnostic, run_ruff
from checks.secrets import mask
from review.diff import FileDiff
from review.finding import Hit
from review.paths import is_test


def python_hits(files: Collection[FileDiff], texts: Mapping[str, str]) -> list[Hit]:
    rules = {code: rule for rule in RULES for code in rule.codes.split()}
    added = {file.path: file.added for file in files}
    limit = HitLimit()

    def added_lines(found: Diagnostic) -> list[int]:
        return [line for line in range(found.line, found.end_line + 1) if line in added[found.path]]

    def wanted(found: Diagnostic) -> bool:
        # Ruff words a shell command that is a plain literal as one that "seems safe".
        is_fault = found.code in rules and "seems safe" not in found.message
        return is_fault and bool(added_lines(found)) and limit.admits(found.path, found.code)

    hits = []
    for found in _lint(texts, rules, wanted) if texts else []:
        lines = added_lines(found)
        hits.append(_hit(found._replace(line=lines[0], end_line=lines[-1]), rules[found.code]))
    return hits


def without_duplicates(hits: Sequence[Hit], linted: Sequence[Hit]) -> list[Hit]:
    """Joins the two lists without duplicates.

    Where ruff and a rule report the same fault on the same lines, ruff's hit stays unless the other is surer.
    """
    same = {f"ruff/{code}": f"code/{name}" for name, category in categories().items() for code in category.ruff}
    by_line: dict[tuple[str | None, str, int], list[Hit]] = {}
    for ours in hits:
        for line in range(ours.line, ours.end_line + 1):
            by_line.setdefault((ours.check, ours.path, line), []).append(ours)
    repeats = {
        theirs if (ours.strength, theirs.strength) == ("precise", "loose") else ours
        for theirs in linted
        for line in range(theirs.line, theirs.end_line + 1)
        for ours in by_line.get((same.get(theirs.check), theirs.path, line), ())
    }
    return [hit for hit in (*hits, *linted) if hit not in repeats]


def _lint(texts: Mapping[str, str], codes: Collection[str], wanted: Callable[[Diagnostic], bool]) -> list[Diagnostic]:
    """Runs ruff on all files in one process. If it fails, halving finds the file to go without."""
    try:
        return run_ruff(texts, codes, wanted)
    except subprocess.SubprocessError as error:
        files = list(texts.items())
        if len(files) == 1:
            structlog.get_logger().warning("ruff failed on a file", path=files[0][0], error=type(error).__name__)
            return []
        middle = len(files) // 2
        return _lint(dict(files[:middle]), codes, wanted) + _lint(dict(files[middle:]), codes, wanted)


def _hit(found: Diagnostic, rule: Rule) -> Hit:
    security = found.code.startswith("S")
    # Of ruff's own words only an undefined name is kept, as other messages quote values.
    name = re.match(r"Undefined name (`\w{1,60}`)", mask(found.message)) if found.code == "F821" else None
    return Hit(
        check=f"ruff/{found.code}",
        strength="precise" if rule.precise and not (security and is_test(found.path)) else "loose",
        specialist="security" if security else "quality",
        path=found.path,
        line=found.line,
        end_line=found.end_line,
        title=f"{rule.title} {name[1]}" if name else rule.title,
        message=rule.message,
    )
