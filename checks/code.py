"""Runs the built-in ast-grep rules over one file."""

import re
from collections.abc import Iterator
from functools import cached_property

from ast_grep_py import SgNode, SgRoot

from checks.catalogue import CodeRule, RuleMatch, Ruleset, ruleset_for
from checks.dataflow import Flow, Origin, arguments
from review.diff import FileDiff
from review.finding import Hit
from review.languages import dialect_of
from review.paths import is_test

MAX_CHARS = 500_000
"""Longer files are skipped: ast-grep cannot be interrupted, and lets no other thread run meanwhile."""
_QUOTED_VALUE = r"""(?is)(?!.*(?:escape|quote|replace|sanit)).*(?:=|like)\s*'%?(?:"\s*\+|\$?\{|%[sv])"""
_NAMED_INPUT = r"(?i)\((?:user_?)?input\)$"
_CONFINED = r"(?i)starts_?with|HasPrefix|relative|IsLocal"
_OPTION = r"(?i)insecure|verif|skip|unsafe|trust|self.?signed|dev|local|test|debug"


class ParsedFile:
    """A file that is parsed at most once, and only when a rule needs it."""

    def __init__(self, path: str, text: str, ruleset: Ruleset) -> None:
        self.path, self.text, self.ruleset = path, text, ruleset
        self.flow = Flow(ruleset)

    @classmethod
    def of(cls, path: str, text: str | None) -> "ParsedFile | None":
        ruleset = ruleset_for(path)
        return cls(path, text, ruleset) if ruleset and text and len(text) <= MAX_CHARS else None

    def __reduce__(self) -> tuple[object, ...]:
        """Another process parses it for itself."""
        return ParsedFile.of, (self.path, self.text)

    @cached_property
    def root(self) -> SgNode:
        return SgRoot(self.text, dialect_of(self.path) or "").root()

    @cached_property
    def confines_paths(self) -> bool:
        """Whether the file checks anywhere that a path stays in its folder.

        A path is often built first and checked afterwards.
        """
        return re.search(_CONFINED, self.text) is not None


def scan(path: str, text: str) -> list[RuleMatch]:
    """Every fault that the rules see in a whole file. Empty for an unknown language, or past `MAX_CHARS`."""
    code = ParsedFile.of(path, text)
    return _rule_matches(code, text, frozenset(range(1, text.count("\n") + 2))) if code else []


def code_hits(file: FileDiff, code: ParsedFile) -> list[Hit]:
    # A call's name may stand a line or two above its changed argument.
    nearby = "\n".join(line.text for line in file.lines() if line.new)
    return [match.hit(file.path) for match in _rule_matches(code, nearby, file.added)]


def lines_of(node: SgNode) -> range:
    span = node.range()
    return range(span.start.line + 1, span.end.line + 2)


def _rule_matches(code: ParsedFile, nearby: str, wanted: frozenset[int]) -> list[RuleMatch]:
    rules = [rule for rule in code.ruleset.rules if wanted and re.search(rule.keywords, nearby, re.IGNORECASE)]
    rules = [rule for rule in rules if rule.mentions in code.text]
    found = sorted((match for rule in rules for match in _matches(code, rule, wanted)), key=lambda match: match.precise)
    return sorted({(match.category, match.line): match for match in found}.values(), key=lambda match: match.line)


def _matches(code: ParsedFile, rule: CodeRule, wanted: frozenset[int]) -> Iterator[RuleMatch]:
    for node in code.root.find_all({"rule": rule.rule, "utils": code.ruleset.utils}):  # type: ignore[call-overload]
        value = {"match": [node], "first": arguments(node)[:1], "last": arguments(node)[-1:]}.get(rule.value or "")
        # What follows the value may be a long callback, whose lines are not at fault.
        last = lines_of(value[0])[-1] if value else lines_of(node)[0 if rule.value else -1]
        if not (lines := [line for line in range(lines_of(node)[0], last + 1) if line in wanted]):
            continue
        source = code.flow.origin(value[0]) if value else Origin.CONSTANT
        if value is None or source >= (Origin.INPUT if rule.needs == "input" else Origin.VARIABLE):
            yield RuleMatch(rule.category, lines[0], lines[-1], _is_precise(code, rule, node, source))


def _is_precise(code: ParsedFile, rule: CodeRule, node: SgNode, source: Origin) -> bool:
    if rule.precise in ("always", "never") or is_test(code.path):
        return rule.precise == "always"
    if rule.precise == "unless-optional":
        conditions = (ancestor.field("condition") for ancestor in node.ancestors())
        return not any(condition and re.search(_OPTION, condition.text()) for condition in conditions)
    if rule.category == "sql-injection" and re.match(_QUOTED_VALUE, node.text()):
        return True
    if rule.category == "eval" and re.search(_NAMED_INPUT, node.text()):
        return True
    return source == Origin.INPUT and not (rule.category == "path-injection" and code.confines_paths)
