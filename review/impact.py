"""A change's blast radius, as far as the code map can see it. None of it is measured coverage."""

from collections.abc import Collection

from review.english import count, join_names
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
    indirect: bool = False
    """Those tests call one of its callers, which need not call it."""
    overridden: tuple[Text, ...] = ()
    """The first few methods that it overrides or implements, as `Class.name (path:line)`."""
    overrides: tuple[Text, ...] = ()
    """The first few methods outside tests that override it, in the same form."""
    override_count: int = 0

    @property
    def facts(self) -> list[str]:
        facts = [f"{count(self.callers, 'other call')} ({_listed(self.sites)})"] if self.callers else []
        if self.overridden:
            facts.append(f"overrides {_listed(self.overridden)}")
        if self.overrides:
            more = self.override_count - len(self.overrides)
            facts.append(f"overridden by {_listed(self.overrides)}{f' and {more} more' if more else ''}")
        if self.tests is not None:
            tests = f"{'a caller is ' * self.indirect}called by tests in {_listed(self.tests)}"
            facts.append(tests if self.tests else "no test found")
        return facts


class Signature(Value):
    """A definition that the change removes, or whose parameters an old call may no longer fit."""

    path: Text
    name: Text


class Gaps(Value):
    """Code that the map could not read."""

    failed: bool = False
    absent_files: int = 0
    """Source files that a sparse or partial clone lacks."""
    first_absent: Text = ""
    unreadable: tuple[Text, ...] = ()
    """Files that the map needed, and that are too large, not text or too slow to parse."""
    unfollowed: tuple[Text, ...] = ()
    """Lines, as `path:line`, that likely use a broken signature, through an import that leads to no file."""
    unsearched: tuple[Signature, ...] = ()
    """These may have callers in such files, so a person must approve."""
    partly_searched: tuple[Signature, ...] = ()
    """A limit on the map's work ended the search for their callers."""

    @property
    def unread(self) -> tuple[str, ...]:
        """A sentence for each kind of unread code, with its cure."""
        said = []
        if self.absent_files:
            examples = f"{count(self.absent_files, 'source file')}, such as {self.first_absent}"
            said.append(
                f"This sparse or partial clone lacks {examples}, so calls from there were not read. "
                "Run `git sparse-checkout disable`, or use a full clone."
            )
        if self.unreadable:
            said.append(f"Calls from {join_names(self.unreadable)} were not read: too large, or not readable as code.")
        if self.unfollowed:
            said.append(
                f"The map could not tell which file is imported in {join_names(self.unfollowed)}. "
                "Declare the alias under `paths` in `tsconfig.json`."
            )
        return tuple(said)

    @property
    def notices(self) -> tuple[str, ...]:
        if self.failed:
            return ("The code map failed, so callers of the changed code were not read. The log names the error.",)
        names = join_names([f"`{signature.name}`" for signature in self.partly_searched])
        return (*self.unread, *([f"There was too much to search for every caller of {names}."] if names else []))


class Reach(Value):
    symbols: tuple[Reached, ...] = ()
    calling_files: int = 0
    links: tuple[tuple[Text, Text], ...] = ()
    """Pairs of changed files of which one calls the other."""
    urgent: tuple[Text, ...] = ()
    """Files to read before all others."""
    incomplete: bool = False
    gaps: Gaps = Gaps()

    @property
    def untested(self) -> list[Reached]:
        return [symbol for symbol in self.symbols if symbol.tests == ()]

    def facts(self, paths: Collection[str], diff_size: int) -> str:
        """Callers, overrides and tests for a batch's prompt, most called first, in under a tenth of its size."""
        ours = [symbol for symbol in self.symbols if symbol.path in paths and symbol.facts]
        blind = " Some files could not be read, so lookups miss them." if self.gaps.unread else ""
        text, room = f"From a static map, which can miss calls:{blind}", max(diff_size // 11, MIN_CHARACTERS)
        # Overloads of one function are said once.
        distinct = {(symbol.path, symbol.name): symbol for symbol in ours}
        for symbol in sorted(distinct.values(), key=lambda symbol: -symbol.callers):
            if len(text) + len(line := f"\n- {symbol.name}: {'; '.join(symbol.facts)}") <= room:
                text += line
        return text if ours or blind else ""


def _listed(places: tuple[str, ...]) -> str:
    return ", ".join(show_path(place)[1:-1] for place in places)
