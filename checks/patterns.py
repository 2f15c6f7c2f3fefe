"""Hits for the added lines that match a team's own patterns."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from integrations.rules.ast_grep import search
from review.diff import FileDiff
from review.english import count
from review.finding import RANK, Hit
from review.languages import dialects_of
from review.rules import Rule, compile_pattern

MAX_HITS = 3
"""The most hits for one rule in one file. The last one counts the rest."""
AST_SECONDS = 20
"""The time limit for all of a team's ast-grep rules in one review."""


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


def ast_hits(texts: Sequence[tuple[FileDiff, str]], rules: Sequence[Rule], seconds: float = AST_SECONDS) -> list[Hit]:
    """Hits for the added lines that match a team's ast-grep rules.

    A rule that cannot finish is a finding too, or a change could hide behind a file that is slow to search.
    """
    work = [(file, text, [rule for rule in rules if rule.ast and rule.covers(file.path)]) for file, text in texts]
    asked = [(file, rule) for file, _, wanted in work for rule in wanted]
    request = [
        (text, [(rule.ast or "", dialects_of(file.path, rule.languages)) for rule in wanted])
        for file, text, wanted in work
        if wanted
    ]
    answers = search(request, seconds) if request else []
    hits: list[Hit] = []
    for (file, rule), spans in zip(asked, answers, strict=False):
        firsts = (next((n for n in range(first, last + 1) if n in file.added), 0) for first, last in spans)
        hits += _hits(rule, file.path, sorted(set(firsts) - {0}))
    for file, rule in asked[len(answers) :][:1]:
        message = (
            f"The team's rule {rule.check} did not finish. It crashed or passed the limit of {seconds:g} seconds, "
            "so it and the rules after it are unchecked from this file on. Simplify the rule, or narrow its paths."
        )
        hits += _hits(rule.but(message=message, severity="warning"), file.path, [min(file.added)])
    return hits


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
