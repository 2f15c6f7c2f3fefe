"""Finds the code that a model quotes, in the file that it names."""

from review.diff import FileDiff
from review.findings.locate import Placement, locate
from review.source import Source

MIN_EVIDENCE_LENGTH = 8
"""In letters and digits."""


async def changed_file(source: Source, path: str) -> FileDiff | None:
    return next((file for file in await source.diff() if path in (file.path, file.old_path)), None)


async def find_quote(source: Source, path: str, quote: str, hint: int) -> tuple[str, Placement] | None:
    """The real path and lines of a quote, if it exists."""
    for spelling in dict.fromkeys([path, path.strip('"').removeprefix("./"), path.removeprefix("b/")]):
        file = await changed_file(source, spelling)
        real = file.path if file else spelling
        if placement := locate(quote, hint, file, await source.read(real)):
            return real, placement
    return None


async def find_evidence(source: Source, path: str, quote: str, hint: int) -> tuple[str, Placement] | None:
    """Like `find_quote`. A bracket or a keyword is in every file, so short evidence counts only as a whole line."""
    if found := await find_quote(source, path, quote, hint):
        quoted, whole = (sum(map(str.isalnum, text)) for text in (quote, found[1].quote))
        if quoted > 0 and quoted >= min(whole, MIN_EVIDENCE_LENGTH):
            return found
    return None
