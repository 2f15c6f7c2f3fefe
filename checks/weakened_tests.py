"""Leads for tests that a change deletes, or leaves without an assertion."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from checks.catalogue import RuleMatch, Ruleset
from checks.code import ParsedFile, lines_of
from checks.secrets import mask
from review.diff import FileDiff
from review.english import count
from review.finding import Hit
from review.paths import is_test

_WORD = r"[A-Za-z_]\w{2,}"
_DEFINED = r"\b(?:def|class|function|func(?: \([^)]*\))?|const|type|(?:public|protected)[\w<>\[\], ]*) (\w+)"


class Case(NamedTuple):
    name: str
    lines: range
    text: str
    """The test's code, without its name."""


class Surroundings:
    """What the rest of the change adds and removes, which may explain why a test is gone."""

    def __init__(self, files: Sequence[FileDiff]) -> None:
        self._files = files

    @cached_property
    def _added(self) -> set[str]:
        return {text.strip() for file in self._files for text in _lines_marked(file, "+")}

    @cached_property
    def _added_by_word(self) -> dict[str, list[str]]:
        lines: dict[str, list[str]] = {}
        for text in self._added:
            for word in set(re.findall(r"\w+", text)):
                lines.setdefault(word, []).append(text)
        return lines

    @cached_property
    def _retired(self) -> set[str]:
        """The names of the definitions and modules that leave the code."""
        sources = [file for file in self._files if not is_test(file.path)]
        removed, added = (
            {
                name
                for file in sources
                for text in _lines_marked(file, mark)
                for name in re.findall(_DEFINED, text[:300])
            }
            for mark in "-+"
        )
        return (removed - added) | {PurePosixPath(file.path).stem for file in sources if file.status == "deleted"}

    def explain(self, case: Case, path: str) -> bool:
        body = [text.strip() for text in case.text.split("\n")[1:] if re.search(_WORD, text)]
        # Only the lines that hold the name's rarest word are searched, since thousands of tests may be gone.
        holders = (self._added_by_word.get(word, []) for word in re.findall(r"\w+", case.name))
        candidates = (text for text in min(holders, key=len, default=self._added) if case.name in text)
        moved = any(re.search(rf"(?<!\w){re.escape(case.name)}(?!\w)", text) for text in candidates)
        renamed = 2 * sum(text in self._added for text in body) > len(body)
        subjects = {*re.findall(_WORD, case.text), re.sub(r"^test_|[._]?(?i:test|spec)$", "", PurePosixPath(path).stem)}
        return bool(moved or renamed or subjects & self._retired)


def loses_tests(file: FileDiff, ruleset: Ruleset) -> bool:
    return is_test(file.path) and any(re.search(ruleset.test_name, text) for text in _lines_marked(file, "-"))


def lost_cases(file: FileDiff, before: ParsedFile) -> list[Case]:
    removed = {line.old for line in file.lines() if line.mark == "-"}
    # A test that is only renamed or edited keeps most of its lines, or has another put in its place.
    replaced = {
        line.old
        for hunk in file.hunks
        if any(line.mark == "+" and re.search(before.ruleset.test_name, line.text) for line in hunk.lines)
        for line in hunk.lines
    }
    return [
        case
        for case in _cases(before)
        if 2 * len(removed.intersection(case.lines)) > len(case.lines) and replaced.isdisjoint(case.lines)
    ]


def deleted_hits(file: FileDiff, lost: Sequence[Case], surroundings: Surroundings) -> list[Hit]:
    """One hit for a file, beside the first test that it loses with nothing to explain it."""
    gone = [case for case in lost if not surroundings.explain(case, file.path)]
    if not gone:
        return []
    kept = [line.new for line in file.lines() if line.new and line.old and line.old < gone[0].lines[0]]
    line = kept[-1] if kept else 1
    others = f" and {count(len(gone) - 1, 'other')}" if gone[1:] else ""
    return [RuleMatch("test-deleted", line, line).hit(file.path, _display_name(gone[0]) + others)]


def unasserted_hits(file: FileDiff, after: ParsedFile) -> list[Hit]:
    """Hits for tests with no assertion, among those that are new or from which an assertion was taken."""
    ruleset, stripped, previous = after.ruleset, set(), 0
    for line in file.lines():
        previous = line.new or previous
        if line.mark == "-" and re.search(ruleset.assertion, line.text):
            stripped.add(previous)
    if not (stripped or any(re.search(ruleset.test_name, t) for t in _lines_marked(file, "+"))):
        return []
    hits = []
    for case in _cases(after):
        touched = {case.lines[0]} & file.added or stripped.intersection(case.lines)
        if touched and not re.search(ruleset.assertion, re.sub(r"(?m)^\s*(#|//).*", "", case.text)):
            hits.append(
                RuleMatch("test-without-assertion", min(touched), min(touched)).hit(file.path, _display_name(case))
            )
    return hits


def _cases(code: ParsedFile) -> Iterator[Case]:
    for node in code.root.find_all(**code.ruleset.test):
        if name := re.search(code.ruleset.test_name, node.text(), re.MULTILINE):
            yield Case(name[1], lines_of(node), node.text().replace(name[1], "", 1))


def _lines_marked(file: FileDiff, mark: str) -> list[str]:
    return [line.text for line in file.lines() if line.mark == mark]


def _display_name(case: Case) -> str:
    return f"`{mask(case.name)[:60].replace('`', '')}`"
