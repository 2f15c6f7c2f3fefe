"""A fresh call that rules on the specialists' serious findings. Code checks the evidence that it gives."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from pydantic import BaseModel

from agents.calls.caller import Purpose
from agents.calls.inquiry import Inquiry, NoAnswer
from agents.context import AgentContext, changed_file, find_quote
from agents.inputs import ReviewInputs
from agents.prompts import prompt
from integrations.models.conversation import Request
from integrations.tasks import all_of
from review.finding import Finding, Ruling
from review.findings.carry_over import rechecked
from review.findings.locate import Placement
from review.prompt.render import show_hunk_near, show_lines, show_path, show_prose
from review.record import Review
from review.value import AnyCase, Text, digest

MAX_FINDINGS = 10
"""The most findings that are verified in one call."""
RECHECK = {
    "stayed": "Reported before the push of {head}, which may have mended it elsewhere. Refute it only if that is so, "
    "quoting the code that mends it. These lines are as they were:",
    "edited": "Reported before the push of {head}. Refute it if that push mends it. If the flaw remains, confirm it "
    "and quote the lines that now hold it. These lines have been edited or removed:",
}
RESEMBLES = "This was reported on these lines before. Set `differs` if the finding above is another failure:"
MIN_EVIDENCE_LENGTH = 8
"""In letters and digits."""


class Opinion(BaseModel):
    id: Text
    reason: Text = ""
    evidence: Text | None = None
    evidence_path: Text | None = None
    ruling: AnyCase[Literal["confirmed", "refuted", "uncertain"]]
    same_as: Text | None = None
    differs: bool = False


class Opinions(BaseModel):
    rulings: list[Opinion]


class Verified(NamedTuple):
    finding: Finding
    """With its new ruling, or with none if the verifier gave none that holds."""
    same_as: str | None = None
    differs: bool = False
    """It is another failure than the earlier finding that it resembles."""


class _Checked(NamedTuple):
    finding: Finding
    ruling: Ruling | None = None
    evidence: Placement | None = None
    opinion: Opinion | None = None

    @property
    def incomplete(self) -> bool:
        if self.ruling is None:
            return True
        return self.finding.recheck == "edited" and self.ruling.kind != "refuted" and self.evidence is None

    def applied(self, head: str) -> Verified:
        if self.finding.recheck:
            finding = rechecked(self.finding, self.ruling, self.evidence, head)
        else:
            finding = self.finding.but(ruling=self.ruling)
        return Verified(finding, self.opinion.same_as, self.opinion.differs) if self.opinion else Verified(finding)


async def verify(context: AgentContext, review: Review, findings: Sequence[Finding]) -> list[Verified]:
    groups: list[list[tuple[Finding, list[str]]]] = []
    for finding in sorted(findings, key=lambda finding: (finding.path, finding.line)):
        case = await _prompt_parts(context, review, finding)
        size = sum(map(len, case)) + sum(len(part) for _, parts in groups[-1] for part in parts) if groups else 0
        if not groups or len(groups[-1]) == MAX_FINDINGS or size > context.batch_size:
            groups.append([])
        groups[-1].append((finding, case))
    results = await all_of(_verify(context, review, group) for group in groups)
    return [verified for result in results for verified in result]


async def _verify(context: AgentContext, review: Review, group: Sequence[tuple[Finding, list[str]]]) -> list[Verified]:
    opening = "You are the verifier." + (f" Round {review.revisions + 1}." if review.revisions else "")
    guidance = context.guidance([finding.path for finding, _ in group])
    # Findings in one hunk share it.
    cases = dict.fromkeys(part for _, case in group for part in case)
    sections = [opening, guidance, review.memory.lessons, review.follow_ups.get("verifier"), *cases]
    task = "\n\n".join(filter(None, sections))
    request = Request(model=context.model.name, system=prompt("verifier"), form=Opinions, task=task)
    toolbox = context.toolbox()

    async def check(opinions: Opinions, call: str | None = None) -> list[_Checked]:
        by_id = {opinion.id: opinion for opinion in opinions.rulings}
        results = []
        for finding, _ in group:
            opinion = by_id.get(finding.id)
            path, evidence = (await _evidence(context, finding, opinion) if opinion else None) or (None, None)
            if ruling := _ruling(finding, opinion, evidence) if opinion else None:
                ruling = ruling.but(evidence_path=path, round=review.revisions, call=call)
                basis = await ruling_basis(context.inputs, finding, ruling)
                ruling = ruling.but(basis=basis, lookups=toolbox.lookups if toolbox else ())
            results.append(_Checked(finding, ruling, evidence, opinion))
        return results

    async def gaps(opinions: Opinions) -> str | None:
        missing = [result.finding.id for result in await check(opinions) if result.incomplete]
        return f"{missing} got no ruling, or one whose evidence is not in the file named." if missing else None

    try:
        purpose = Purpose("verifier", review.revisions, context.model)
        answered = await Inquiry(request, Opinions, toolbox, gaps).ask(context.caller, purpose)
    except NoAnswer:
        checked = [_Checked(finding) for finding, _ in group]
    else:
        checked = await check(answered.answer, answered.call)
    return [result.applied(review.change.head) for result in checked]


async def ruling_basis(inputs: ReviewInputs, finding: Finding, ruling: Ruling) -> str:
    """A hash of the definitions that hold a finding and its ruling's evidence, as they are now."""
    named = ruling.evidence_path
    if not (named and (found := await find_quote(inputs.source, named, ruling.evidence, finding.line))):
        return digest(finding.site, finding.within)
    path, at = found
    return digest(
        finding.site, finding.within, at.side, await inputs.outlines.site(path, at.side, at.line, at.end_line)
    )


