"""Hits for the added lines that match a team's own patterns."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from review.diff import FileDiff
from review.finding import RANK, Hit
from review.rules import Rule, compile_pattern
from review.wording import count

MAX_HITS = 3
"""For one rule in one file. The last one counts the rest."""


def pattern_hits(files: Sequence[FileDiff], rules: Sequence[Rule]) -> Iterator[Hit]:
    worst_first = sorted(rules, key=lambda rule: RANK[rule.severity])
    patterns = [(rule, compile_pattern(rule.pattern)) for rule in worst_first if rule.pattern]
    for file in files:
        # A rules file spells out its own patterns.
        if not patterns or file.path.lower() in (".tercet.yml", ".tercet.yaml"):
            continue
        added = [(line.new, line.text.encode()) for line in file.lines() if line.mark == "+" and line.new]
        for rule, pattern in patterns:
            if rule.covers(file.path):
                yield from _hits(rule, file.path, [number for number, text in added if pattern.search(text)])


def _hits(rule: Rule, path: str, lines: Sequence[int]) -> Iterator[Hit]:
    message, rest = rule.message or "", lines[MAX_HITS:]
    more = f" This also applies to {count(len(rest), 'later line')} of this file." if rest else ""
    for line in lines[:MAX_HITS]:
        yield Hit(
            check=rule.check,
            strength="certain",
            severity=rule.severity,
            specialist=rule.specialist,
            path=path,
            line=line,
            end_line=line,
            title=_title(message),
            message=message + (more if line == lines[:MAX_HITS][-1] else ""),
        )


def _title(message: str) -> str:
    sentence = re.split(r"\.\s+(?=[A-Z])|\n", message, maxsplit=1)[0].removesuffix(".")
    return textwrap.fill(sentence, width=80, max_lines=1, placeholder="…")
