"""The nodes that read the change: prepare it, have each specialist assess it, and merge what they found."""

import asyncio
import time

from langgraph.runtime import Runtime

from agents.code import Code
from agents.specialist import Reading, read
from checks.findings import as_findings
from checks.run import run_checks
from graph.context import Context
from graph.importing import take_in
from graph.inheriting import inherit
from graph.state import Assignment, Branch, State, Update
from graph.step import Noted, step, traced, update
from graph.surveying import survey_change
from integrations.git.text import decode
from review import merging
from review.change import Change
from review.coverage import unassessed
from review.packing import Batch, pack
from review.record import Assessment, FileState, Review
from review.rules import Specialist
from review.triage import rule_edits, triage
from review.wording import count


@step
async def prepare(review: Review, context: Context) -> Noted:
    review = await prepared(review, context)
    if context.imports:
        review = await take_in(review, context.imports, context.code)
    if context.prior:
        review = await inherit(context.prior, review, context)
    note = f"{count(len(review.files), 'file')}, {count(len(review.leads), 'lead')}"
    return review.with_dismissals(context.dismissals), note


async def prepared(review: Review, context: Context) -> Review:
    """With all that can be known without a model."""
    code, diff = context.code, await context.code.source.diff()
    files = await triaged(review.change, code)
    excluded = {file.path for file in files if file.state == "excluded"}
    reach, hits = (code.reach, []) if code.reach else await survey_change(context, excluded)
    hits += await run_checks(code.unmasked, excluded, code.rules)
    conclusive = ("certain",) if context.desk else ("certain", "precise")
    findings = as_findings([hit for hit in hits if hit.strength in conclusive], diff)
    if context.memory:
        review = review.but(memory=await context.memory.recall(review.change, [file.path for file in files]))
    return review.but(
        status="running",
        model=context.desk.model.name if context.desk else None,
        files=files,
        reach=reach,
        scores={specialist.name: None for specialist in code.specialists},
        findings=tuple(merging.merge(review.findings, findings)[0]),
        leads=tuple(hit for hit in hits if hit.strength not in conclusive),
        notices=rule_edits(diff),
        skip_labels=code.rules.skip_labels,
    )


async def triaged(change: Change, code: Code) -> tuple[FileState, ...]:
    attributes = decode(await code.source.read_trusted(".gitattributes") or b"") or ""
    return await asyncio.to_thread(triage, await code.source.diff(), code.rules, attributes, code.rules.skips(change))


async def batches_for(review: Review, context: Context, size: int) -> list[Batch]:
    """Every specialist gets the same batches, and so shares a cached prefix with the others."""
    wanted = set().union(*(unassessed(review, each) for each in context.panel(review)))
    return pack((file for file in await context.code.source.diff() if file.path in wanted), size, review.reach)


async def assess(state: Assignment, runtime: Runtime[Context]) -> Update:
    context, began = runtime.context, time.monotonic()
    review = Review.model_validate(state["review"])
    specialist = next(each for each in context.panel(review) if each.name == state["specialist"])
    context.progress(specialist.name, False)
    if context.desk:
        batches = await batches_for(review, context, context.desk.batch_size)
        readings = await read(context.desk, review, specialist, batches)
    else:
        readings = [_without_model(review, specialist, context)]
    context.progress(specialist.name, True)
    outcomes = dict.fromkeys(each.assessment.failure or f"score {each.assessment.score}" for each in readings)
    branch = Branch(readings=readings, step=traced(specialist.name, review, began, ", ".join(outcomes)))
    return {"branches": [branch.model_dump(mode="json")]}


async def merge(state: State, runtime: Runtime[Context]) -> Update:
    review, readings = state.review, [reading for branch in state.branches for reading in branch.readings]
    findings, ids = merging.merge(review.findings, (each for reading in readings for each in reading.findings))
    review = review.but(
        findings=tuple(findings),
        assessments=review.assessments + tuple(merging.renamed(each.assessment, ids) for each in readings),
        dropped=tuple(dict.fromkeys([*review.dropped, *(each for reading in readings for each in reading.dropped)])),
    )
    return {**update(review, runtime.context, *(branch.step for branch in state.branches)), "branches": None}


def _without_model(review: Review, specialist: Specialist, context: Context) -> Reading:
    wanted = unassessed(review, specialist)
    patches = {file.path: file.patch for file in review.files if file.path in wanted}
    assessment = Assessment(specialist=specialist.name, patches=patches)
    if context.checks_suffice:
        return Reading(assessment=assessment.but(score=10))
    return Reading(
        assessment=assessment.but(failure="no model key is set (set ANTHROPIC_API_KEY, or use --model none)")
    )
