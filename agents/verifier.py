"""A fresh call that rules on the specialists' findings. Code checks the evidence that it gives."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from pydantic import BaseModel

from agents.calls.caller import CallPurpose
from agents.calls.query import Answered, NoAnswer, Query, Validator
from agents.context import AgentContext
from agents.inputs import ReviewInputs
from agents.prompts import prompt
from agents.quotes import find_evidence, find_quote
from agents.tools import Toolbox
from agents.verifier_task import show_finding, show_task
from integrations.models.conversation import Request
from integrations.tasks import all_of
from review.finding import RANK, Finding, Ruling, Severity
from review.findings.carry_over import rechecked
from review.findings.locate import Placement
from review.record import Review
from review.value import AnyCase, Text, digest

MAX_FINDINGS = 15
"""The most findings that are verified in one call."""
EXCERPT_SIZE = 2_000
"""The characters of code that a finding is given at least."""


class Opinion(BaseModel):
    id: Text
    reason: Text = ""
    evidence: Text | None = None
    evidence_path: Text | None = None
    ruling: AnyCase[Literal["confirmed", "refuted", "advice", "uncertain"]]
    severity: AnyCase[Severity] | None = None
    title: Text | None = None
    message: Text | None = None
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
        if self.ruling is None or self.opinion is None:
            return self.finding.severity != "suggestion"
        unbacked = self.finding.severity == "critical" and _lowers(self.finding, self.opinion)
        remains = self.finding.recheck == "edited" and self.ruling.kind != "refuted"
        return (unbacked or remains) and self.evidence is None

    def applied(self, head: str) -> Verified:
        finding, opinion = self.finding, self.opinion
        if finding.recheck:
            finding = rechecked(finding, self.ruling, self.evidence, head)
        else:
            finding = finding.but(ruling=self.ruling)
        if opinion is None:
            return Verified(finding)
        if finding.lowered and self.ruling and self.ruling.lowered_from:
            finding = finding.but(severity=opinion.severity)
        # People have read a carried finding as it is.
        if finding.ruled("confirmed") and not finding.carried:
            title, message = " ".join((opinion.title or "").split()), (opinion.message or "").strip()
            finding = finding.but(title=title[:200] or finding.title, message=message[:3_000] or finding.message)
        return Verified(finding, opinion.same_as, opinion.differs)


async def verify(context: AgentContext, review: Review, findings: Sequence[Finding]) -> list[Verified]:
    """Rules on the findings. If they need several calls, the serious ones have the first claim on the money."""
    groups: list[list[Finding]] = []
    room = 0
    for finding in sorted(findings, key=lambda finding: (finding.severity == "suggestion", finding.path, finding.line)):
        size = len(show_finding(review, finding)) + EXCERPT_SIZE
        if not groups or len(groups[-1]) == MAX_FINDINGS or size > room:
            groups.append([])
            room = context.batch_size * 3 // 4
        groups[-1].append(finding)
        room -= size
    serious = sum(group[0].severity != "suggestion" for group in groups)
    results = await all_of(_verify(context, review, group) for group in groups[:serious])
    results += await all_of(_verify(context, review, group) for group in groups[serious:])
    return [verified for result in results for verified in result]


async def ask_verifier(
    context: AgentContext, task: str, round_: int, toolbox: Toolbox | None, validate: Validator[Opinions] | None = None
) -> Answered[Opinions]:
    """Puts one task to the verifier. Raises `NoAnswer`."""
    request = Request(model=context.model.name, system=prompt("verifier"), form=Opinions, task=task)
    purpose = CallPurpose("verifier", round_, context.model)
    return await Query(request, Opinions, toolbox, validate).ask(context.caller, purpose)


async def _verify(context: AgentContext, review: Review, group: Sequence[Finding]) -> list[Verified]:
    task = await show_task(context, review, group)
    toolbox = context.toolbox()

    async def check(opinions: Opinions, call: str | None = None) -> list[_Checked]:
        by_id = {opinion.id: opinion for opinion in opinions.rulings}
        results = []
        for finding in group:
            opinion = by_id.get(finding.id)
            path, evidence = (await evidence_of(context, finding, opinion) if opinion else None) or (None, None)
            if ruling := _ruling(finding, opinion, evidence) if opinion else None:
                ruling = ruling.but(evidence_path=path, round=review.revisions, call=call)
                basis = await ruling_basis(context.inputs, finding, ruling)
                ruling = ruling.but(basis=basis, lookups=toolbox.lookups if toolbox else ())
            results.append(_Checked(finding, ruling, evidence, opinion))
        return results

    async def validate(opinions: Opinions) -> str | None:
        missing = [result.finding.id for result in await check(opinions) if result.incomplete]
        return f"{missing} got no ruling, or one whose evidence is not in the file named." if missing else None

    try:
        answered = await ask_verifier(context, task, review.revisions, toolbox, validate)
    except NoAnswer:
        checked = [_Checked(finding) for finding in group]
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
    """The ruling that an opinion comes to, or None if it lacks the evidence that it needs."""
    if opinion.ruling == "advice":
        # What has been confirmed and posted is closed only by a fix.
        allowed = not finding.ruled("confirmed") and (finding.severity != "critical" or evidence is not None)
    else:
        slight = finding.severity == "suggestion" or finding.recheck == "edited"
        allowed = opinion.ruling != "refuted" or evidence is not None or slight
    if not allowed:
        return None
    kind = "refuted" if opinion.ruling == "advice" else opinion.ruling
    ruling = Ruling(kind=kind, reason=opinion.reason[:1_000], evidence=evidence.quote if evidence else "")
    caused = finding.place == "changed" or finding.recheck or (evidence is not None and evidence.place == "changed")
    if kind == "confirmed" and not caused:
        return ruling.but(kind="preexisting")
    if _lowers(finding, opinion) and (finding.severity != "critical" or evidence):
        return ruling.but(lowered_from=finding.severity)
    return ruling


def _lowers(finding: Finding, opinion: Opinion) -> bool:
    """Whether the opinion lowers the severity, and gives a reason. A finding is weighed once, when it is confirmed."""
    lower = RANK[opinion.severity or finding.severity] > RANK[finding.severity]
    return lower and opinion.ruling == "confirmed" and bool(opinion.reason.strip()) and not finding.ruled("confirmed")


async def evidence_of(context: AgentContext, finding: Finding, opinion: Opinion) -> tuple[str, Placement] | None:
    """The path and lines of the code that an opinion quotes, if it exists."""
    # Evidence that an edited flaw remains becomes its new quote, so it must be from the same file.
    moves = finding.recheck == "edited" and opinion.ruling != "refuted"
    for path in dict.fromkeys([finding.path] if moves else [opinion.evidence_path or finding.path, finding.path]):
        if found := await find_evidence(context.source, path, opinion.evidence or "", finding.line):
            return found
    return None
