"""Which block of statements holds a byte, for the languages in which a variable ends with its block."""

from bisect import bisect_right
from collections.abc import Iterable


class Blocks:
    def __init__(self, spans: Iterable[tuple[int, int]]) -> None:
        self._spans = sorted(spans, key=lambda span: (span[0], -span[1]))
        self._starts = [start for start, _ in self._spans]
        self._parents: list[int] = []
        for index, start in enumerate(self._starts):
            self._parents.append(self._holding(start, index - 1))

    def around(self, offset: int) -> tuple[int, int] | None:
        """The start and the end of the innermost one."""
        index = self._holding(offset, bisect_right(self._starts, offset) - 1)
        return None if index < 0 else self._spans[index]

    def _holding(self, offset: int, index: int) -> int:
        while index >= 0 and self._spans[index][1] <= offset:
            index = self._parents[index]
        return index
