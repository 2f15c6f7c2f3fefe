"""Grows a diff's hunks to the definitions that hold them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from review.diff import FileDiff, Hunk, Line
from review.outline import Block, Outline
from review.paths import is_doc, is_test

MAX_WHOLE_LINES = 150
NEAR_LINES = 25
"""What is shown on either side of a change in a longer definition."""
MAX_GROWTH = 0.75
"""As a share of the diff. With the prompt cache, three specialists are then billed under three times the diff."""
MIN_ROOM = 10_000
"""In characters. A small change needs its surroundings most, and they cost little."""

Surroundings = tuple[Line, ...]
"""The lines of one definition that the diff does not show."""


class Widenable(NamedTuple):
    file: FileDiff
    surroundings: Sequence[Surroundings] = ()


def can_widen(file: FileDiff) -> bool:
    plain = file.content == "text" and not (file.notebook or file.listed or any(hunk.left_out for hunk in file.hunks))
    return plain and file.status in ("modified", "renamed") and bool(file.hunks) and not is_doc(file.path)


def surroundings(file: FileDiff, outline: Outline, text: str) -> list[Surroundings]:
    """The rest of each changed definition. A re-review reads a file again when any of this changes, and only then."""
    lines = text.removesuffix("\n").split("\n")
    changed = file.added | {above for above in file.gaps.values() if outline.is_gap_in_function(above)}
    by_block: dict[Block, list[int]] = {}
    for number in sorted(changed):
        for block in outline.holders([number]):
            by_block.setdefault(block, []).append(number)
    taken, found = {line.new for line in file.lines()}, []
    for block, numbers in by_block.items():
        wanted = [number for number in _wanted(block, numbers) if number <= len(lines) and number not in taken]
        if any(lines[number - 1].strip() for number in wanted):
            found.append(tuple(Line(" ", None, number, lines[number - 1]) for number in wanted))
    return found


def widen(files: Sequence[Widenable]) -> list[FileDiff]:
    """The files with as many whole definitions as there is room for: code before tests, and the cheapest first."""
    room = max(int(MAX_GROWTH * sum(_size(file.lines()) for file, _ in files)), MIN_ROOM)
    extra: dict[str, set[Line]] = {file.path: set() for file, _ in files}
    offers = [(is_test(file.path), _size(lines), file.path, lines) for file, around in files for lines in around]
    for _, size, path, lines in sorted(offers, key=lambda offer: offer[:3]):
        if size <= room:
            extra[path].update(lines)
            room -= size
    return [
        replace(file, hunks=tuple(_joined(file, extra[file.path]))) if extra[file.path] else file for file, _ in files
    ]


def _wanted(block: Block, changed: Sequence[int]) -> Iterator[int]:
    reach = MAX_WHOLE_LINES if block.last - block.first < MAX_WHOLE_LINES else NEAR_LINES
    start = block.first
    for number in changed:
        end = min(number + reach, block.last) + 1
        yield from range(max(start, number - reach), end)
        start = end


def _size(lines: Iterable[Line]) -> int:
    return sum(len(line.text) + 5 for line in lines)


def _joined(file: FileDiff, extra: Collection[Line]) -> Iterator[Hunk]:
    """Merges the hunks and the extra lines wherever they touch."""
    pieces = [*file.hunks, *(Hunk((line,)) for line in extra)]
    run: list[Line] = []
    heading, last = "", 0
    for piece in sorted(pieces, key=lambda piece: next((line.new for line in piece.lines if line.new), 0)):
        numbers = [line.new for line in piece.lines if line.new] or [last]
        if run and numbers[0] != last + 1:
            yield Hunk(tuple(run), heading)
            run, heading = [], ""
        # Git's heading is the nearest line above that opens a definition. It adds nothing once that line is shown.
        if not (heading or any(line.text.startswith(piece.heading) for line in run)):
            heading = piece.heading
        run += piece.lines
        last = numbers[-1]
    yield Hunk(tuple(run), heading)
