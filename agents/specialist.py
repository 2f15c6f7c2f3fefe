"""The runner that all specialists share. It turns what they claim into findings, on lines that exist."""

from collections.abc import Sequence
from dataclasses import replace
from textwrap import shorten

from agents.assignment import LEAD, Assignment, assign, request_for
from agents.calls.caller import CallPurpose
from agents.calls.query import NoAnswer, Query
from agents.context import AgentContext
from agents.quotes import find_quote
from agents.report import Claim, Report, requirements_check
from integrations.models.conversation import Request
from integrations.tasks import all_of
from review.assessment import Assessment
from review.finding import Dropped, Finding
from review.findings.duplicates import finding_id
from review.findings.locate import Placement, locate
from review.intent import RequirementsCheck
from review.policy.scores import both_sweeps
from review.prompt.batches import Batch
from review.record import Review
from review.rules import Specialist
from review.value import Text, Value

UNTOUCHED = "a suggestion about untouched code"
MAX_OVERVIEW_LENGTH = 800


class Reading(Value):
    """What one specialist made of one batch."""

    assessment: Assessment
    findings: tuple[Finding, ...] = ()
    dropped: tuple[Dropped, ...] = ()
    overview: Text = ""
    purpose: RequirementsCheck | None = None
    notice: Text = ""


async def read(
    context: AgentContext, review: Review, specialist: Specialist, batches: Sequence[Batch]
) -> list[Reading]:
    """Read each batch that holds a file which this specialist has yet to assess."""
    assignments = await assign(context, review, specialist, batches)
    # All are made ready first, since money is set aside only for the queries that have begun.
    ready = [(assignment, await request_for(context, review, assignment)) for assignment in assignments]
    return await all_of(_read_batch(context, review, assignment, request) for assignment, request in ready)


async def _read_batch(context: AgentContext, review: Review, assignment: Assignment, request: Request) -> Reading:
    first = await _sweep(context, review, assignment, request)
    if context.inputs.rules.tier != "strict" or first.assessment.failure:
        return first
    known = [*assignment.known, *first.findings]
    again = replace(assignment, known=known, overview=False, requirements=False, second_sweep=True)
    second = await _sweep(context, review, again, await request_for(context, review, again))
    if second.assessment.failure:
        return first.but(notice=f"Some files got no second sweep: {second.assessment.failure}.")
    return first.but(
        assessment=both_sweeps(first.assessment, second.assessment, context.inputs.rules.thresholds.passing),
        findings=first.findings + second.findings,
        dropped=first.dropped + second.dropped,
    )


async def _sweep(context: AgentContext, review: Review, assignment: Assignment, request: Request) -> Reading:
    name, blank = assignment.specialist.name, assignment.blank

    async def misquotes(report: Report) -> str | None:
        serious = [claim for claim in report.findings if claim.severity != "suggestion"]
        lost = [
            claim.title
            for claim in serious
            if not await find_quote(context.source, claim.path, claim.quote, claim.line)
        ]
        return f"no file at the given path holds the quote of {lost}. Copy adjacent lines exactly." if lost else None

    toolbox = context.toolbox()
    try:
        purpose = CallPurpose(
            name,
            review.revisions,
            context.model,
            assignment.number,
            optional=assignment.second_sweep,
            leads=name == LEAD,
        )
        answered = await Query(request, Report, toolbox, misquotes).ask(context.caller, purpose)
    except NoAnswer as failure:
        return Reading(assessment=blank.but(failure=str(failure)))
    reported = answered.answer.findings
    placed = [await _place(context, review, name, claim, answered.call) for claim in reported]
    findings = await context.inputs.outlines.situate(outcome for outcome in placed if isinstance(outcome, Finding))
    claims = {finding.id: finding.severity for finding in findings}
    if {*claims.values()} == {"suggestion"} and any(claim.severity != "suggestion" for claim in reported):
        # The score rests on a serious claim that was dropped, so the suggestions must not excuse it.
        claims = {}
    elif all(claim.severity == "suggestion" for claim in reported):
        # A suggestion that was only too late still explains the score.
        late = (outcome for outcome in placed if isinstance(outcome, Dropped) and outcome.reason == UNTOUCHED)
        claims |= {finding_id(drop.path, drop.line, drop.specialist, drop.title): "suggestion" for drop in late}
    checked = requirements_check(review, answered.answer, toolbox) if assignment.requirements else None
    score = answered.answer.score
    if checked and checked.unmet and not reported:
        # It explains a low score, and goes to a person by itself.
        score = max(score, context.inputs.rules.thresholds.passing)
    return Reading(
        assessment=blank.but(score=score, claims=claims, lookups=toolbox.lookups if toolbox else ()),
        findings=findings,
        dropped=[outcome for outcome in placed if isinstance(outcome, Dropped)],
        overview=shorten(answered.answer.overview, MAX_OVERVIEW_LENGTH, placeholder="…") if assignment.overview else "",
        purpose=checked,
    )


async def _place(context: AgentContext, review: Review, name: str, claim: Claim, call: str) -> Finding | Dropped:
    title = " ".join((claim.title.strip() or claim.message).split())[:200]
    found = await find_quote(context.source, claim.path, claim.quote, claim.line)
    if found is None or (claim.severity == "suggestion" and await _untouched(context, review, *found)):
        reason = UNTOUCHED if found else "its quote is not in the file"
        return Dropped(
            specialist=name, path=claim.path[:500], line=claim.line, title=title, quote=claim.quote[:500], reason=reason
        )
    path, at = found
    leads = (lead for lead in review.leads if (lead.path, lead.specialist, lead.side) == (path, name, at.side))
    return Finding(
        id=finding_id(path, at.line, name, title),
        specialist=name,
        severity=claim.severity,
        path=path,
        title=title,
        message=claim.message.strip()[:3_000],
        check=next((lead.check for lead in leads if lead.line <= at.end_line and at.line <= lead.end_line), None),
        call=call,
        **at._asdict(),
    )


async def _untouched(context: AgentContext, review: Review, path: str, at: Placement) -> bool:
    """Whether these lines are outside the change, or were already there for an earlier review to see."""
    if at.place == "outside":
        return True
    before = await context.source.read_at(review.since, path) if review.since else None
    return before is not None and (locate(at.quote, at.line, None, before) is None) == (at.side == "old")
