"""What differs between two versions of a lock file."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from checks.locks.packages import DEFAULT_REGISTRY, LOCAL, Hash, Lock, Package
from checks.locks.versions import Order, series
from review.dependency import Kind

STRENGTH = {"md5": 1, "sha1": 2, "sha1sum": 2, "sha256": 3, "sha384": 4, "sha512": 5}
SHOWN_DIGITS = 12
PUBLIC_REGISTRIES = ("https://registry.npmjs.org", "https://registry.yarnpkg.com")

Versions = dict[str, list[Package]]
"""The copies of one package, by version."""


class Side(NamedTuple):
    package: Package
    value: str | None
    """What the list shows."""
    text: str = ""
    """What the file says, by which its line is found."""


class Difference(NamedTuple):
    kind: Kind
    name: str
    before: Side | None
    after: Side | None


def compare(old: Lock, new: Lock, order: Order) -> Iterator[Difference]:
    before, after, known = _by_name(old.packages), _by_name(new.packages), _known_origins(old, new)
    swaps = defaultdict[str, set[tuple[str, str]]](set)
    for use, version in new.uses.items():
        swaps[use[1]].add((old.uses.get(use, version), version))
    for name in sorted(before.keys() | after.keys()):
        was, now = before.get(name, {}), after.get(name, {})
        if was != now or any(one != other for one, other in swaps[name]):
            found = [*_version_changes(was, now, swaps[name], order), *_content_changes(was, now, known)]
            yield from {_identity(difference): difference for difference in found if not _is_local(difference)}.values()
    unused = _by_name(old.unused)
    for package in new.unused:
        yield from _hash_change(unused.get(package.name, {}).get(package.version, []), package)


def _by_name(packages: Iterable[Package]) -> dict[str, Versions]:
    found: dict[str, Versions] = {}
    for package in packages:
        found.setdefault(package.name, {}).setdefault(package.version, []).append(package)
    return found


def _known_origins(old: Lock, new: Lock) -> set[str]:
    """Where an added package may come from without remark. For a new lock file, that is where most come from."""
    known = {origin for package in old.packages for origin in package.origins} - {LOCAL}
    if not known:
        counts = Counter(frozenset(package.origins - {LOCAL}) for package in new.packages if not package.commit)
        known = set(max(filter(None, counts), key=counts.__getitem__, default=()))
    return known


def _identity(difference: Difference) -> tuple[str | None, ...]:
    return difference.kind, *(side and side.value for side in (difference.before, difference.after))


def _is_local(difference: Difference) -> bool:
    """Whether it is only about the repository's own code, which is reviewed as such."""
    return all(side.package.sources.keys() == {LOCAL} for side in (difference.before, difference.after) if side)


def _version_changes(
    was: Versions, now: Versions, swaps: Collection[tuple[str, str]], order: Order
) -> Iterator[Difference]:
    def change(kind: Kind, old: str | None, new: str | None) -> Difference:
        before = None if old is None else Side(was[old][0], old or None, old)
        after = None if new is None else Side(now[new][0], new or None, new)
        return Difference(kind, next(side for side in (after, before) if side).package.name, before, after)

    # Whoever used one copy may now be given an older one, though both were there before and still are.
    lowered = sorted((old, new) for old, new in swaps if old in was and new in now and _step(old, new, order) == "down")
    yield from (change("down", old, new) for old, new in lowered)
    gone = was.keys() - now.keys() - {old for old, _ in lowered}
    come = now.keys() - was.keys() - {new for _, new in lowered}
    for old, new in _pairs(gone, come, order):
        if old is None or new is None:
            yield change("added" if old is None else "removed", old, new)
        elif kind := _step(old, new, order):
            yield change(kind, old, new)


def _step(old: str, new: str, order: Order) -> Kind | None:
    if old == new:
        return None
    before, after = order(old), order(new)
    if before is None or after is None or before == after:
        return "moved"
    return "up" if after > before else "down"


def _pairs(gone: set[str], come: set[str], order: Order) -> Iterator[tuple[str | None, str | None]]:
    """Says which version took the place of which: first within each series, and always the highest first."""

    def highest_first(versions: set[str]) -> list[str]:
        return sorted(versions, key=lambda version: ((key := order(version)) is not None, key, version), reverse=True)

    by_series = defaultdict[str, list[str]](list)
    for version in reversed(highest_first(gone)):
        by_series[series(version)].append(version)
    paired = {new: olds.pop() for new in highest_first(come) if (olds := by_series[series(new)])}
    left = highest_first(gone - {*paired.values()})[::-1]
    paired |= {new: left.pop() for new in highest_first(come - paired.keys()) if left}
    yield from ((paired.get(new), new) for new in highest_first(come))
    yield from ((old, None) for old in left)


