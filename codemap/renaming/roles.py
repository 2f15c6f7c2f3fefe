"""What part a name plays where it stands, by the syntax around it. The map's facts know only calls and definitions."""

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from tree_sitter import Node

Kind = Literal["variable", "member", "declared", "key", "import", "global", "label", "comment", "string", "unknown"]
"""A `member` is read from something, a `declared` one is in its class, and a `label` is no symbol's name."""
EXPORTS = "exports"


class Role(NamedTuple):
    kind: Kind
    receiver: str = ""
    """The code for what holds a member or a key."""
    spelled_out: str = ""
    """Where one word is both a variable and a member, key or import: how to write the two apart."""
    is_type: bool = False
    is_element: bool = False
    in_header: bool = False
    """It stands in a definition, but is looked up around it."""


def role_of(node: Node, offset: int, family: str) -> Role:
    """The role of the word at a byte. `node` is the smallest one there."""
    if any("comment" in outer.type for outer in (node, *_parents(node)[:1])):
        return Role("comment")
    if any(outer.is_error for outer in (node, *_parents(node)[:3])):
        return Role("unknown")
    if family == "Python" and node.type == "string_content":
        return _python_string(node, offset)
    if re.search("string|text|regex|heredoc", node.type):
        return Role("string")
    return _READERS.get(family, _any_language)(node) if node.is_named else Role("label")


def is_read_fully(family: str) -> bool:
    """Whether the roles tell every kind of name apart in this family of languages."""
    return family in _READERS


def reach_of(node: Node) -> range | None:
    """The bytes that can see a variable which this name declares for one block only."""
    for declaration in _parents(node):
        if "expression" in declaration.type and declaration.type != "expression_list":
            break
        if part := _DECLARED_IN.get(declaration.type):
            declared = declaration.children_by_field_name(part)
            if not any(name.start_byte <= node.start_byte < name.end_byte for name in declared):
                break
            block = next((outer for outer in (declaration, *_parents(declaration)) if outer.type in _BLOCKS), None)
            if block is None or _parents(declaration)[0].type == "variable_declaration":
                break
            # In Go's `cart := cart()`, the right side is the outer one.
            return range(declaration.end_byte if declaration.type in _AFTER else block.start_byte, block.end_byte)
    return None


_AFTER = {"short_var_declaration": "left", "range_clause": "left", "var_spec": "name", "const_spec": "name"}
_DECLARED_IN = _AFTER | {"variable_declarator": "name", "for_in_statement": "left", "catch_clause": "parameter"}
_BLOCKS = (
    *("statement_block", "for_statement", "for_in_statement", "catch_clause", "switch_body"),
    *("block", "if_statement", "expression_switch_statement", "expression_case", "type_case", "default_case"),
)


def _python(node: Node) -> Role:
    parent, grandparent = _parents(node)[:2]
    match parent.type, field_of(node):
        case "attribute", "attribute":
            return Role("member", _child(parent, "object"))
        case "member_type", _ if parent.start_byte < node.start_byte:
            return Role("member", _before(node))
        case "keyword_argument", "name":
            return Role("label")
        case "keyword_pattern", _:
            return Role("key")
        case "global_statement" | "nonlocal_statement", _:
            return Role("global")
        case "dotted_name", _ if grandparent.type == "import_from_statement" and field_of(parent) == "name":
            return Role("import", spelled_out="{} as {}")
        case "dotted_name", _ if "import" in grandparent.type:
            is_member = grandparent.type == "aliased_import" and _parents(node)[2].type == "import_from_statement"
            return Role("import" if is_member else "label")
        case "dotted_name", _ if parent.start_byte < node.start_byte:
            return Role("member", _before(node))
    return Role("variable", in_header=_in_python_header(node))


def _in_python_header(node: Node) -> bool:
    """Whether it is in a default, an annotation, a base class or the first iterable of a comprehension."""
    for inner in (node, *_parents(node)[:-1]):
        field, outer = field_of(inner), _parents(inner)[0].type
        if field in ("return_type", "superclasses") or (field in ("type", "value") and outer.endswith("parameter")):
            return True
        if (outer, field) == ("for_in_clause", "right") and field_of(
            _parents(inner)[0].prev_named_sibling or inner
        ) == "body":
            return True
        if outer in ("block", "lambda") or "comprehension" in outer:
            break
    return False


def _python_string(node: Node, offset: int) -> Role:
    """The role of a word in a string. It is code in an item of `__all__`, or in an annotation."""
    parents = _parents(node)
    statement = next((outer for outer in parents if outer.type.endswith("statement")), node)
    if re.match(r"__all__\b", _text(statement)) and _text(node).isidentifier():
        return Role("variable")
    if statement.byte_range == parents[0].byte_range and ">>>" not in _text(node):
        return Role("comment")  # A docstring, with no example that a test may run.
    generics = (outer for outer in parents if outer.type in ("generic_type", "subscript", "call"))
    is_value = any(
        outer.type == "call" or re.match(r"(\w+\.)?(Literal|Annotated)\b", _text(outer)) for outer in generics
    )
    if is_value or not any(outer.type == "type" for outer in parents):
        return Role("string")
    before = (node.text or b"")[: offset - node.start_byte].decode(errors="replace")
    if receiver := re.search(r"([\w.]+)\.$", before):
        return Role("member", receiver[1])
    return Role("string") if before.endswith(("'", '"')) else Role("variable", in_header=_in_python_header(node))


