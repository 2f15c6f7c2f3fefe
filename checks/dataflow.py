"""Follows a value back through concatenations and local variables, to see who controls it."""

import re
from bisect import bisect_right
from enum import IntEnum
from typing import NamedTuple

from ast_grep_py import SgNode

from checks.catalogue import Ruleset

_MAX_STEPS = 200
_LITERAL = re.compile(r"(?!template_).*literal|string_.*|.*comment|escape_sequence|number|integer|true|false")
_JOINED = re.compile(
    r"binary_\w+|(template_|concatenated_)?string|interpolation|template_substitution|expression_list"
    r"|(parenthesized|as|non_null|await)_expression"
)
_SCOPE = re.compile(r"(arrow_|generator_)?func\w+|method_(declaration|definition)|constructor_declaration")
_TARGET = r"(?:^|[{,]\s*)([\w$]+)\s*(?=$|[,}=])"
_ITEM = r"\w+(?:\.\w+|\[[^\]]*\]|\.get\([^()]*\))+"
_CONDITION = r"\b(?:if|switch|assert)\b.{0,200}"
_VALIDATES = r"(?i)\bin\b|includes|has\(|contains|test\(|match|valid|\.is(?!empty|blank)"


class Origin(IntEnum):
    CONSTANT = 0
    VARIABLE = 1
    INPUT = 2


def arguments(call: SgNode) -> list[SgNode]:
    found = call.field("arguments")
    return [child for child in found.named_children() if "comment" not in child.kind()] if found else []


class Flow:
    """The values of one file. Each function is read once, however many of its values are asked about."""

    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset = ruleset
        self._scopes: dict[SgNode, _Scope] = {}

    def origin(self, node: SgNode) -> Origin:
        """Whether a value is a constant, a variable or an outsider's input.

        Input that passes through any unknown function counts as a mere variable, since it may have been escaped.
        """
        worst, waiting = Origin.CONSTANT, [node]
        seen: set[tuple[int, int, str]] = set()
        while waiting and len(seen) < _MAX_STEPS:
            node = waiting.pop()
            span = node.range()
            if (key := (span.start.index, span.end.index, node.kind())) in seen:
                continue
            seen.add(key)
            if re.fullmatch(self._ruleset.input, node.text()):
                return Origin.INPUT
            if (parts := self._parts(node)) is None:
                worst, parts = Origin.VARIABLE, _container(node)
            waiting += parts
        return Origin.VARIABLE if waiting else worst

    def _parts(self, node: SgNode) -> list[SgNode] | None:
        """What this value is made of, or None if that is unknown."""
        kind = node.kind()
        if _LITERAL.fullmatch(kind):
            return []
        if _JOINED.fullmatch(kind):
            return node.named_children()
        if kind == "keyword_argument":
            return node.named_children()[1:]
        if kind == "identifier":
            return self._assigned(node) or ([] if node.text().isupper() else None)
        if listed := node.field("arguments"):
            callee = node.text().removesuffix(listed.text())
            return arguments(node) if re.match(self._ruleset.joiners, callee) else None
        return None

    def _assigned(self, use: SgNode) -> list[SgNode]:
        ancestors = use.ancestors()
        scope = next((outer for outer in ancestors if _SCOPE.fullmatch(outer.kind())), ancestors[-1])
        if scope not in self._scopes:
            self._scopes[scope] = _Scope(scope, self._ruleset)
        return self._scopes[scope].values(use.text(), use.range().start.index)


class _Assignment(NamedTuple):
    end: int
    value: SgNode
    appends: bool


class _Scope:
    def __init__(self, node: SgNode, ruleset: Ruleset) -> None:
        conditions = [found for found in re.findall(_CONDITION, node.text()) if re.search(_VALIDATES, found)]
        self._validated = {name for condition in conditions for name in re.findall(r"[\w$]+", condition)}
        self._assignments: dict[str, list[_Assignment]] = {}
        for binding in node.find_all(any=[{"kind": kind} for kind in ruleset.bindings]):
            if target := binding.field("left") or binding.field("name"):
                value = binding.field("right") or binding.field("value") or binding
                appends = (operator := target.next()) is not None and operator.text() == "+="
                assignment = _Assignment(binding.range().end.index, value, appends)
                for name in set(re.findall(_TARGET, target.text())):
                    self._assignments.setdefault(name, []).append(assignment)
        for assignments in self._assignments.values():
            assignments.sort(key=lambda assignment: assignment.end)

    def values(self, name: str, position: int) -> list[SgNode]:
        """The values that this name was last given before a position. None count once it has been validated."""
        assignments = [] if name in self._validated else self._assignments.get(name, [])
        count = bisect_right(assignments, position, key=lambda assignment: assignment.end)
        values = []
        for assignment in reversed(assignments[max(count - _MAX_STEPS, 0) : count]):
            values.append(assignment.value)
            if not assignment.appends:
                break
        return values[::-1]


def _container(node: SgNode) -> list[SgNode]:
    """What a field or an item is read from, since a part of the input is input too."""
    if re.fullmatch(_ITEM, node.text()) and not node.text().endswith((".length", ".size")):
        return [name] if (name := node.find(kind="identifier")) else []
    return []
