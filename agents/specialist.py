"""The runner that all specialists share. They differ only in the task that follows the cached prefix."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from textwrap import shorten
from typing import Literal

from pydantic import BaseModel, Field

from agents.calls.caller import Purpose
from agents.calls.inquiry import Inquiry, NoAnswer
from agents.context import AgentContext, changed_file, find_quote
from agents.prompts import prompt
from agents.tools import Toolbox
from integrations.models.conversation import Effort, Request
from integrations.tasks import all_of
from review.finding import Dropped, Finding
from review.findings.duplicates import finding_id
from review.findings.locate import Placement, locate
from review.intent import Requirement, RequirementsCheck
from review.policy.coverage import unassessed
from review.policy.requirements import requirements_are_due, requirements_basis, wants_overview
from review.policy.scores import both_sweeps
from review.prompt.batches import Batch
from review.prompt.render import show_lines, show_path
from review.prompt.statements import (
    show_earlier_overview,
    show_earlier_requirements,
    show_failing_checks,
    show_other_files,
    show_statements,
)
from review.record import Assessment, Review
from review.rules import Specialist, Tier
from review.value import AnyCase, LineHint, Text, Value

AUDIT = "This is an audit of existing code, shown as if it were all new. Report its flaws however old they are."
SECOND_SWEEP = (
    "This is a second sweep. What did the first one miss? Go through what it is likeliest to have passed over: "
    "removed lines, error paths, the ends of the diff, and code outside it. Report only what is new."
)
EFFORT: dict[Tier, Effort] = {"fast": "low", "standard": "medium", "strict": "high"}
LEAD = "quality"
"""The specialist that also writes the overview and checks the requirements, as it reads its first batch."""
UNTOUCHED = "a suggestion about untouched code"
MAX_LEADS = 20
MAX_STATIC = 50
"""How many of the checks' findings a specialist is told of. If it repeats another, the two are merged."""
MAX_OVERVIEW_LENGTH = 800
MAX_REQUIREMENTS = 12


class Claim(BaseModel):
    path: Text
    line: LineHint
    quote: Text
    severity: AnyCase[Literal["critical", "warning", "suggestion"]]
    title: Text
    message: Text


class Stated(BaseModel):
    text: Text
    source: Text = ""
    reason: Text = ""
    state: AnyCase[Literal["met", "not_met", "not_checkable"]]


class Report(BaseModel):
    findings: list[Claim]
    score: int = Field(ge=0, le=10, strict=True)
    overview: Text = ""
    requirements: list[Stated] = []


class Reading(Value):
    """What one specialist made of one batch."""

    assessment: Assessment
    findings: tuple[Finding, ...] = ()
    dropped: tuple[Dropped, ...] = ()
    overview: Text = ""
    purpose: RequirementsCheck | None = None
    notice: Text = ""


@dataclass(frozen=True)
class _Assignment:
    specialist: Specialist
    batch: Batch
    number: int
    blank: Assessment
    known: Sequence[Finding]
    overview: bool
    requirements: bool
    second_sweep: bool = False


async def read(
    context: AgentContext, review: Review, specialist: Specialist, batches: Sequence[Batch]
) -> list[Reading]:
    """Read each batch that holds a file which this specialist has yet to assess."""
    wanted = unassessed(review, specialist)
    patches = {file.path: file.patch for file in review.files}
    known, assignments = _known_by_path(review), list[_Assignment]()
    for number, batch in enumerate(batches):
        if own := {path: patches[path] for path in batch.paths if path in wanted}:
            blank = Assessment(specialist=specialist.name, patches=own, lean=batch.lean)
            told = [finding for path in batch.paths for finding in known[path]]
            leads = specialist.name == LEAD and not assignments
            overview = leads and wants_overview(review, await context.source.diff())
            due = leads and requirements_are_due(review)
            assignments.append(_Assignment(specialist, batch, number, blank, told, overview, due))
    return await all_of(_read_batch(context, review, assignment) for assignment in assignments)


def specialist_request(context: AgentContext, review: Review, batch: Batch, task: str) -> Request:
    return Request(
        model=context.model.name,
        system=prompt("specialist"),
        form=Report,
        shared=_shared_text(context, review, batch),
        window="\n\n".join(filter(None, [review.memory.window, show_failing_checks(review)])),
        effort=EFFORT[context.inputs.rules.tier],
        task=task,
    )


def requirements_check(review: Review, report: Report, toolbox: Toolbox | None) -> RequirementsCheck:
    issues = {f"#{issue.number}" for issue in review.intent.issues}
    requirements = [
        Requirement(
            text=" ".join(stated.text.split())[:300],
            source=stated.source.strip() if stated.source.strip() in issues else "description",
            state=stated.state,
            reason=stated.reason.strip()[:500],
        )
        for stated in report.requirements
        if stated.text.strip()
    ]
    kept = sorted(requirements, key=lambda requirement: requirement.state != "not_met")[:MAX_REQUIREMENTS]
    return RequirementsCheck(
        requirements=tuple(dict.fromkeys(requirement for requirement in requirements if requirement in kept)),
        basis=requirements_basis(review),
        lookups=toolbox.lookups if toolbox else (),
    )


