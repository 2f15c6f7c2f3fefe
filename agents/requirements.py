"""Checks a change against what it says it does. This holds the calls beyond a specialist's first reading."""

from agents.assignment import LEAD, specialist_request
from agents.calls.caller import CallPurpose
from agents.calls.query import NoAnswer, Query
from agents.context import AgentContext
from agents.prompts import prompt
from agents.quotes import find_evidence
from agents.report import Report, requirements_check
from agents.verifier import Opinion, ask_verifier
from review.intent import Requirement, RequirementsCheck
from review.policy.requirements import requirements_basis
from review.prompt.batches import Batch, pack
from review.prompt.render import show_prose
from review.prompt.statements import show_earlier_requirements, show_other_files, show_statements
from review.record import Review

ALONE = f"You are the {LEAD} specialist. This code has been reviewed, so give no findings and a score of 10."
UNMET = (
    "Each of these is a requirement that the change is said not to meet, and has no line. Confirm it if the code "
    "after the change does not do it. Refute it by quoting the code that does. Rule `advice` if it is not asked of "
    "this change."
)


async def check(context: AgentContext, review: Review) -> RequirementsCheck:
    """Checks the requirements with no review of the code, as after an edit to the description."""
    batch, toolbox = await _first_batch(context, review), context.toolbox()
    task = "\n\n".join(filter(None, [ALONE, prompt("requirements").strip(), show_earlier_requirements(review)]))
    try:
        query = Query(specialist_request(context, review, batch, task), Report, toolbox)
        answered = await query.ask(context.caller, CallPurpose("requirements", review.revisions, context.model))
    except NoAnswer as failure:
        return RequirementsCheck(basis=requirements_basis(review), failure=str(failure))
    return requirements_check(review, answered.answer, toolbox)


async def verify(context: AgentContext, review: Review) -> RequirementsCheck:
    """Has the verifier rule on the unmet requirements. One that gets no ruling stays unmet."""
    purpose = review.purpose
    doubted = {
        f"r{number}": requirement for number, requirement in enumerate(purpose.unmet, 1) if not requirement.verified
    }
    batch, toolbox = await _first_batch(context, review), context.toolbox()
    sections = [
        "You are the verifier.",
        show_statements(review, context.batch_size // 2),
        show_other_files(review, batch.paths),
        f"<diff>\n{batch.text}\n</diff>",
        UNMET,
        *(_show(id_, requirement) for id_, requirement in doubted.items()),
    ]
    task = "\n\n".join(filter(None, sections))
    try:
        answered = await ask_verifier(context, task, review.revisions, toolbox)
    except NoAnswer:
        return purpose
    ruled = {
        doubted[opinion.id]: await _ruled(context, doubted[opinion.id], opinion)
        for opinion in answered.answer.rulings
        if opinion.id in doubted
    }
    return purpose.but(
        requirements=tuple(ruled.get(requirement, requirement) for requirement in purpose.requirements),
        lookups=(*purpose.lookups, *(toolbox.lookups if toolbox else ())),
    )


async def _ruled(context: AgentContext, requirement: Requirement, opinion: Opinion) -> Requirement:
    if opinion.ruling == "confirmed":
        return requirement.but(verified=True)
    if opinion.ruling != "refuted":
        return requirement.but(state="not_checkable", reason=opinion.reason[:500])
    shown = await find_evidence(context.source, opinion.evidence_path or "", opinion.evidence or "", 0)
    return (
        requirement.but(state="met", reason=opinion.reason[:500]) if shown and shown[1].side == "new" else requirement
    )


def _show(id_: str, requirement: Requirement) -> str:
    quoted = show_prose(f"{requirement.text} ({requirement.source})\n{requirement.reason}", 1_000)
    return f'<finding id="{id_}" requirement>\n{quoted}\n</finding>'


async def _first_batch(context: AgentContext, review: Review) -> Batch:
    readable = {file.path for file in review.files if file.readable}
    files = [file for file in await context.source.diff() if file.path in readable]
    return pack(files, context.batch_size // 2, review.reach)[0]
