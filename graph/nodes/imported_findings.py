"""Other tools' claims become findings, if they are about lines that this change touches."""

import asyncio
import math
import posixpath
import re
from collections import Counter
from collections.abc import Sequence

from agents.inputs import ReviewInputs
from checks.secrets import mask
from review.diff import FileDiff
from review.english import count
from review.errors import BadInput
from review.finding import Finding
from review.findings.duplicates import finding_id, merge
from review.findings.imported import Claim, Import
from review.findings.locate import Placement, at_lines, locate
from review.record import Review
from review.source import Source

SUPPRESSED, UNTOUCHED, EXCLUDED = "suppressed", "about untouched code", "in excluded files"
NOWHERE, STALE = "with no place in the code", "about code that is not in this commit"
UNVERIFIED = "No model verified the imported findings. They stand as their tools reported them."
MAX_TITLE_LENGTH, MAX_MESSAGE_LENGTH = 120, 2_000


async def add_imported_findings(review: Review, imports: Sequence[Import], inputs: ReviewInputs) -> Review:
    findings: list[Finding] = []
    notices = []
    for run in imports:
        kept, dropped = await _ImportFilter(review, run, inputs).filter_claims()
        if _is_other_commit(run, review) and dropped[STALE] and not kept:
            advice = "Run the tool again on this commit."
            raise BadInput(mask(f"{_other_commit_text(run, review)}, and its findings do not fit this code. {advice}"))
        findings += kept
        notices.append(mask(_notice(review, run, len(kept), dropped)))
    notices += [UNVERIFIED] if findings and not review.model else []
    findings, _ = await asyncio.to_thread(merge, review.findings, findings)
    return review.but(findings=tuple(findings), notices=(*review.notices, *notices))


class _ImportFilter:
    """Turns one tool's claims into findings, and counts those that it drops.

    It compares with the unmasked code, as the tool saw it, and quotes only the masked.
    """

    def __init__(self, review: Review, run: Import, inputs: ReviewInputs) -> None:
        self._review, self._run, self._inputs = review, run, inputs

    async def filter_claims(self) -> tuple[list[Finding], Counter[str]]:
        files = {file.path: file for file in self._review.files}
        by_path: dict[tuple[str, ...], list[Claim]] = {}
        outcomes: list[Finding | str] = []
        for claim in self._run.claims:
            if claim.suppressed or not (claim.paths and (claim.line > 0 or claim.quote.strip())):
                outcomes.append(SUPPRESSED if claim.suppressed else NOWHERE)
            else:
                by_path.setdefault(claim.paths, []).append(claim)
        for spellings, claims in by_path.items():
            path = await _changed_path(spellings, self._review, self._inputs.source)
            if path is None or files[path].state == "excluded":
                outcomes += [EXCLUDED if path else UNTOUCHED] * len(claims)
            else:
                outcomes += await self._filter_file(path, claims)
        kept = [outcome for outcome in outcomes if isinstance(outcome, Finding)]
        return kept, Counter(outcome for outcome in outcomes if isinstance(outcome, str))

    async def _filter_file(self, path: str, claims: Sequence[Claim]) -> list[Finding | str]:
        source, revision = self._inputs.unmasked, self._run.revision or ""
        file, masked = _file(await source.diff(), path), _file(await self._inputs.source.unlisted_diff(), path)
        text = await source.read(path)
        lines_valid = not _is_other_commit(self._run, self._review) or (
            text is not None
            and bool(re.fullmatch("[0-9a-f]{40,64}", revision))
            and text == await source.read_at(revision, path)
        )
        last_line = math.inf if text is None else text.count("\n") + 1
        places = (
            (claim, _place(claim, file, text, lines_valid=lines_valid and claim.line <= last_line)) for claim in claims
        )
        outcomes = (place if isinstance(place, str) else _finding(claim, place, masked) for claim, place in places)
        return await asyncio.to_thread(list, outcomes)


def _file(diff: Sequence[FileDiff], path: str) -> FileDiff:
    return next(file for file in diff if file.path == path)


async def _changed_path(spellings: Sequence[str], review: Review, source: Source) -> str | None:
    changed = {file.path for file in review.files}
    for spelling in spellings:
        path = posixpath.normpath(spelling.replace("\\", "/")).removeprefix(f"{review.change.repository}/")
        parts = path.split("/")
        # Another machine's checkout may be anywhere, so the longest ending that names a file is taken.
        endings = ["/".join(parts[start:]) for start in range(len(parts))] if re.match(r"/|\w:|\.\./", path) else [path]
        below = [other for other in changed if other.endswith(f"/{path}")]
        if changed.isdisjoint(endings) and not below:
            continue
        for ending in endings:
            if ending in changed or await source.read(ending) is not None:
                return ending if ending in changed else None
        # The tool ran in a folder below the top.
        if len(below) == 1 and source.browsable:
            return below[0]
    return None


def _place(claim: Claim, file: FileDiff, text: str | None, *, lines_valid: bool) -> Placement | str:
    if claim.quote.strip():
        found = locate(claim.quote, claim.line, file, text)
        if found is None or found.side == "old":
            return UNTOUCHED if found is None and text is None else STALE
    elif not lines_valid:
        return STALE
    else:
        found = at_lines(file, claim.line, claim.end_line)
    return found if found.place == "changed" else UNTOUCHED


def _finding(claim: Claim, place: Placement, masked: FileDiff) -> Finding:
    shown = at_lines(masked, place.line, place.end_line)
    message = mask(claim.message)
    # A message may repeat a secret without the assignment that gives it away.
    for word in re.findall(r"""[^\s"'`]{8,}""", place.quote):
        message = message if word in shown.quote else message.replace(word, "[masked]")
    source = mask(claim.source)[:MAX_TITLE_LENGTH]
    title, message = _split_title(message.strip()[:MAX_MESSAGE_LENGTH] or source)
    return Finding(
        id=finding_id(masked.path, shown.line, claim.specialist, source),
        specialist=claim.specialist,
        severity=claim.severity,
        path=masked.path,
        title=title,
        message=message or f"Reported by {source}.",
        imported=(source,),
        **shown._asdict(),
    )


def _split_title(text: str) -> tuple[str, str]:
    """The first sentence as a title, and what the title leaves unsaid."""
    first, *rest = re.split(r"(?<=[.!?])\s+(?=[A-Z`])|\s*\n\s*|。", text, maxsplit=1)
    if len(first) > MAX_TITLE_LENGTH or not first:
        return f"{' '.join(text[:MAX_TITLE_LENGTH].split())}…", text
    return first.rstrip("."), "".join(rest)


def _is_other_commit(run: Import, review: Review) -> bool:
    return not review.change.head.startswith((run.revision or "").lower())


def _other_commit_text(run: Import, review: Review) -> str:
    return f"{run.file} is about another commit ({(run.revision or '')[:7]}, not {review.change.head[:7]})"


def _notice(review: Review, run: Import, kept: int, dropped: Counter[str]) -> str:
    sentences = [f"Imported {kept:,} of {count(len(run.claims), 'finding')} from {run.file} ({run.tool})."]
    if dropped:
        sentences.append(f"Dropped: {', '.join(f'{number:,} {reason}' for reason, number in dropped.items())}.")
    if _is_other_commit(run, review):
        sentences.append(f"{_other_commit_text(run, review)}, so only findings whose code is unchanged were kept.")
    elif dropped[STALE]:
        sentences.append("The file may be about another commit.")
    if not run.complete:
        sentences.append("The tool did not finish, so findings may be missing.")
    return " ".join(sentences)