def _known_by_path(review: Review) -> defaultdict[str, list[Finding]]:
    """The findings that a specialist need not report. It is made once, since a file may span hundreds of batches."""
    known, static = defaultdict[str, list[Finding]](list), Counter[str]()
    for finding in review.findings:
        if finding.dismissal or (finding.is_open and finding.recheck != "edited"):
            static[finding.path] += finding.static
            if not finding.static or static[finding.path] <= MAX_STATIC:
                known[finding.path].append(finding)
    return known


async def _read_batch(context: AgentContext, review: Review, assignment: _Assignment) -> Reading:
    first = await _sweep(context, review, assignment)
    if context.inputs.rules.tier != "strict" or first.assessment.failure:
        return first
    known = [*assignment.known, *first.findings]
    again = replace(assignment, known=known, overview=False, requirements=False, second_sweep=True)
    second = await _sweep(context, review, again)
    if second.assessment.failure:
        return first.but(notice=f"Some files got no second sweep: {second.assessment.failure}.")
    return first.but(
        assessment=both_sweeps(first.assessment, second.assessment, context.inputs.rules.thresholds.passing),
        findings=first.findings + second.findings,
        dropped=first.dropped + second.dropped,
    )


async def _sweep(context: AgentContext, review: Review, assignment: _Assignment) -> Reading:
    name, blank = assignment.specialist.name, assignment.blank
    request = specialist_request(context, review, assignment.batch, await _task(context, review, assignment))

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
        purpose = Purpose(name, review.revisions, context.model, assignment.number, optional=assignment.second_sweep)
        answered = await Inquiry(request, Report, toolbox, misquotes).ask(context.caller, purpose)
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
    if checked and checked.unmet and not reported:
        # It explains the score, and goes to a person by itself.
        claims = {"requirement": "suggestion"}
    return Reading(
        assessment=blank.but(score=answered.answer.score, claims=claims, lookups=toolbox.lookups if toolbox else ()),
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


def _shared_text(context: AgentContext, review: Review, batch: Batch) -> str:
    sections = [
        AUDIT if review.change.whole else "",
        context.guidance(batch.paths),
        review.memory.lessons,
        show_statements(review, context.batch_size // 2),
        show_other_files(review, batch.paths),
        review.reach.facts(batch.paths, len(batch.text)),
        f"<diff>\n{batch.text}\n</diff>",
    ]
    return "\n\n".join(filter(None, sections))


async def _task(context: AgentContext, review: Review, assignment: _Assignment) -> str:
    specialist, batch, known = assignment.specialist, assignment.batch, assignment.known
    leads = [lead for lead in review.leads if lead.specialist == specialist.name and lead.path in batch.paths]
    static = [finding for finding in known if finding.static]
    known = [finding for finding in known if not finding.static] + static[:MAX_STATIC]
    sections = [f"You are the {specialist.name} specialist. {specialist.brief}"]
    if leads:
        rows = [f"- {show_path(lead.path)} line {lead.line}: {lead.title} ({lead.check})" for lead in leads[:MAX_LEADS]]
        sections.append("\n".join(["Leads from static checks. Report one only if it really fails here:", *rows]))
    if known:
        rows = [f"- {show_path(finding.path)} line {finding.line}: {finding.title}" for finding in known]
        sections.append("\n".join(["Reported already. Leave these out of your findings and your score:", *rows]))
    if follow_up := review.follow_ups.get(specialist.name):
        sections += [
            f"Round {review.revisions + 1}. {follow_up}",
            await _surrounding_code(context, batch, review.revisions),
        ]
    if assignment.second_sweep:
        sections.append(SECOND_SWEEP)
    if assignment.overview:
        sections += [prompt("overview").strip(), show_earlier_overview(review)]
    if assignment.requirements:
        sections += [prompt("requirements").strip(), show_earlier_requirements(review)]
    return "\n\n".join(filter(None, sections))


async def _surrounding_code(context: AgentContext, batch: Batch, round_: int) -> str:
    """The code around each file's changes, wider with every round."""
    shown, room = [], context.batch_size // 4
    for path in batch.paths:
        file, text = await changed_file(context.source, path), await context.source.read(path)
        if file and text and file.added and file.status != "added":
            lines = show_lines(text, min(file.added) - 25 * round_, max(file.added) + 25 * round_)
            if len(lines) <= room:
                shown.append(f"More of {show_path(path)}:\n{lines}")
                room -= len(lines)
    return "\n\n".join(shown)
