"""JSON with comments and trailing commas. It is a part of JavaScript, whose grammar finds each value's bytes."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from tree_sitter import Node

from integrations.grammars import GRAMMARS, parse
from service.clients.document import Edit, Keys, Unreadable, inline, line_ending

OBJECTS = ("object", "statement_block")
"""JavaScript takes a lone `{}` for a block."""


class JsonDocument:
    def __init__(self, content: bytes) -> None:
        self._content, self._newline = content, line_ending(content)
        self._root = _top_object(content)
        self.data: dict[str, Any] = _value(self._root) if self._root else {}

    def add(self, keys: Keys, entry: Mapping[str, object]) -> list[Edit]:
        table, name = keys
        if self._root is None:
            end = len(self._content)
            opening = self._newline if self._content.rpartition(b"\n")[2].decode("utf-8-sig") else b""
            return [Edit(end, end, opening + self._written({table: {name: entry}}, b"") + self._newline)]
        if table in self.data:
            return self._append(_held(self._pair((table,))), name, entry)
        return self._append(self._root, table, {name: entry})

    def replace(self, keys: Keys, value: object) -> list[Edit]:
        return [Edit(*_held(self._pair(keys)).byte_range, inline(value))]

    def remove(self, keys: Keys) -> list[Edit]:
        pair = self._pair(keys)
        assert pair.parent
        parts = [child for child in pair.parent.children if not child.is_extra]
        before, after = parts[parts.index(pair) - 1], parts[parts.index(pair) + 1]
        commas = [Edit(*part.byte_range) for part in (after, before) if part.type == ","]
        # The line break before the pair may end a comment, so it goes only if another follows.
        ends_line = self._content[pair.end_byte :].lstrip(b" \t,").startswith((b"\r", b"\n"))
        start = len(self._content[: pair.start_byte].rstrip(None if ends_line else b" \t"))
        return [Edit(start, pair.end_byte), *commas[:1]]

    def _pair(self, keys: Keys) -> Node:
        holder = _held(self._pair(keys[:-1])) if keys[1:] else self._root
        assert holder
        return dict(_pairs(holder))[keys[-1]]

    def _append(self, holder: Node, name: str, value: object) -> list[Edit]:
        pairs = [pair for _, pair in _pairs(holder)]
        *_, last_part, _closing = (child for child in holder.children if not child.is_extra)
        on_one_line = holder.start_point.row == holder.end_point.row
        if pairs and on_one_line:
            text = b" " + inline(name) + b": " + inline(value)
        else:
            outer = self._indent(holder)
            inner = self._indent(pairs[-1]) if pairs else outer + self._step()
            text = self._newline + inner + inline(name) + b": " + self._written(value, inner)
            text += self._newline + outer if on_one_line else b""
        end = len(self._content[: holder.end_byte - 1].rstrip())
        if last_part.type == "pair":
            return [Edit(last_part.end_byte, last_part.end_byte, b","), Edit(end, end, text)]
        return [Edit(end, end, text + b"," * (last_part.type == ","))]

    def _written(self, value: object, indent: bytes) -> bytes:
        """An object over several lines, and anything else on one."""
        if not isinstance(value, Mapping):
            return inline(value)
        inner = indent + self._step()
        lines = (self._newline + inner + inline(key) + b": " + self._written(value[key], inner) for key in value)
        return b"{" + b",".join(lines) + self._newline + indent + b"}"

    def _step(self) -> bytes:
        first = re.search(rb'(?m)^([ \t]+)"', self._content)
        return first[1] if first else b"  "

    def _indent(self, node: Node) -> bytes:
        line = self._content[: node.start_byte].rpartition(b"\n")[2]
        return line.removesuffix(line.lstrip(b" \t"))


def _top_object(content: bytes) -> Node | None:
    """The file's one object, or None if it holds at most comments."""
    root = parse(GRAMMARS["javascript"], content).root_node
    if root.has_error:
        raise _invalid(_first_error(root))
    match [[statement, *_parts(statement)] for statement in _parts(root)]:
        case []:
            return None
        case [[_, top]] | [[top]] if top.type in OBJECTS:
            return top
    raise Unreadable("it does not hold one JSON object")


def _first_error(node: Node) -> Node:
    return next((_first_error(child) for child in node.children if child.has_error), node)


def _parts(node: Node) -> Iterator[Node]:
    return (child for child in node.named_children if not child.is_extra)


def _pairs(holder: Node) -> Iterator[tuple[str, Node]]:
    for pair in _parts(holder):
        key = pair.child_by_field_name("key")
        if key is None or key.type != "string":
            raise _invalid(pair)
        yield _value(key), pair


def _held(pair: Node) -> Node:
    value = pair.child_by_field_name("value")
    assert value
    return value


def _value(node: Node) -> Any:
    if node.type in OBJECTS:
        return {key: _value(_held(pair)) for key, pair in _pairs(node)}
    if node.type == "array":
        return [_value(part) for part in _parts(node)]
    try:
        return json.loads(node.text or b"")
    except ValueError:
        raise _invalid(node) from None


def _invalid(node: Node) -> Unreadable:
    return Unreadable(f"it is not valid JSON near line {node.start_point.row + 1}")
