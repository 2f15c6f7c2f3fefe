"""A change's blast radius, as far as the code map can see it. None of it is measured coverage."""

from collections.abc import Collection

from review.english import count
from review.prompt.render import show_path
from review.value import Text, Value

MIN_CHARACTERS = 800
"""What the facts may take in a prompt, however small the diff."""


class Reached(Value):
    """A function that the change adds or edits."""

    path: Text
    name: Text
    line: int
    callers: int = 0
    """Calls from lines that the change leaves alone, tests aside."""
    sites: tuple[Text, ...] = ()
    """The first few of those, as `path:line`."""
    tests: tuple[Text, ...] | None = None
    """The first few files whose tests reach it. None when none was found but the search was not complete."""


class Reach(Value):
    symbols: tuple[Reached, ...] = ()
    calling_files: int = 0
    links: tuple[tuple[Text, Text], ...] = ()
    """Pairs of changed files of which one calls the other."""
    urgent: tuple[Text, ...] = ()
    """Files to read before all others."""
    incomplete: bool = False

    @property
    def untested(self) -> list[Reached]:
        return [symbol for symbol in self.symbols if symbol.tests == ()]

    def facts(self, paths: Collection[str], diff_size: int) -> str:
        """Callers and tests for a batch's prompt, most called first, in under a tenth of its size."""
        ours = [
            symbol for symbol in self.symbols if symbol.path in paths and (symbol.callers or symbol.tests is not None)
        ]
        text, room = "From a static map, which can miss calls:", max(diff_size // 11, MIN_CHARACTERS)
        # Overloads of one function are said once.
        distinct = {(symbol.path, symbol.name): symbol for symbol in ours}
        for symbol in sorted(distinct.values(), key=lambda symbol: -symbol.callers):
            sites = ", ".join(map(_show, symbol.sites))
            facts = [f"{count(symbol.callers, 'other call')} ({sites})"] if symbol.callers else []
            if symbol.tests is not None:
                facts.append(f"tested in {', '.join(map(_show, symbol.tests))}" if symbol.tests else "no test found")
            if len(text) + len(line := f"\n- {symbol.name}: {'; '.join(facts)}") <= room:
                text += line
        return text if ours else ""


def _show(path: str) -> str:
    return show_path(path)[1:-1]
