"""A query's matches in one file, by role, and the scopes that its definitions make."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import accumulate, chain, repeat, takewhile
from operator import add

from tree_sitter import Node, Query, QueryCursor

from codemap.facts import TOP
from codemap.parsing.chains import MAX_LENGTH

DEFINITIONS = ("function", "class", "namespace", "test", "scope")
PARAMETERS = ("required", "optional", "rest", "rest_keywords", "keywords_only")
ROLES = (
    *("call", "bind", *PARAMETERS, *DEFINITIONS, "import", "use", "expression"),
    *("base", "returned", "result", "decorator", "keyword", "spread", "ignored", "aside", "block"),
)
"""The captures that say what a match is. Of several in one pattern, the first counts."""

Match = tuple[int, dict[str, list[Node]]]


@cache
def _settings(query: Query) -> list[dict[str, str | None]]:
    return [query.pattern_settings(pattern) for pattern in range(query.pattern_count)]


class Matches:
    def __init__(self, code: bytes, query: Query, roots: Iterable[Node]) -> None:
        self.code, self.settings = code, _settings(query)
        self.by_role: defaultdict[str, list[Match]] = defaultdict(list)
        self.line_starts = [0, *accumulate(map(add, map(len, code.split(b"\n")), repeat(1)))]
        lists: dict[int, list[Match]] = {}
        for match in chain.from_iterable(map(QueryCursor(query).matches, roots)):
            try:
                lists[match[0]].append(match)
            except KeyError:
                lists[match[0]] = self.by_role[next(filter(match[1].__contains__, ROLES), "")]
                lists[match[0]].append(match)
        self.definitions: list[tuple[str, Match]] = []
        """The kind and the match of each, in the order of their starts. The next three lists follow this one."""
        self.starts: list[int] = []
        self.ends: list[int] = []
        self.parents: list[int] = []
        self.borders: list[int] = []
        """Where the scope changes. `scopes` has the one before each border, and the one after the last."""
        self.scopes = [TOP]
        self._nest()
        self.parameter_lists = {node.id for _, match in self.definitions for node in match[1].get("parameters", ())}

    def scope_at(self, offset: int) -> int:
        return self.scopes[bisect_right(self.borders, offset)]

    def line_at(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    def last_line(self, index: int) -> int:
        """The line on which a definition's code ends. Some grammars give it the white space that follows."""
        end = self.ends[index]
        while end > self.starts[index] and self.code[end - 1] in b" \t\r\n":
            end -= 1
        return self.line_at(end)

    def part(self, match: Match, capture: str) -> str:
        """The text of a capture, or else what the pattern sets in its place."""
        if nodes := match[1].get(capture):
            return self.text(nodes[0].start_byte, nodes[-1].end_byte)
        return self.settings[match[0]].get(capture) or ""

    def text(self, start: int, end: int) -> str:
        return self.code[start : end if end - start <= MAX_LENGTH else start + MAX_LENGTH + 1].decode(
            "utf-8", "replace"
        )

    def _nest(self) -> None:
        """Orders the definitions and finds each one's parent. Of two patterns for one node, the earlier wins."""
        by_span: dict[tuple[int, int], tuple[str, Match]] = {}
        found = ((role, match) for role in DEFINITIONS for match in self.by_role[role])
        for kind, match in sorted(found, key=lambda pair: pair[1][0]):
            by_span.setdefault((match[1][kind][0].start_byte, -self._last(match, kind).end_byte), (kind, match))
        around = [TOP]
        for start, end in [*sorted(by_span), (len(self.code) + 1, 0)]:
            while around[-1] != TOP and self.ends[around[-1]] <= start:
                # Where definitions overlap without nesting, the later one has already passed the earlier one's end.
                self.borders.append(max(self.ends[around.pop()], self.borders[-1]))
                self.scopes.append(around[-1])
            if (start, end) in by_span:
                self.parents.append(around[-1])
                around.append(len(self.starts))
                self.starts.append(start)
                self.ends.append(-end)
                self.definitions.append(by_span[start, end])
                self.borders.append(start)
                self.scopes.append(around[-1])

    def _last(self, match: Match, kind: str) -> Node:
        """The node with which a definition ends."""
        node = match[1][kind][-1]
        if "open" not in self.settings[match[0]] or node.parent is None:
            return node
        following = (other for other in node.parent.named_children if other.start_byte > node.start_byte)
        return [node, *takewhile(lambda other: other.type != node.type, following)][-1]
