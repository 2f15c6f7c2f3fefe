"""Pack files into batches that fit the model: riskiest first, neighbours together, nothing cut."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from posixpath import dirname

from review.diff import FileDiff
from review.impact import Reach
from review.paths import is_doc, is_risky, is_test
from review.prompt.render import show_header, show_hunk


@dataclass(frozen=True)
class Batch:
    paths: tuple[str, ...]
    text: str
    lean: bool = False
    """It lacks the code around its changes, for want of money."""


def pack(files: Iterable[FileDiff], size: int, reach: Reach | None = None) -> list[Batch]:
    """Batches of at most about `size` characters. A larger file is split over several."""
    groups: list[list[tuple[str, str]]] = []
    room = 0
    for file in _ordered(list(files), reach or Reach()):
        for part in _parts(file, size):
            if len(part) > room:
                groups.append([])
                room = size
            groups[-1].append((file.path, part))
            room -= len(part)
    return [Batch(tuple(dict(group)), "\n".join(part for _, part in group)) for group in groups]


def _ordered(files: list[FileDiff], reach: Reach) -> list[FileDiff]:
    """Sorts the riskiest first. Files that call each other stay together, in the place of the riskiest of them."""
    callers: Counter[str] = Counter()
    for symbol in reach.symbols:
        callers[symbol.path] += symbol.callers
    urgent = set(reach.urgent)
    rank = {
        file.path: (-1 if file.path in urgent else _risk(file.path), -callers[file.path], dirname(file.path), file.path)
        for file in files
    }
    related = {path: {path} for path in rank}
    for one, other in reach.links:
        if one in rank and other in rank and other not in related[one]:
            group = related[one] | related[other]
            related |= dict.fromkeys(group, group)
    return sorted(files, key=lambda file: (min(rank[path] for path in related[file.path]), rank[file.path]))


def _risk(path: str) -> int:
    if is_doc(path):
        return 3
    if is_test(path):
        return 2
    return 0 if is_risky(path) else 1


def _parts(file: FileDiff, size: int) -> list[str]:
    header = show_header(file)
    room = max(size - len(header) - 30, 200)
    bodies: list[list[str]] = [[]]
    left = room
    for piece in _pieces(file, room):
        if len(piece) >= left and bodies[-1]:
            bodies.append([])
            left = room
        bodies[-1].append(piece)
        left -= len(piece) + 1
    if len(bodies) == 1:
        return ["\n".join([header, *bodies[0]])]
    return ["\n".join([f"{header}, part {n} of {len(bodies)}", *body]) for n, body in enumerate(bodies, 1)]


def _pieces(file: FileDiff, room: int) -> Iterator[str]:
    """The largest units that fit: whole hunks, else lines, else stretches of one line."""
    for hunk in file.hunks:
        lines = show_hunk(hunk)
        if len(whole := "\n".join(lines)) < room:
            yield whole
            continue
        for line in lines:
            yield line[:room]
            yield from ("…" + line[start : start + room] for start in range(room, len(line), room))