def _ruling(finding: Finding, opinion: Opinion, evidence: Placement | None) -> Ruling | None:
    if opinion.ruling == "refuted" and evidence is None and finding.recheck != "edited":
        return None
    ruling = Ruling(kind=opinion.ruling, reason=opinion.reason[:1_000], evidence=evidence.quote if evidence else "")
    caused = finding.place == "changed" or finding.recheck or (evidence is not None and evidence.place == "changed")
    return ruling.but(kind="preexisting") if opinion.ruling == "confirmed" and not caused else ruling


async def _evidence(context: AgentContext, finding: Finding, opinion: Opinion) -> tuple[str, Placement] | None:
    # Evidence that an edited flaw remains becomes its new quote, so it must be from the same file.
    moves = finding.recheck == "edited" and opinion.ruling != "refuted"
    for path in dict.fromkeys([finding.path] if moves else [opinion.evidence_path or finding.path, finding.path]):
        found = await find_quote(context.source, path, opinion.evidence or "", finding.line)
        if found and _is_substantial(opinion.evidence or "", found[1].quote):
            return found
    return None


def _is_substantial(evidence: str, lines: str) -> bool:
    """Whether evidence is long enough to count.

    A bracket or a keyword is in every file, so short evidence counts only as a whole line.
    """
    quoted, whole = (sum(map(str.isalnum, text)) for text in (evidence, lines))
    return quoted > 0 and quoted >= min(whole, MIN_EVIDENCE_LENGTH)


async def _prompt_parts(context: AgentContext, review: Review, finding: Finding) -> list[str]:
    """A finding's hunk, more of its file in each later round, and then the finding."""
    file, text = await changed_file(context.source, finding.path), await context.source.read(finding.path)
    path, code = show_path(finding.path), []
    if file and file.hunks:
        code.append(
            f"The change to {path}:\n{show_hunk_near(file, finding.line, finding.side, 15 if finding.recheck else 40)}"
        )
    if text and (review.revisions or (finding.place == "outside" and not finding.recheck)):
        reach = 40 * review.revisions or 15
        code.append(f"More of {path}:\n{show_lines(text, finding.line - reach, finding.end_line + reach)}")
    marks = " removed" * (finding.side == "old") + " untouched" * (finding.place != "changed" and not finding.recheck)
    parts = [
        f'<finding id="{finding.id}" path={path} line={finding.line} severity={finding.severity}{marks}>',
        show_prose(f"{finding.title}\n{finding.message}", 3_000),
    ]
    if others := finding.other_failures:
        parts += [
            "Also reported here. Refute the finding only if these are wrong too:",
            show_prose("\n".join(others), 600),
        ]
    if earlier := review.finding(finding.resembles):
        parts += [RESEMBLES, show_prose(f"{earlier.title}\n{earlier.message}", 600)]
    if finding.recheck:
        parts += [RECHECK[finding.recheck].format(head=review.change.head[:7]), show_prose(finding.quote, 1_000)]
    elif finding.ruling and finding.ruled("uncertain"):
        parts += ["Left open last round. Settle it now:", show_prose(finding.ruling.reason, 1_000)]
    return [*(part[: context.batch_size // 4] for part in code), "\n".join([*parts, "</finding>"])]
