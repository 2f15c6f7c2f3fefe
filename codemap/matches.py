"""A query's matches in one file, by role, and the scopes that its definitions make."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import accumulate, chain, takewhile

from tree_sitter import Node, Query, QueryCursor

from codemap.chains import MAX_LENGTH
from codemap.facts import TOP

DEFINITIONS = ("function", "class", "namespace", "test", "scope")
PARAMETERS = ("required", "optional", "rest", "rest_keywords", "keywords_only")
ROLES = (
    *("call", "bind", *PARAMETERS, *DEFINITIONS, "import", "use", "expression"),
    *("base", "returned", "result", "decorator", "keyword", "spread", "ignored", "aside"),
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
        self.line_starts = [0, *accumulate(len(line) + 1 for line in code.split(b"\n"))]
        lists: dict[int, list[Match]] = {}
        for match in chain.from_iterable(map(QueryCursor(query).matches, roots)):
            if match[0] not in lists:
                lists[match[0]] = self.by_role[next((role for role in ROLES if role in match[1]), "")]
            lists[match[0]].append(match)
        self.definitions: list[tuple[str, Match]] = []
        """The kind and the match of each, in the order of their starts. The next three lists follow this one."""
        self.starts: list[int] = []
        self.ends: list[int] = []
        self.parents: list[int] = []
        self._nest()
        self.parameter_lists = {node.id for _, match in self.definitions for node in match[1].get("parameters", ())}

    def scope_at(self, offset: int) -> int:
        index = bisect_right(self.starts, offset) - 1
        while index != TOP and self.ends[index] <= offset:
            index = self.parents[index]
        return index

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
        """Of two patterns that match one node, the earlier in the query file wins."""
        by_span: dict[tuple[int, int], tuple[str, Match]] = {}
        found = ((role, match) for role in DEFINITIONS for match in self.by_role[role])
        for kind, match in sorted(found, key=lambda pair: pair[1][0]):
            by_span.setdefault((match[1][kind][0].start_byte, -self._last(match, kind).end_byte), (kind, match))
        for start, end in sorted(by_span):
            self.parents.append(self.scope_at(start))
            self.starts.append(start)
            self.ends.append(-end)
            self.definitions.append(by_span[start, end])

    def _last(self, match: Match, kind: str) -> Node:
        """The node with which a definition ends."""
        node = match[1][kind][-1]
        if "open" not in self.settings[match[0]] or node.parent is None:
            return node
        following = (other for other in node.parent.named_children if other.start_byte > node.start_byte)
        return [node, *takewhile(lambda other: other.type != node.type, following)][-1]
