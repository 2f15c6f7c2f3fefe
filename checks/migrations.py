"""Leads for migrations that destroy data."""

import re
from bisect import bisect_left

from checks.catalogue import RuleMatch
from review.diff import FileDiff
from review.finding import Hit
from review.languages import dialect_of
from review.paths import is_test

_LANGUAGES = ("sql", "python", "ruby", "javascript", "typescript", "go", "java")
_MIGRATION = r"(?i)migrat|alembic/|changelog/|(?:^|/)v?\d[^/]*\.sql$"
_ROLLBACK_FILE = r"(?i)[./_](?:down|undo|rollback)\.sql$|/U\d[^/]*__"
_DIRECTION = r"(?i)(?:--\s*\+?(?:goose|migrate)[ :]|(?:def|async|function|func) |exports\.)(up|down)(?:grade)?\b"
_COMMENT = r"(?s)/\*.*?\*/|(?:--|#|//)[^\n]*"
_DESTRUCTIVE = (
    r"(?i)\bdrop\s+(?:table|column|schema|database)\b|\btruncate\s+\w|\bdelete\s+from\s+[\w.\"`]+\s*(?:;|\Z)"
    r"|\balter\s+table\s+\S+\s+drop\s+(?!constraint|index|key|primary|foreign|check)\w"
    r"|\.drop_?(?:table|column)\w*\(|\bmigrations\.(?:DeleteModel|RemoveField)\("
)


def is_migration(path: str) -> bool:
    if dialect_of(path) not in _LANGUAGES:
        return False
    return bool(re.search(_MIGRATION, path)) and not re.search(_ROLLBACK_FILE, path) and not is_test(path)


def migration_hits(file: FileDiff, text: str) -> list[Hit]:
    """Hits for added statements that destroy data.

    A rollback is left alone, as it is there to drop what the migration made.
    """
    markers = [(-1, "up"), *((marker.start(), marker[1].lower()) for marker in re.finditer(_DIRECTION, text))]
    line_ends = [end.start() for end in re.finditer("\n", text)]
    # Each opening that nothing closes would be searched to the end of the file.
    closed, last, unclosed = text.rpartition("*/")
    bare = re.sub(_COMMENT, lambda comment: re.sub(r".", " ", comment[0]), closed + last + unclosed.replace("/*", "/ "))
    lines = {
        bisect_left(line_ends, found.start()) + 1
        for found in re.finditer(_DESTRUCTIVE, bare)
        if markers[bisect_left(markers, (found.start(), "")) - 1][1] == "up"
    }
    return [RuleMatch("destructive-migration", line, line).hit(file.path) for line in sorted(lines & file.added)]
