"""Which definition holds each line of a file. Line numbers move with every push, and a definition's text does not."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from review.value import digest

ASSIGNED = re.compile(r"""(?:(?:export|const|let|var|final|static|readonly)\s+)*["']?([A-Za-z_]\w+)["']?\s*[:=]""")
CLOSERS = tuple(")]}")


class Block(NamedTuple):
    """A definition, or else a top-level statement with all that is indented below it."""

    first: int
    last: int
    name: str = ""
    """Qualified, as in `Cart.total`."""
    is_function: bool = False


class Outline:
    def __init__(self, text: str, definitions: Sequence[Block]) -> None:
        """`definitions` are the classes and functions that the code map knows."""
        self._lines = text.split("\n")
        self._definitions = definitions
        self._hashes: dict[Block, str] = {}
        self._last_statement = Block(0, 0)

    def holder(self, line: int) -> Block | None:
        """The outermost function around a line, or else its innermost class, or else its statement."""
        if not 0 < line <= len(self._lines):
            return None
        return self._owners.get(line) or self._statement(line)

    def holders(self, lines: Iterable[int]) -> Iterable[Block]:
        """The blocks that hold these lines, which are in order."""
        previous = None
        for line in lines:
            if (block := self.holder(line)) and block != previous and self._lines[line - 1].strip():
                yield (previous := block)

    def text(self, block: Block) -> str:
        return "\n".join(self._lines[block.first - 1 : block.last]).strip()

    def hash(self, block: Block) -> str:
        if block not in self._hashes:
            self._hashes[block] = digest(block.name, self.text(block))
        return self._hashes[block]

    def defines(self, block: Block) -> str:
        """The name by which other code would mention the block. Empty if it has none."""
        if block.name:
            return block.name.rpartition(".")[2]
        assigned = ASSIGNED.match(self._lines[block.first - 1][:200])
        return assigned[1] if assigned else ""

    @cached_property
    def by_name(self) -> dict[str, Block]:
        """The definitions, by the hash of their name."""
        return {digest(block.name): block for block in self._definitions}

    @cached_property
    def _owners(self) -> dict[int, Block]:
        owners: dict[int, Block] = {}
        for definition in sorted(self._definitions, key=lambda block: (block.first, -block.last)):
            outer = owners.get(definition.first)
            if not (outer and outer.is_function and definition.last <= outer.last):
                block = definition._replace(first=self._top_of(definition.first, outer, owners))
                owners |= dict.fromkeys(range(block.first, block.last + 1), block)
        return owners

    def _top_of(self, first: int, outer: Block | None, owners: dict[int, Block]) -> int:
        """Where a definition's decorators and comments begin."""
        depth = _indent(self._lines[first - 1]) if first <= len(self._lines) else 0
        while 1 < first <= len(self._lines) and owners.get(first - 1) == outer:
            above = self._lines[first - 2]
            if not above.strip() or _indent(above) < depth:
                break
            first -= 1
        return first

    def _statement(self, line: int) -> Block:
        if not self._last_statement.first <= line <= self._last_statement.last:
            first = last = line
            while first > 1 and self._continues(first):
                first -= 1
            while last < len(self._lines) and self._continues(last + 1):
                last += 1
            self._last_statement = Block(first, last)
        return self._last_statement

    def _continues(self, line: int) -> bool:
        text = self._lines[line - 1]
        return not text or text[0].isspace() or text.startswith(CLOSERS)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