def _javascript(node: Node) -> Role:
    parent = _parents(node)[0]
    if node.type == "shorthand_property_identifier":
        return Role("key", _object_name(parent), "{}: {}")
    if node.type == "shorthand_property_identifier_pattern":
        return _destructured(parent)._replace(spelled_out="{}: {}")
    match parent.type, field_of(node):
        case "member_expression" | "nested_identifier", "property":
            return _read_from(parent.child_by_field_name("object"))
        case "nested_type_identifier", "name":
            return Role("member", _before(node))
        case "pair_pattern", "key":
            return _destructured(parent)
        case "pair", "key":
            return Role("key", _object_name(_parents(node)[1]))
        case "method_definition", "name" if _parents(node)[1].type == "object":
            return Role("key", _object_name(_parents(node)[1]))
        case "import_specifier" | "export_specifier", "name" if _child(_import_around(node), "source"):
            return Role("import", spelled_out="" if _child(parent, "alias") else "{} as {}")
        case "enum_body" | "enum_assignment" | "jsx_attribute", None | "name" if "property" in node.type:
            return Role("label")
        case element, "name" if element.startswith("jsx_"):
            return Role("label") if _text(node)[0].islower() else Role("variable", is_element=True)
    if node.type in ("identifier", "type_identifier"):
        return Role("variable", is_type=node.type == "type_identifier")
    return Role("declared" if "property" in node.type else "label")


def _import_around(node: Node) -> Node:
    return next((outer for outer in _parents(node) if outer.type.endswith("statement")), node)


def _object_name(literal: Node) -> str:
    """What an object literal is stored in."""
    holder = _parents(literal)[0]
    if holder.type == "export_statement" or _child(holder, "left") == "module.exports":
        return EXPORTS
    return _child(holder, "name") if holder.type == "variable_declarator" else _child(holder, "left")


def _destructured(part: Node) -> Role:
    pattern = next(outer for outer in (part, *_parents(part)) if outer.type == "object_pattern")
    holder = _parents(pattern)[0]
    value = holder.child_by_field_name("value") or holder.child_by_field_name("right")
    return _read_from(value if holder.type in ("variable_declarator", "assignment_expression") else None)


def _read_from(value: Node | None) -> Role:
    code = _text(value) if value else ""
    if re.fullmatch(r"(await\s+)?(require|import)\([^()]*\)", code):
        return Role("import")
    return Role("member", EXPORTS if code == "module.exports" else code)


def _go(node: Node) -> Role:
    parents = _parents(node)
    match parents[0].type, field_of(node):
        case "selector_expression", "field":
            return Role("member", _child(parents[0], "operand"))
        case "qualified_type", "name":
            return Role("member", _child(parents[0], "package"))
        case "literal_element", _ if field_of(parents[0]) == "key":
            return Role("key", _child(parents[3], "type"))
    if node.type in ("identifier", "type_identifier"):
        return Role("variable", is_type=node.type == "type_identifier")
    return Role("declared" if node.type == "field_identifier" else "label")


def _any_language(node: Node) -> Role:
    if node.parent and node.parent.type == "function_declarator":
        return Role("declared")
    for inner in (node, *_parents(node)[:1]):
        if inner.start_byte == node.start_byte and re.search(r"(\.|::|->|\\)\s*$", lead := _before(inner, whole=True)):
            return Role("member", re.sub(r"(\??\.|::|\??->|\\)\s*$", "", lead))
    return Role("variable", is_type="type" in node.type)


_READERS: dict[str, Callable[[Node], Role]] = {"Python": _python, "JavaScript": _javascript, "Go": _go}


def field_of(node: Node) -> str | None:
    """What its parent calls a node."""
    parent = node.parent
    return parent.field_name_for_child(parent.children.index(node)) if parent else None


def _parents(node: Node) -> list[Node]:
    def upwards(inner: Node | None) -> Iterator[Node]:
        while inner := inner and inner.parent:
            yield inner

    return list(upwards(node))


def _before(node: Node, *, whole: bool = False) -> str:
    """Its parent's code up to it, without the dot unless `whole`."""
    parent = node.parent or node
    code = (parent.text or b"")[: node.start_byte - parent.start_byte].decode(errors="replace")
    return code if whole else code.rstrip().removesuffix(".")


def _child(node: Node, field: str) -> str:
    child = node.child_by_field_name(field)
    return _text(child) if child else ""


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")
