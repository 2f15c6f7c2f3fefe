"""The definitions around changes and findings. They are read unmasked, so only their hashes may be kept."""

import asyncio
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Literal

from codemap.registry import is_built_in
from codemap.review_maps import ReviewMaps
from review.basis import FileEdit, edit_of
from review.diff import FileDiff
from review.finding import Finding
from review.outline import Block, Outline
from review.source import Source
from review.value import digest

Side = Literal["new", "old"]


class Outlines:
    def __init__(self, unmasked: Source, maps: ReviewMaps) -> None:
        self._source, self._maps = unmasked, maps
        self._known: dict[tuple[str, Side], Outline] = {}

    async def edit(self, file: FileDiff) -> FileEdit:
        old_path, is_new = file.old_path or file.path, file.status == "added"
        old_text = "" if is_new else await self._text(old_path, "old")
        before = await self._outline(old_path, "old", old_text)
        after = await self._outline(file.path, "new", await self._text(file.path, "new"))
        return await asyncio.to_thread(edit_of, file, before, after, old_text)

    async def of(self, path: str, side: Side) -> Outline:
        """The outline of the file that is at `path` after the change, on either side of it."""
        if (path, side) not in self._known:
            moves = {file.path: file.old_path for file in await self._source.diff()} if side == "old" else {}
            real = moves.get(path) or path
            self._known[path, side] = await self._outline(real, side, await self._text(real, side))
        return self._known[path, side]

    async def site(self, path: str, side: Side, first: int, last: int) -> str:
        """A hash of the definitions that hold these lines, and of where they are."""
        outline = await self.of(path, side)
        return digest(outline.place(first), _site(outline, first, last))

    async def situate(self, findings: Iterable[Finding]) -> list[Finding]:
        """The findings, each with the definition that it is in now."""
        files = {file.path: file for file in await self._source.diff()}
        cases = [
            (finding, await self.of(finding.path, finding.side), await self._missed_in(finding, files))
            for finding in findings
        ]
        return await asyncio.to_thread(lambda: [_situated(*case) for case in cases])

    async def _missed_in(self, finding: Finding, files: Mapping[str, FileDiff]) -> str | None:
        """The place of the function that now lacks a removed line, if it was there before the change too.

        When like functions change places, git may show the line as removed from another.
        """
        if finding.side == "new" or finding.path not in files:
            return None
        above = files[finding.path].gaps.get(finding.line, 0)
        before, after = await self.of(finding.path, "old"), await self.of(finding.path, "new")
        if after.is_gap_in_function(above) and (place := after.place(above)) in before.defined_places:
            return place
        return None

    async def _text(self, path: str, side: Side) -> str:
        return (await self._source.read(path, before=side == "old") or "") if self._source.browsable else ""

    async def _outline(self, path: str, side: Side, text: str) -> Outline:
        def definitions(maps: ReviewMaps) -> list[Block]:
            index = (maps.before if side == "old" else maps.after).index
            return [
                Block(own.line, own.end_line, symbol.qualified, is_function=own.kind != "class")
                for symbol in (index.file(path).symbols if path in index.paths else ())
                if (own := symbol.definition).kind != "scope"
            ]

        if text and is_built_in(path):
            # Without the map, whole top-level statements stand in. They are larger, so less is reused.
            with suppress(Exception):
                return Outline(text, await self._maps.ask(definitions))
        return Outline(text, ())


def _site(outline: Outline, first: int, last: int) -> str:
    return digest(*map(outline.hash, outline.holders(range(first, last + 1))))


def _situated(finding: Finding, outline: Outline, missed_in: str | None) -> Finding:
    within = missed_in or outline.place(finding.line)
    return finding.but(site=_site(outline, finding.line, finding.end_line), within=within)
