"""Follows a value back through concatenations and local variables, to see who controls it."""

import re
from enum import IntEnum

from ast_grep_py import SgNode

from checks.catalogue import Book

_MAX_STEPS = 200
_LITERAL = re.compile(r"(?!template_).*literal|string_.*|.*comment|escape_sequence|number|integer|true|false")
_JOINED = re.compile(
    r"binary_\w+|(template_|concatenated_)?string|interpolation|template_substitution|expression_list"
    r"|(parenthesized|as|non_null|await)_expression"
)
_SCOPE = re.compile(r"(arrow_|generator_)?func\w+|method_(declaration|definition)|constructor_declaration")
_BINDING = re.compile(r"variable_declarator|short_var_declaration|(augmented_)?assignment\w*|formal_parameter")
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


def origin(node: SgNode, book: Book) -> Origin:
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
        if re.fullmatch(book.input, node.text()):
            return Origin.INPUT
        if (parts := _parts(node, book)) is None:
            worst, parts = Origin.VARIABLE, _container(node)
        waiting += parts
    return Origin.VARIABLE if waiting else worst


def _parts(node: SgNode, book: Book) -> list[SgNode] | None:
    """What this value is made of, or None if that is unknown."""
    kind = node.kind()
    if _LITERAL.fullmatch(kind):
        return []
    if _JOINED.fullmatch(kind):
        return node.named_children()
    if kind == "keyword_argument":
        return node.named_children()[1:]
    if kind == "identifier":
        return _assigned(node, book) or ([] if node.text().isupper() else None)
    if listed := node.field("arguments"):
        callee = node.text().removesuffix(listed.text())
        return arguments(node) if re.match(book.joiners, callee) else None
    return None


def _container(node: SgNode) -> list[SgNode]:
    """What a field or an item is read from, since a part of the input is input too."""
    if re.fullmatch(_ITEM, node.text()) and not node.text().endswith((".length", ".size")):
        return [name] if (name := node.find(kind="identifier")) else []
    return []


def _assigned(use: SgNode, book: Book) -> list[SgNode]:
    """The values that the enclosing function last gave this name. None count once it has been validated."""
    name, ancestors = use.text(), use.ancestors()
    scope = next((outer for outer in ancestors if _SCOPE.fullmatch(outer.kind())), ancestors[-1])
    conditions = re.findall(_CONDITION, scope.text())
    if any(name in re.findall(r"[\w$]+", condition) and re.search(_VALIDATES, condition) for condition in conditions):
        return []
    values: list[SgNode] = []
    for mention in scope.find_all(any=[{"kind": kind} for kind in book.names], regex=f"^{re.escape(name)}$"):
        binding = next((outer for outer in mention.ancestors()[:2] if _BINDING.fullmatch(outer.kind())), None)
        if not binding or binding.range().end.index > use.range().start.index:
            continue
        target = binding.field("left") or binding.field("name")
        if target and re.search(rf"(?:^|[{{,]\s*){re.escape(name)}\s*(?:$|[,}}=])", target.text()):
            value = binding.field("right") or binding.field("value") or binding
            values = [*values, value] if binding.text()[len(target.text()) :].lstrip().startswith("+=") else [value]
    return values