def _content_changes(was: Versions, now: Versions, known: set[str]) -> Iterator[Difference]:
    earlier = [package for copies in was.values() for package in copies]
    replaced = [package for package in earlier if package.version not in now]
    for package in (package for copies in now.values() for package in copies):
        same = was.get(package.version, [])
        if any(_content(package) == _content(other) for other in same):
            continue
        switch = list(_source_change(same or earlier, package, known))
        yield from switch
        if switch and package.commit:
            continue
        if same:
            yield from _hash_change(same, package)
        elif not (switch or package.hashes) and replaced and all(other.hashes for other in replaced):
            yield Difference("hash", package.name, _hash_side(replaced[0], replaced[0].hashes[0]), Side(package, None))
        commits = {other.commit: other for other in same or replaced if other.commit}
        if commits and package.commit not in commits and not switch:
            yield Difference("moved", package.name, _commit_side(next(iter(commits.values()))), _commit_side(package))


def _content(package: Package) -> object:
    return package.sources.keys(), package.hashes, package.commit


def _source_change(earlier: Sequence[Package], package: Package, known: set[str]) -> Iterator[Difference]:
    had = {name: other for other in earlier for name in other.sources}
    fresh = [name for name in package.sources if not _is_among(name, had)]
    is_usual = all(origin in (DEFAULT_REGISTRY, LOCAL) or _is_among(origin, known) for origin in package.origins)
    if not fresh or (not had and is_usual and not (earlier and _is_alias_or_local(package))):
        return
    if not had:
        fresh = [name for name in fresh if name not in {*known, DEFAULT_REGISTRY, LOCAL}] or fresh
    after = Side(package, fresh[0], package.sources[fresh[0]])
    left = next((name for name in had if name not in package.sources), next(iter(had), None))
    before = None if left is None else Side(had[left], left, had[left].sources[left])
    yield Difference("source", package.name, before, after)


def _is_among(source: str, others: Collection[str]) -> bool:
    """Whether it is one of them. npm may write the public registry's address or leave it out, and means the same."""
    spellings = [source.replace(DEFAULT_REGISTRY, public) for public in PUBLIC_REGISTRIES]
    spellings += [source.replace(public, DEFAULT_REGISTRY) for public in PUBLIC_REGISTRIES]
    return source in others or any(spelling in others for spelling in spellings)


def _is_alias_or_local(package: Package) -> bool:
    return package.origins != package.sources.keys() or LOCAL in package.sources


def _hash_change(earlier: Sequence[Package], package: Package) -> Iterator[Difference]:
    """Yields a package's change of hash, unless it is routine.

    A further file or a stronger algorithm is routine. Another value, or only a weaker hash or none, is not.
    """
    had = {checksum: other for other in earlier for checksum in other.hashes}
    if not had:
        return
    slots = {(checksum.file, checksum.algorithm): checksum for checksum in had}
    old_best, new_best = _strongest(had), _strongest(package.hashes)
    conflicts: list[tuple[Hash, Hash | None]] = [
        (slots[checksum.file, checksum.algorithm], checksum)
        for checksum in package.hashes
        if checksum not in had and (checksum.file, checksum.algorithm) in slots
    ]
    shared = [file for file in old_best if file in new_best]
    conflicts += [(old_best[file], new_best[file]) for file in shared if _rank(new_best[file]) < _rank(old_best[file])]
    if not shared:
        conflicts.append((next(iter(had)), next(iter(package.hashes), None)))
    for old, new in conflicts[:1]:
        after = _hash_side(package, new) if new else Side(package, None)
        yield Difference("hash", package.name, _hash_side(had[old], old), after)


def _strongest(hashes: Iterable[Hash]) -> dict[str, Hash]:
    return {checksum.file: checksum for checksum in sorted(hashes, key=_rank)}


def _rank(checksum: Hash) -> int:
    return STRENGTH.get(checksum.algorithm, 0)


def _hash_side(package: Package, checksum: Hash) -> Side:
    return Side(package, f"{checksum.algorithm}:{checksum.value[:SHOWN_DIGITS]}".lstrip(":"), checksum.value)


def _commit_side(package: Package) -> Side:
    return Side(package, package.commit[:SHOWN_DIGITS] or "no fixed commit", package.commit)
