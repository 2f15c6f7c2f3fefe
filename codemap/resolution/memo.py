"""Remembers what names mean, and ends the cycles among them."""

from collections.abc import Callable, Hashable

from codemap.resolution.resolved import Found, is_inside

MAX_DEPTH = 40


class Memo:
    def __init__(self) -> None:
        self.in_progress: set[Hashable] = set()
        self._known: dict[Hashable, Found] = {}
        self._provisional: dict[Hashable, Found] = {}
        self._cuts = 0

    def get(self, key: Hashable, work: Callable[[], Found]) -> Found:
        """The result of `work`, done once. While it is being worked out, it is unknown.

        A failure that rests on such an unknown is forgotten once the outermost question has its answer.
        Otherwise answers would depend on the order of the questions.
        """
        if key in self._known:
            return self._known[key]
        if key in self.in_progress or key in self._provisional or len(self.in_progress) >= MAX_DEPTH:
            self._cuts += 1
            return self._provisional.get(key)
        cuts = self._cuts
        self.in_progress.add(key)
        try:
            found = work()
        finally:
            self.in_progress.remove(key)
        if self.in_progress and self._cuts != cuts and not is_inside(found):
            self._provisional[key] = found
        else:
            self._known[key] = found
        if not self.in_progress:
            self._provisional.clear()
        return found
