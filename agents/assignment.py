"""What a specialist is asked. Specialists differ only in the task that follows the cached prefix."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from agents.context import AgentContext
from agents.prompts import prompt
from agents.quotes import changed_file
from agents.report import Report
from integrations.models.conversation import Effort, Request
from review.assessment import Assessment
from review.finding import Finding
from review.policy.coverage import unassessed
from review.policy.requirements import requirements_are_due, wants_overview
from review.prompt.batches import Batch
from review.prompt.render import show_lines, show_path
from review.prompt.statements import (
    show_earlier_overview,
    show_earlier_requirements,
    show_failing_checks,
    show_other_files,
    show_statements,
)
from review.record import Review
from review.rules import Specialist, Tier

AUDIT = "This is an audit of existing code, shown as if it were all new. Report its flaws however old they are."
SECOND_SWEEP = (
    "This is a second sweep. What did the first one miss? Go through what it is likeliest to have passed over: "
    "removed lines, error paths, the ends of the diff, and code outside it. Report only what is new."
)
EFFORT: dict[Tier, Effort] = {"fast": "low", "standard": "medium", "strict": "high"}
LEAD = "quality"
"""The specialist that also writes the overview and checks the requirements, as it reads its first batch."""
MAX_LEADS = 20
MAX_STATIC = 50
"""How many of the checks' findings a specialist is told of. If it repeats another, the two are merged."""


@dataclass(frozen=True)
class Assignment:
    """One specialist's reading of one batch."""

    specialist: Specialist
    batch: Batch
    number: int
    blank: Assessment
    known: Sequence[Finding]
    overview: bool
    requirements: bool
    """Whether it is asked for the overview, and for the requirements."""
    second_sweep: bool = False


async def assign(
    context: AgentContext, review: Review, specialist: Specialist, batches: Sequence[Batch]
) -> list[Assignment]:
    """An assignment for each batch that holds a file which this specialist has yet to assess."""
    wanted = unassessed(review, specialist)
    patches = {file.path: file.patch for file in review.files}
    known, assignments = _known_by_path(review), list[Assignment]()
    for number, batch in enumerate(batches):
        if own := {path: patches[path] for path in batch.paths if path in wanted}:
            blank = Assessment(specialist=specialist.name, patches=own, lean=batch.lean)
            told = [finding for path in batch.paths for finding in known[path]]
            leads = specialist.name == LEAD and not assignments
            overview = leads and wants_overview(review, await context.source.diff())
            due = leads and requirements_are_due(review)
            assignments.append(Assignment(specialist, batch, number, blank, told, overview, due))
    return assignments


async def request_for(context: AgentContext, review: Review, assignment: Assignment) -> Request:
    return specialist_request(context, review, assignment.batch, await _task(context, review, assignment))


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


def _known_by_path(review: Review) -> defaultdict[str, list[Finding]]:
    """The findings that a specialist need not report. It is made once, since a file may span hundreds of batches."""
    known, static = defaultdict[str, list[Finding]](list), Counter[str]()
    for finding in review.findings:
        if finding.dismissal or (finding.is_open and finding.recheck != "edited"):
            static[finding.path] += finding.static
            if not finding.static or static[finding.path] <= MAX_STATIC:
                known[finding.path].append(finding)
    return known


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


async def _task(context: AgentContext, review: Review, assignment: Assignment) -> str:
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
