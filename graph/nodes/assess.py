"""The nodes in which each specialist assesses the change, and their findings are merged."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace

from langgraph.runtime import Runtime

from agents.calls.budget import VERIFIER_SHARE
from agents.calls.estimate import batches_cost
from agents.context import AgentContext, widened
from agents.specialist import Reading, read
from graph.context import Context
from graph.state import Branch, BranchInput, State, Update
from graph.step import traced, update
from review.assessment import Assessment
from review.findings import duplicates
from review.findings.static import with_leaks
from review.policy.coverage import unassessed
from review.prompt.batches import Batch, pack
from review.record import Review
from review.rules import Specialist


async def batches_for(review: Review, context: Context, size: int) -> list[Batch]:
    """Packs the files that remain to be read, with their changed definitions whole if the budget allows.

    Every specialist gets the same batches, and so shares a cached prefix with the others.
    """
    wanted = [unassessed(review, specialist) for specialist in context.panel(review)]
    paths = set().union(*wanted)
    files = [file for file in await context.inputs.source.diff() if file.path in paths]
    deep = pack(await widened(context.inputs, files), size, review.reach)
    if not context.agents or _is_affordable(deep, wanted, context.agents):
        return deep
    lean = pack(files, size, review.reach)
    return lean if lean == deep else [replace(batch, lean=True) for batch in lean]


def _is_affordable(batches: Sequence[Batch], wanted: Sequence[set[str]], agents: AgentContext) -> bool:
    """Whether the specialists' share of the budget covers these batches.

    Goes by the budget's limit and not by what is left, so that a resumed review makes the same requests.
    """
    return batches_cost(agents.model, batches, wanted) <= agents.caller.budget.limit * (1 - VERIFIER_SHARE)


async def assess(state: BranchInput, runtime: Runtime[Context]) -> Update:
    """Has one specialist read its batches."""
    agents = runtime.context.agents
    # The first specialist to be ready must not spend on lookups what the others need for their answers.
    with agents.caller.allocator.expecting() if agents else nullcontext():
        return await _assess(state, runtime.context)


async def _assess(state: BranchInput, context: Context) -> Update:
    began = time.monotonic()
    review = Review.model_validate(state["review"])
    specialist = next(member for member in context.panel(review) if member.name == state["specialist"])
    context.progress(specialist.name, False)
    if context.agents:
        batches = await batches_for(review, context, context.agents.batch_size)
        readings = await read(context.agents, review, specialist, batches)
    else:
        readings = [_without_model(review, specialist, context)]
    context.progress(specialist.name, True)
    outcomes = dict.fromkeys(reading.assessment.failure or f"score {reading.assessment.score}" for reading in readings)
    branch = Branch(readings=readings, step=traced(specialist.name, review, began, ", ".join(outcomes)))
    return {"branches": [branch.model_dump(mode="json")]}


async def merge(state: State, runtime: Runtime[Context]) -> Update:
    """Adds the specialists' assessments and findings to the review, without duplicates."""
    review, readings = state.review, [reading for branch in state.branches for reading in branch.readings]
    reported = with_leaks((finding for reading in readings for finding in reading.findings), review.leads)
    findings, ids = await asyncio.to_thread(duplicates.merge, review.findings, reported)
    review = review.but(
        findings=tuple(findings),
        assessments=review.assessments
        + tuple(duplicates.with_merged_ids(reading.assessment, ids) for reading in readings),
        dropped=tuple(dict.fromkeys([*review.dropped, *(claim for reading in readings for claim in reading.dropped)])),
        overview=next((reading.overview for reading in readings if reading.overview), review.overview),
        purpose=next((reading.purpose for reading in readings if reading.purpose), review.purpose),
        notices=tuple(dict.fromkeys([*review.notices, *(reading.notice for reading in readings if reading.notice)])),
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
