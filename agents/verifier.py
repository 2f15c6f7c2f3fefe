"""A fresh call that rules on the specialists' serious findings. Code checks the evidence that it gives."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from pydantic import BaseModel

from agents.asking import AnyCase, Inquiry, NoAnswer
from agents.caller import Purpose
from agents.desk import Desk, changed_file, find_quote
from agents.prompts import prompt
from integrations.models.conversation import Request
from integrations.tasks import all_of
from review.finding import Finding, Ruling
from review.listing import show_hunk_near, show_lines, show_path, show_prose
from review.placing import Placement
from review.record import Review
from review.value import Text

MOST_FINDINGS = 10
"""In one call."""
LEAST_EVIDENCE = 8
"""In letters and digits."""


class Opinion(BaseModel):
    id: Text
    reason: Text = ""
    evidence: Text | None = None
    evidence_path: Text | None = None
    ruling: AnyCase[Literal["confirmed", "refuted", "uncertain"]]
    same_as: Text | None = None


class Opinions(BaseModel):
    rulings: list[Opinion]


class Verified(NamedTuple):
    finding: Finding
    """With its new ruling, or with none if the verifier gave none that holds."""
    same_as: str | None = None


async def verify(desk: Desk, review: Review, findings: Sequence[Finding]) -> list[Verified]:
    groups: list[list[tuple[Finding, str]]] = []
    for finding in sorted(findings, key=lambda each: (each.path, each.line)):
        case = await _case(desk, finding, review.revisions)
        size = len(case) + sum(len(text) for _, text in groups[-1]) if groups else 0
        if not groups or len(groups[-1]) == MOST_FINDINGS or size > desk.batch_size:
            groups.append([])
        groups[-1].append((finding, case))
    return [each for group in await all_of(_verify(desk, review, group) for group in groups) for each in group]


async def _verify(desk: Desk, review: Review, group: Sequence[tuple[Finding, str]]) -> list[Verified]:
    opening = "You are the verifier." + (f" Round {review.revisions + 1}." if review.revisions else "")
    sections = [opening, review.memory.lessons, review.follow_ups.get("verifier"), *(case for _, case in group)]
    task = "\n\n".join(filter(None, sections))
    request = Request(model=desk.model.name, system=prompt("verifier"), form=Opinions, task=task)

    async def check(opinions: Opinions, call: str | None = None) -> list[Verified]:
        by_id = {opinion.id: opinion for opinion in opinions.rulings}
        results = []
        for finding, _ in group:
            opinion = by_id.get(finding.id)
            ruling = await _ruling(desk, finding, opinion) if opinion else None
            ruled = finding.but(ruling=ruling and ruling.but(round=review.revisions, call=call))
            results.append(Verified(ruled, opinion.same_as if opinion else None))
        return results

    async def gaps(opinions: Opinions) -> str | None:
        void = [each.finding.id for each in await check(opinions) if each.finding.ruling is None]
        return f"{void} got no ruling, or a refutation whose evidence is not in the file named." if void else None

    try:
        purpose = Purpose("verifier", review.revisions, desk.model)
        answered = await Inquiry(request, Opinions, desk.toolbox, gaps).ask(desk.caller, purpose)
    except NoAnswer:
        return [Verified(finding.but(ruling=None)) for finding, _ in group]
    return await check(answered.answer, answered.call)


async def _ruling(desk: Desk, finding: Finding, opinion: Opinion) -> Ruling | None:
    evidence = await _evidence(desk, finding, opinion)
    if opinion.ruling == "refuted" and evidence is None:
        return None
    ruling = Ruling(kind=opinion.ruling, reason=opinion.reason[:1_000], evidence=evidence.quote if evidence else "")
    caused = finding.place == "changed" or (evidence is not None and evidence.place == "changed")
    return ruling.but(kind="preexisting") if opinion.ruling == "confirmed" and not caused else ruling


async def _evidence(desk: Desk, finding: Finding, opinion: Opinion) -> Placement | None:
    for path in dict.fromkeys([opinion.evidence_path or finding.path, finding.path]):
        found = await find_quote(desk.source, path, opinion.evidence or "", 0)
        if found and _substantial(opinion.evidence or "", found[1].quote):
            return found[1]
    return None


def _substantial(evidence: str, lines: str) -> bool:
    """A bracket or a keyword is in every file. Short evidence counts only as a whole line."""
    quoted, whole = (sum(map(str.isalnum, text)) for text in (evidence, lines))
    return quoted > 0 and quoted >= min(whole, LEAST_EVIDENCE)


async def _case(desk: Desk, finding: Finding, round_: int) -> str:
    """A finding with its hunk, and with more of its file in each later round."""
    file, text = await changed_file(desk.source, finding.path), await desk.source.read(finding.path)
    untouched = "" if finding.place == "changed" else " untouched"
    where = f"path={show_path(finding.path)} line={finding.line}{' removed' if finding.side == 'old' else ''}"
    parts = [
        f'<finding id="{finding.id}" {where} severity={finding.severity}{untouched}>',
        show_prose(f"{finding.title}\n{finding.message}", 3_000),
    ]
    if file and file.hunks:
        parts += ["The change there:", show_hunk_near(file, finding.line, finding.side)]
    if finding.ruled("uncertain") and finding.ruling:
        parts += [
            "Left open last round. Settle it now, looking up what you need:",
            show_prose(finding.ruling.reason, 1_000),
        ]
    if text and (round_ or finding.place == "outside"):
        reach = 40 * round_ or 15
        parts += ["The file there:", show_lines(text, finding.line - reach, finding.end_line + reach)]
    return "\n".join(parts)[: desk.batch_size // 2] + "\n</finding>"
