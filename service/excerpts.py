"""Takes the code that a review shows out of its repository, masked, while the repository is at hand."""

import asyncio
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from agents.inputs import ReviewInputs
from checks.secrets import MASK_MARK
from checks.sensitive_values import mask_values
from review import excerpt
from review.diff import FileDiff, Hunk, Line
from review.excerpt import Excerpt, Excerpts, place_of
from review.finding import Finding
from review.fixes.paths import holds_credentials
from review.record import Review
from service import names

MAX_FINDINGS = 50
MAX_FILES = 30
WITHHELD = Excerpt(why_not="The diff is withheld, since a file of this name holds credentials.")


async def gather(review: Review, inputs: ReviewInputs, known: Excerpts | None = None) -> Excerpts:
    """Adds to what is `known` of this review, so that deciding it again reads no file."""
    known = known or Excerpts(links=names.links(review.change))
    # A question about unread files may name thousands, which must not crowd out those of the others.
    questions = sorted(review.questions, key=lambda question: question.kind == "unread")
    asked = [*dict.fromkeys(path for question in questions for path in question.paths)][:MAX_FILES]
    paths = [path for path in asked if path not in known.diffs]
    findings = [finding for finding in review.open_findings[:MAX_FINDINGS] if not known.around(finding)]
    if not (paths or findings):
        return known
    files = {file.path: file for file in await inputs.source.unlisted_diff()}
    diffs = {path: await _diff(files[path], inputs) for path in paths if path in files}
    places: dict[str, Excerpt] = {}
    for path, in_file in groupby(sorted(findings, key=attrgetter("path")), attrgetter("path")):
        places |= await _places([*in_file], files.get(path), inputs)
    return known.but(places=known.places | places, diffs=known.diffs | diffs, expired=False)


async def _diff(file: FileDiff, inputs: ReviewInputs) -> Excerpt:
    if _is_withheld(file.path, file):
        return WITHHELD
    versions = await _versions(file.path, file, inputs)
    return await asyncio.to_thread(lambda: excerpt.of_diff(_masked_as_a_whole(file, versions)))


async def _places(findings: list[Finding], file: FileDiff | None, inputs: ReviewInputs) -> dict[str, Excerpt]:
    """The code around each finding, by its place. The findings are all in one file."""
    path, places = findings[0].path, {}
    if _is_withheld(path, file):
        return {}
    versions = await _versions(path, file, inputs)
    file = file and await asyncio.to_thread(_masked_as_a_whole, file, versions)
    for side in {finding.side for finding in findings}:
        marked = await asyncio.to_thread(excerpt.MarkedFile, file, versions[side], side)
        outline = await inputs.outlines.of(path, side)
        for finding in (finding for finding in findings if finding.side == side):
            if found := marked.around(finding, outline.holder(finding.line)):
                places[place_of(finding)] = found
    return places


def _is_withheld(path: str, file: FileDiff | None) -> bool:
    return holds_credentials(path) or bool(file and file.old_path and holds_credentials(file.old_path))


async def _versions(path: str, file: FileDiff | None, inputs: ReviewInputs) -> dict[str, str]:
    """The masked text on each side of the change. Empty where there is none."""
    if not inputs.source.browsable:
        return {"old": "", "new": ""}
    old = await inputs.source.read((file and file.old_path) or path, before=True)
    texts = {"old": old or "", "new": await inputs.source.read(path) or ""}
    return {side: await asyncio.to_thread(mask_values, text, path) for side, text in texts.items()}


def _masked_as_a_whole(file: FileDiff, versions: dict[str, str]) -> FileDiff:
    """The diff with the whole file's masks. A hunk may begin below the name that shows a value to be a secret."""
    old, new = (dict(enumerate(versions[side].split("\n"), 1)) for side in ("old", "new"))

    def masked(line: Line) -> Line:
        texts = (new.get(line.new or 0, ""), old.get(line.old or 0, ""))
        if known := next((text for text in texts if MASK_MARK in text), None):
            return line._replace(text=known)
        # A line is masked alone only where its file could not be read.
        return line if line.text in texts else line._replace(text=mask_values(line.text, file.path))

    def hunk_of(hunk: Hunk) -> Hunk:
        return Hunk(tuple(map(masked, hunk.lines)), left_out=frozenset(map(masked, hunk.left_out)))

    return replace(file, hunks=tuple(map(hunk_of, file.hunks)))
