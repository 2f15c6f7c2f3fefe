"""YAML as a tree of text with line numbers. Nothing is typed here, so `no`, `on` and `1.10` stay as written."""

import re

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from review.value import storable

MAX_NODES = 20_000
MAX_EXPANDED_CHARS = 1_000_000


class Unreadable(Exception):
    def __init__(self, line: int | None, problem: str) -> None:
        super().__init__(problem)
        self.line = line


class _Loader(yaml.BaseLoader):
    """Takes `@login`, `*.lock` and `!keep.py` as text, which YAML would refuse or silently misread unquoted."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._anchor_names = set(re.findall(r"&([\w-]+)", text))

    def check_plain(self) -> bool:
        return bool(self.peek() in "@`" or super().check_plain())

    def fetch_alias(self) -> None:
        name = re.match(r"\*([\w-]+)[\s,\]}\0]", self.prefix(200))
        fetch = super().fetch_alias if name and name[1] in self._anchor_names else self.fetch_plain
        fetch()

    def fetch_tag(self) -> None:
        fetch = super().fetch_tag if self.prefix(2) == "!!" else self.fetch_plain
        fetch()


def compose(text: str) -> Node | None:
    """The root node of the one document, or None if there is none. Raises `Unreadable`."""
    try:
        documents = [node for node in yaml.compose_all(text, _Loader) if not is_empty(node)]
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "while scanning" in (error.context or "") else None
        mark = mark or error.problem_mark
        advice = "Indent with spaces, and put a value with punctuation in 'single quotes'."
        raise Unreadable(mark.line + 1 if mark else None, f"not valid YAML ({error.problem}). {advice}") from None
    except yaml.reader.ReaderError as error:
        raise Unreadable(text.count("\n", 0, error.position) + 1, "a control character. Delete it.") from None
    except (ValueError, OverflowError):
        raise Unreadable(None, "an escape names no character. Put the value in 'single quotes'.") from None
    except RecursionError:
        raise Unreadable(None, "nested too deeply. Flatten it.") from None
    if len(documents) > 1:
        raise Unreadable(line_of(documents[1]), 'a second YAML document. Delete the "---" above it.')
    _check_size(documents)
    return next(iter(documents), None)


def is_empty(node: Node) -> bool:
    if not isinstance(node, ScalarNode):
        return False
    return not node.value.strip() or (node.style is None and node.value in ("~", "null", "Null", "NULL"))


def line_of(node: Node) -> int:
    return int(node.start_mark.line) + 1


def plain(node: Node) -> object:
    """The node as dictionaries, lists and text."""
    if isinstance(node, MappingNode):
        return {str(plain(key)): plain(value) for key, value in node.value}
    return [plain(item) for item in node.value] if isinstance(node, SequenceNode) else storable(node.value)


def _check_size(roots: list[Node]) -> None:
    """Raises `Unreadable` if the tree is too large.

    An alias counts at each use, since a few lines of them can stand for billions of values.
    """
    waiting, nodes, chars = list(roots), 0, 0
    while waiting:
        node = waiting.pop()
        nodes += 1
        if isinstance(node, MappingNode):
            waiting += [part for pair in node.value for part in pair]
        elif isinstance(node, SequenceNode):
            waiting += node.value
        else:
            chars += len(node.value)
        if nodes + len(waiting) > MAX_NODES or chars > MAX_EXPANDED_CHARS:
            raise Unreadable(None, f"over {MAX_NODES:,} values or 1 MB once aliases are expanded. Make it smaller.")
