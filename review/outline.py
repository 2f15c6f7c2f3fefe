"""Which definition holds each line of a file. Line numbers move with every push, and a definition's text does not."""

import re
from collections.abc import Iterable, Iterator, Sequence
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
        # In JSON, the top level is what the outer brackets hold.
        self._margin = _indent(self._lines[1]) if text.startswith(("{\n", "[\n")) else 0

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
        """A hash of the block's text less its own name, so that a definition is known again after a rename."""
        if block not in self._hashes:
            self._hashes[block] = digest(self.text(block).replace(block.name.rpartition(".")[2], "", 1))
        return self._hashes[block]

    def place(self, line: int) -> str:
        """A hash of the name of a line's definition, or else of the less indented lines that it stands under."""
        if owner := self._owners.get(line):
            return digest(owner.name)
        above = []
        while 0 < line <= len(self._lines) and (line := self._parents[line]):
            above.append(self._lines[line - 1].strip())
        return digest(*above)

    def is_gap_in_function(self, above: int) -> bool:
        """Whether one function holds both this line and the next."""
        owner = self._owners.get(above)
        return owner is not None and owner.is_function and above < owner.last

    def lines_at(self, place: str, text: str) -> Iterator[int]:
        """The lines at that place which hold this text."""
        holding = (number for number, line in enumerate(self._lines, 1) if text in line)
        return (number for number in holding if self.place(number) == place)

    def defines(self, block: Block) -> str:
        """The name by which other code would mention the block. Empty if it has none."""
        if block.name:
            return block.name.rpartition(".")[2]
        assigned = ASSIGNED.match(self._lines[block.first - 1][:200])
        return assigned[1] if assigned else ""

    @cached_property
    def defined_places(self) -> set[str]:
        return {digest(block.name) for block in self._definitions}

    @cached_property
    def _parents(self) -> list[int]:
        """For each line, the nearest above it that is less indented."""
        parents, stack = [0], [(-1, 0)]
        for number, line in enumerate(self._lines, 1):
            while line.strip() and stack[-1][0] >= _indent(line):
                stack.pop()
            parents.append(stack[-1][1])
            if line.strip():
                stack.append((_indent(line), number))
        return parents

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
        return not text.strip() or _indent(text) > self._margin or text.lstrip().startswith(CLOSERS)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
