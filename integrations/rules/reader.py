"""Reads a YAML tree as the model of the rules file describes it, keeping what is valid and noting the rest."""

import re
from typing import Annotated, Any, get_args, get_origin

from pydantic import TypeAdapter, ValidationError
from pydantic.fields import FieldInfo
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from integrations.rules.nodes import is_empty, line_of, plain
from integrations.rules.values import NORMALISERS, check_section, did_you_mean, quoted
from review.rules import Rule, RulesFile, Section, Specialist
from review.value import storable

MAX_RULES = 200
OPERATOR_KEYS = (
    r"(tercet_)?(\w*(budget|api_key|base_url|webhook)\w*|(\w+_)?(mode|models?|token|seconds)"
    r"|concurrency|max_revisions|repos|database_url|listen|home|provider)"
)


class Reader:
    def __init__(self) -> None:
        self.faults: list[tuple[int | None, str]] = []
        self._ids: set[str] = set()
        self._rules = 0

    def section(self, node: Node, model: type[Section], name: str) -> Section | None:
        if not isinstance(node, MappingNode):
            self._add_fault(node, f'{name} must hold keys, such as "{next(iter(model.model_fields))}:".')
            return None
        known = len(self.faults)
        section = model(**self._keys(node, model))
        # A rule without its misspelt scope or severity would be another rule.
        if model in (Rule, Specialist) and len(self.faults) > known:
            return None
        try:
            check_section(section)
            self._count(section)
        except ValueError as error:
            self._add_fault(node, str(error))
            return None
        return section

    def _keys(self, node: MappingNode, model: type[Section]) -> dict[str, Any]:
        values: dict[str, Any] = {}
        lines: dict[str, int] = {}
        for key_node, value_node in node.value:
            written = key_node.value if isinstance(key_node, ScalarNode) else "?"
            if not (key := _key_named(written, model)):
                if written != "$schema":
                    self._add_fault(key_node, _unknown(written, model))
            elif key in lines:
                self._add_fault(key_node, f'"{key}" is already set on line {lines[key]}. Join the two.')
            else:
                lines[key] = line_of(key_node)
                values[key] = self._field(value_node, key, model.model_fields[key])
        return {key: value for key, value in values.items() if value is not None}

    def _field(self, node: Node, key: str, field: FieldInfo) -> object:
        if get_origin(field.annotation) is not tuple:
            return self._value(node, key, field.annotation, field.metadata)
        values = (self._value(item, key, get_args(field.annotation)[0], []) for item in _items(node))
        return tuple(value for value in values if value is not None)

    def _value(self, node: Node, key: str, kind: Any, bounds: list[Any]) -> object:
        if is_empty(node):
            return None
        if isinstance(kind, type) and issubclass(kind, Section):
            return self.section(node, kind, "a rule" if kind is Rule else f'"{key}"')
        if key == "ast" and isinstance(node, MappingNode):
            return plain(node)
        textual = str in (kind, *get_args(kind))
        if not isinstance(node, ScalarNode):
            found = "keys" if isinstance(node, MappingNode) else "a list"
            advice = "If this is text, put it in 'single quotes'." if textual else "Write just the value."
            self._add_fault(node, f'"{key}" has {found} where one value belongs. {advice}')
            return None
        try:
            # Spaces at the ends of a pattern are part of it.
            text = NORMALISERS.get(key, str)(storable(node.value).strip("\n" if key == "pattern" else None))
            return text if textual else TypeAdapter(Annotated[kind, Ellipsis, *bounds]).validate_python(text)
        except ValidationError:
            self._add_fault(node, f'"{key}" must be {_expected(kind, bounds)}, not {quoted(node.value)}.')
        except ValueError as error:
            self._add_fault(node, str(error))
        return None

    def _count(self, section: Section) -> None:
        if not isinstance(section, Rule):
            return
        if section.id in self._ids:
            raise ValueError(f'another rule has the id "{section.id}". Rename one.')
        if self._rules == MAX_RULES:
            raise ValueError(f"over the limit of {MAX_RULES} rules. Join or delete some.")
        self._rules += 1
        self._ids |= {section.id} if section.id else set()

    def _add_fault(self, node: Node, problem: str) -> None:
        self.faults.append((line_of(node), problem))


def _items(node: Node) -> list[Node]:
    """A node's items. A lone value is a list of one, and a `|` block is a list of its lines."""
    if isinstance(node, ScalarNode) and node.style == "|":
        lines = [line for line in node.value.split("\n") if not line.startswith("#")]
        return [ScalarNode(node.tag, line, node.start_mark, node.end_mark) for line in lines]
    return node.value if isinstance(node, SequenceNode) else [node]


def _key_named(written: str, model: type[Section]) -> str | None:
    letters = re.sub(r"[-_\s]", "", written.lower())
    return next((key for key in model.model_fields if key.replace("_", "") == letters), None)


def _unknown(written: str, model: type[Section]) -> str:
    key = re.sub(r"[-\s]|(?<=[a-z])(?=[A-Z])", "_", written[:60]).lower()
    if model is RulesFile and re.fullmatch(OPERATOR_KEYS, key):
        return f"{quoted(written)}: only the operator can set this. Delete it here."
    advice = did_you_mean(key, model.model_fields) or f"The keys here are {', '.join(model.model_fields)}."
    return f"unknown key {quoted(written)}. {advice}"


def _expected(kind: Any, bounds: list[Any]) -> str:
    if kind is int:
        return f"a whole number from {bounds[0].ge} to {bounds[1].le}"
    return "true or false" if kind is bool else f"one of {', '.join(get_args(kind))}"
