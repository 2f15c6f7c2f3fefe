"""A lock file's change as a short list, with the line that shows each entry."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import yaml

from checks.locks import javascript, others, python
from checks.locks.compare import Difference, Side, compare
from checks.locks.credentials import mask_lock
from checks.locks.packages import Lock
from checks.locks.versions import Order, composer_order, python_order, semantic_order
from review.dependency import MAX_LISTED, ROUTINE, DependencyChange, Entry, Listing, lock_format, urgency
from review.diff import Line
from review.english import join_names
from review.value import storable

FORMATS: dict[str, tuple[Callable[[str], Lock], Order]] = {
    "npm": (javascript.read_npm, semantic_order),
    "pnpm": (javascript.read_pnpm, semantic_order),
    "Yarn": (javascript.read_yarn, semantic_order),
    "uv": (python.read_uv, python_order),
    "Poetry": (python.read_poetry, python_order),
    "Cargo": (others.read_cargo, semantic_order),
    "Go": (others.read_go, semantic_order),
    "Bundler": (others.read_bundler, semantic_order),
    "Composer": (others.read_composer, composer_order),
}
MALFORMED = (ValueError, TypeError, LookupError, AttributeError, StopIteration, RecursionError, yaml.YAMLError)
"""What a reader raises for a file of another shape."""
NPM_LOCK = "package-lock.json"
MAX_NAMED_SWITCHES = 5
"""When more packages than this switch between the same two sources, they are one entry."""
MAX_VALUE_CHARS = 200
MAX_LINE_CHARS = 500
MAX_OPENINGS = 50
VERSION_REACH = 120
"""How far past the opening of an entry its version may stand, in characters."""


def list_changes(path: str, old_path: str, before: str, after: str) -> Listing:
    """Compares two versions of a lock file. One that is missing, or is not named as a lock file, is empty."""
    locks = []
    for text, name, when in ((before, lock_format(old_path), "did not"), (after, lock_format(path), "does not")):
        try:
            locks.append(FORMATS[name][0](text) if name and text.strip() else Lock())
        except MALFORMED:
            # The error's text may quote the file.
            return Listing(fault=f"it {when} parse as a lock file of {name}")
    old, new = locks
    order, moved = FORMATS[lock_format(path) or lock_format(old_path) or ""][1], is_moved(path, old_path)
    differences = (_compare_moved if moved else compare)(old, new, order)
    found = sorted(_grouped(differences), key=lambda difference: urgency(difference.kind))
    entries = tuple(
        _entry(path if difference.after else old_path, difference, before, after) for difference in found[:MAX_LISTED]
    )
    left_off = tuple(difference.kind for difference in found[MAX_LISTED:])
    return Listing(entries, left_off, unpins=bool(entries and old.packages) and (moved or not new.packages))


def is_moved(path: str, old_path: str) -> bool:
    """Whether its tool no longer finds the file where it was. npm reads either of its two names."""
    return path.replace("npm-shrinkwrap.json", NPM_LOCK) != old_path.replace("npm-shrinkwrap.json", NPM_LOCK)


def _compare_moved(old: Lock, new: Lock, order: Order) -> Iterator[Difference]:
    """A deletion and an addition, and whatever is not routine between the two."""
    yield from compare(old, Lock(), order)
    yield from (difference for difference in compare(Lock(), new, order) if difference.kind == "added")
    yield from (difference for difference in compare(old, new, order) if difference.kind not in ROUTINE)


def _grouped(differences: Iterable[Difference]) -> Iterator[Difference]:
    switches = defaultdict[tuple[str | None, ...], list[Difference]](list)
    for difference in differences:
        if difference.kind == "source":
            switches[_value(difference.before), _value(difference.after)].append(difference)
        else:
            yield difference
    for group in switches.values():
        many = group[0]._replace(name=join_names([difference.name for difference in group]))
        yield from [many] if len(group) > MAX_NAMED_SWITCHES else group


def _entry(path: str, difference: Difference, before: str, after: str) -> Entry:
    kind, name, old, new = difference
    change = DependencyChange(
        path=path, name=_plain(name), kind=kind, before=_plain(_value(old)) or None, after=_plain(_value(new)) or None
    )
    lines = []
    if old:
        number, text = _line(before, old)
        lines.append(Line("-", number, None, text))
    # Where a hash is gone, only the old line shows it.
    if new and (kind != "hash" or new.value):
        lines.append(Line("+", None, *_line(after, new)))
    sources = _plain(", ".join(sorted(new.package.origins))) if new and kind == "added" else ""
    return Entry(change, tuple(lines), sources)


def _value(side: Side | None) -> str | None:
    return side.value if side else None


def _plain(text: str | None) -> str:
    return mask_lock(" ".join(storable(text or "").split()))[:MAX_VALUE_CHARS]


def _line(text: str, side: Side) -> tuple[int, str]:
    """The number and text of the line that says this about the package. Parsers keep no positions."""
    package = side.package
    openings = list(islice(_occurrences(text, package.anchor), MAX_OPENINGS)) or [max(text.find(package.name), 0)]
    reach = len(package.anchor) + VERSION_REACH
    opening = next((at for at in openings if package.version in text[at : at + reach]), openings[0])
    opening += text.startswith("\n", opening)
    # Bundler names a source above its packages.
    at = next(at for at in (text.find(side.text, opening), text.rfind(side.text, 0, opening), opening) if at >= 0)
    if side.text == package.version:
        at = max(text.find(f'"{side.text}"', opening, opening + reach), at)
    start = text.rfind("\n", 0, at) + 1
    end = found if (found := text.find("\n", at)) >= 0 else len(text)
    if end - start > MAX_LINE_CHARS:
        start = max(start, text.rfind('"', start, at))
    # Masked before it is cut, since half a secret matches no format.
    line = mask_lock(text[start : min(end, start + 10 * MAX_LINE_CHARS)])
    return text.count("\n", 0, at) + 1, line[:MAX_LINE_CHARS]


def _occurrences(text: str, wanted: str) -> Iterator[int]:
    at = -1
    while (at := text.find(wanted, at + 1)) >= 0:
        yield at
