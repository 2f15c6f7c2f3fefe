"""Tells whether a file parses."""

import json
import re
import subprocess
import tomllib
import warnings
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import yaml

from checks.ruff import run_ruff
from checks.secrets import mask
from integrations.grammars import Grammar, grammar_for, parse
from integrations.jsonc import plain_json
from review.languages import dialect_of

_JSONC_PATH = (
    r"\.jsonc$|(?:^|/)\.(?:vscode|devcontainer|zed)/|(?:^|/)(?:\.[^/]*|(?:[tj]sconfig|appsettings|launchsettings|"
    r"devcontainer|deno|biome|tslint|typedoc|turbo|nx|rush|cspell|renovate|pyrightconfig|api-extractor|"
    r"language-configuration)(?:[.-][^/]*)?)\.json$"
)
_TEMPLATE = r"(?<!\$)\{\{|\{%|<%"
_MAX_DEPTH = 200
"""The TOML and YAML parsers take quadratic time in the depth of a key, so deeper files go unjudged."""
_COMPILER_RULES = ("F404", "F407", "F622", "F701", "F702", "F704", "F706", "F707", "PLE0115", "PLE0117", "PLE1142")
"""What the compiler refuses and ruff reports as a rule, not as a syntax error."""


class Flaw(NamedTuple):
    line: int
    reason: str


class Syntax(NamedTuple):
    name: str
    find_flaw: Callable[[str], Flaw | None]
    authoritative: bool = False
    """Whether what this parser refuses is surely broken. A grammar may lag behind its language."""

    def flaw(self, text: str) -> Flaw | None:
        """The first error. None also if the parser gives up, as on absurdly deep nesting."""
        try:
            flaw = self.find_flaw(text.removeprefix("\ufeff"))
        except (RecursionError, MemoryError, ValueError, TimeoutError, subprocess.SubprocessError):
            return None
        return flaw and Flaw(flaw.line, " ".join(mask(flaw.reason).split())[:200])


def can_parse(path: str) -> bool:
    return syntax_of(path) is not None


def syntax_of(path: str) -> Syntax | None:
    dialect = dialect_of(path)
    if re.search(_JSONC_PATH, path.lower()) and dialect == "json":
        return Syntax("JSON", _jsonc_flaw)
    if dialect == "json":
        return Syntax("JSON", _json_flaw, authoritative=True)
    if dialect == "toml":
        return Syntax("TOML", _toml_flaw, authoritative=True)
    if dialect == "yaml":
        return Syntax("YAML", _yaml_flaw)
    if is_python(path):
        return Syntax("Python", _python_flaw, authoritative=True)
    grammar = grammar_for(path)
    return Syntax(grammar.name, partial(_grammar_flaw, grammar)) if grammar else None


def is_python(path: str) -> bool:
    return dialect_of(path) == "python"


def is_template(text: str) -> bool:
    return re.search(_TEMPLATE, text) is not None


def _python_flaw(text: str) -> Flaw | None:
    warnings.filterwarnings("ignore", module="<under review>")
    try:
        compile(text, "<under review>", "exec", dont_inherit=True)
    except SyntaxError as error:
        # Ruff knows the syntax of versions newer than this interpreter, so it has the last word.
        errors = run_ruff({"module.py": text}, _COMPILER_RULES)
        if not errors:
            return None
        if error.lineno and (errors[0].line <= error.lineno or "never closed" in error.msg):
            return Flaw(error.lineno, error.msg)
        return Flaw(errors[0].line, errors[0].message)
    return None


def _json_flaw(text: str) -> Flaw | None:
    try:
        json.loads(text, parse_int=str)
    except json.JSONDecodeError as error:
        return Flaw(error.lineno, error.msg.removesuffix(" at"))
    return None


def _jsonc_flaw(text: str) -> Flaw | None:
    text = plain_json(text)
    return _json_flaw(text) if text.strip() else None


def _toml_flaw(text: str) -> Flaw | None:
    if any(line.count(".") > _MAX_DEPTH for line in text.split("\n")):
        return None
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        reason, _, place = str(error).rpartition(" (at ")
        line = re.search(r"line (\d+)", place)
        return Flaw(int(line[1]) if line else text.rstrip().count("\n") + 1, reason)
    return None


def _yaml_flaw(text: str) -> Flaw | None:
    try:
        # Events alone: no tag is resolved and no alias is expanded.
        depth = 0
        for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > _MAX_DEPTH:
                return None
    except yaml.MarkedYAMLError as error:
        if not is_template(text):
            return Flaw(error.problem_mark.line + 1 if error.problem_mark else 1, error.problem or "invalid syntax")
    except yaml.YAMLError:
        return Flaw(1, "the file holds a control character")
    return None


def _grammar_flaw(grammar: Grammar, text: str) -> Flaw | None:
    node = parse(grammar, (text + "\n").encode(errors="replace")).root_node
    if not node.has_error:
        return None
    while child := next((child for child in node.children if child.has_error), None):
        node = child
    return Flaw(node.start_point[0] + 1, f"missing `{node.type}`" if node.is_missing else "invalid syntax")
