"""The code as a model sees it: masked, and without long encoded runs.

A notebook is its cells' source, and a lock file's diff is a list.
Every line keeps its number. One that is left out is empty in a whole file, and marked in a hunk.
"""

import asyncio
import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from checks.locks.reading import read_locks
from checks.masking import MaskedSource
from checks.secrets import mask
from review.dependency import Listing
from review.diff import FileDiff, Hunk, Line
from review.prompt.encoded import LEFT_OUT, without_runs
from review.prompt.locks import as_list
from review.prompt.notebooks import cell_lines, is_notebook
from review.source import Match, Source
from review.value import storable

MAX_SEARCHED = 1_000
"""How many matches are gone through when the first ones lie in what is left out."""
MAX_MATCH_CHARS = 200

Cells = dict[int, str] | None


class _Diffs(NamedTuple):
    diff: Sequence[FileDiff]
    unlisted: Sequence[FileDiff]
    locks: Mapping[str, Listing]


class PromptSource(MaskedSource):
    """A source whose diff, files and search results are fit for a prompt."""

    def __init__(self, source: Source, exclude: tuple[str, ...] = ()) -> None:
        """No time is spent on a lock file that matches `exclude`."""
        super().__init__(source)
        self._exclude = exclude
        self._diffs: _Diffs | None = None
        self._building = asyncio.Lock()

    async def diff(self) -> Sequence[FileDiff]:
        return (await self._build()).diff

    async def unlisted_diff(self) -> Sequence[FileDiff]:
        """The diff with every changed line of its lock files, for a static finding to quote."""
        return (await self._build()).unlisted

    async def locks(self) -> Mapping[str, Listing]:
        return (await self._build()).locks

    async def read(self, path: str, *, before: bool = False) -> str | None:
        return await _prompt_text(path, await super().read(path, before=before))

    async def read_at(self, commit: str, path: str) -> str | None:
        return await _prompt_text(path, await super().read_at(commit, path))

    async def search(self, text: str, *, under: str = "", limit: int = 50) -> Sequence[Match]:
        found = list(await super().search(text, under=under, limit=limit))
        kept = await self._visible(found, text)
        if len(kept) < len(found) == limit:
            kept = await self._visible(await super().search(text, under=under, limit=MAX_SEARCHED), text)
        if (escaped := json.dumps(text, ensure_ascii=False)[1:-1]) != text:
            found = list(await super().search(escaped, under=under, limit=MAX_SEARCHED))
            kept += await self._visible([match for match in found if is_notebook(match.path)], text)
        return list(dict.fromkeys(kept))[:limit]

    async def _build(self) -> _Diffs:
        async with self._building:
            if self._diffs is None:
                files = tuple([await self._prompt_file(file) for file in await super().diff()])
                locks = await read_locks(self._source, self._exclude)
                lists = {path: listing for path, listing in locks.items() if listing.entries and listing.needs_reading}
                diff = tuple(as_list(file, lists[file.path]) if file.path in lists else file for file in files)
                self._diffs = _Diffs(diff, files, locks)
            return self._diffs

    async def _visible(self, matches: Sequence[Match], wanted: str) -> list[Match]:
        kept = []
        for path in dict.fromkeys(match.path for match in matches):
            lines = dict(enumerate((await self.read(path) or "").split("\n"), 1))
            for match in (match for match in matches if match.path == path):
                if (at := (line := lines.get(match.line, "")).find(wanted)) >= 0:
                    start = max(at - MAX_MATCH_CHARS // 4, 0) if len(line) > MAX_MATCH_CHARS else 0
                    kept.append(match._replace(text=line[start : start + MAX_MATCH_CHARS]))
        return kept

    async def _prompt_file(self, file: FileDiff) -> FileDiff:
        before = after = None
        if file.hunks and file.content == "text" and is_notebook(file.path):
            if self.browsable:
                before = await super().read(file.old_path or file.path, before=True)
                after = await super().read(file.path)
            else:
                # A patch holds the whole of a notebook that it adds or deletes.
                sides = ([line.text for line in file.lines() if line.mark != other] for other in "+-")
                before, after = map("\n".join, sides) if _is_whole(file) else (None, None)
        return await asyncio.to_thread(lambda: _prompt_diff(file, _cells(before), _cells(after)))


def _is_whole(file: FileDiff) -> bool:
    first = file.hunks[0].lines[0]
    return len(file.hunks) == 1 and first.old in (None, 1) and first.new in (None, 1)


def _cells(text: str | None) -> Cells:
    if not text or (lines := cell_lines(text)) is None:
        return None
    # Unescaping may bring a secret to light. Masking keeps the number of lines.
    return dict(zip(lines, mask(storable("\n".join(lines.values()))).split("\n"), strict=False))


async def _prompt_text(path: str, text: str | None) -> str | None:
    def show(text: str) -> str:
        lines = text.split("\n")
        if is_notebook(path) and (cells := _cells(text)) is not None:
            lines = [cells.get(number, "") for number in range(1, len(lines) + 1)]
        for index, line in without_runs(lines).items():
            lines[index] = line or ""
        return "\n".join(lines)

    return text and await asyncio.to_thread(show, text)


def _prompt_diff(file: FileDiff, before: Cells, after: Cells) -> FileDiff:
    def source_of(line: Line) -> str | None:
        cells, number = (after, line.new) if line.new else (before, line.old)
        return line.text if cells is None else cells.get(number or 0)

    notebook = (before is not None or after is not None) and not _uncovers_source(file, before, after)
    hunks = tuple(_prompt_hunk(hunk, source_of if notebook else None) for hunk in file.hunks)
    changed = (hunk for hunk, was in zip(hunks, file.hunks, strict=True) if hunk is not was)
    runs = any(
        line.mark == "+" and (not notebook if line in hunk.left_out else LEFT_OUT in line.text)
        for hunk in changed
        for line in hunk.lines
    )
    return replace(file, hunks=hunks, notebook=notebook, encoded_runs=runs)


def _uncovers_source(file: FileDiff, before: Cells, after: Cells) -> bool:
    """Whether the change makes source of lines that it does not touch, as by renaming the key above them."""
    old, new = {line.old for line in file.lines()}, {line.new for line in file.lines()}
    were = Counter(text for number, text in (before or {}).items() if number not in old)
    return bool(Counter(text for number, text in (after or {}).items() if number not in new) - were)


def _prompt_hunk(hunk: Hunk, source_of: Callable[[Line], str | None] | None) -> Hunk:
    shown = dict(enumerate(map(source_of, hunk.lines))) if source_of else {}
    for other in "+-":
        side = [index for index, line in enumerate(hunk.lines) if line.mark != other]
        texts = [shown.get(index, hunk.lines[index].text) or "" for index in side]
        # Lines of context are on both sides, and must read as they do in the new file.
        for at, text in without_runs(texts).items():
            if other == "-" or hunk.lines[side[at]].mark == "-":
                shown[side[at]] = text
    if not shown:
        return hunk
    lines = list(hunk.lines)
    for index, text in shown.items():
        # A line that is left out keeps its text, less any run, for a static finding to quote.
        kept = without_runs([lines[index].text]).get(0) or lines[index].text if text is None else text
        lines[index] = lines[index]._replace(text=kept)
    return Hunk(tuple(lines), hunk.heading, frozenset(lines[index] for index, text in shown.items() if text is None))
