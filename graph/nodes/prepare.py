"""The first node: everything that can be known about a change before a model reads it."""

import asyncio
from collections.abc import Collection

import structlog

from agents.inputs import ReviewInputs
from checks.findings import as_findings
from checks.hit_limit import first_leads
from checks.map_gaps import find_gaps
from checks.references import reference_hits
from checks.run import run_checks
from codemap.reach import reach_of_change
from codemap.registry import is_built_in
from graph.context import Context
from graph.nodes.dependencies import add_dependencies
from graph.nodes.imported_findings import add_imported_findings
from graph.nodes.inherit import inherit
from graph.step import StepResult, step
from integrations.text import decode
from review.basis import with_basis
from review.change import Change
from review.english import count
from review.finding import Hit
from review.findings import duplicates
from review.impact import Gaps, Reach
from review.notices import reading_notices
from review.policy.triage import rule_edits, triage
from review.record import FileState, Review


@step
async def prepare(review: Review, context: Context) -> StepResult:
    """Triages the files, runs the static checks, and adds imported findings and what the last review left."""
    review = await _with_bases(await prepare_review(review, context), context.inputs)
    if context.imports:
        review = await add_imported_findings(review, context.imports, context.inputs)
    if context.prior:
        review = await inherit(context.prior.with_dismissals(context.dismissals), review, context)
    note = f"{count(len(review.files), 'file')}, {count(len(review.leads), 'lead')}"
    return review.with_dismissals(context.dismissals), note


async def prepare_review(review: Review, context: Context) -> Review:
    """Returns the review with its files triaged, the static checks run and its memory recalled."""
    inputs, diff = context.inputs, await context.inputs.source.unlisted_diff()
    files = await triage_files(review.change, inputs)
    excluded = {file.path for file in files if file.state == "excluded"}
    reach, hits = (inputs.reach, []) if inputs.reach else await _survey(context, excluded)
    # Patterns and leads are about code that people write.
    hits += await run_checks(inputs.unmasked, excluded.union(await inputs.source.locks()), inputs.rules)
    conclusive = ("certain",) if context.agents else ("certain", "precise")
    findings = await asyncio.to_thread(as_findings, [hit for hit in hits if hit.strength in conclusive], diff)
    findings, _ = await asyncio.to_thread(duplicates.merge, review.findings, findings)
    if context.memory:
        review = review.but(memory=await context.memory.recall(review.change, [file.path for file in files]))
    review = review.but(
        status="running",
        model=context.agents.model.name if context.agents else None,
        files=files,
        reach=reach,
        scores={specialist.name: None for specialist in inputs.specialists},
        findings=tuple(findings),
        leads=first_leads(hit for hit in hits if hit.strength not in conclusive),
        notices=(*review.notices, *rule_edits(diff), *reading_notices(diff, excluded), *reach.gaps.notices),
        skip_labels=inputs.rules.skip_labels,
    )
    return await add_dependencies(review, context)


async def _with_bases(review: Review, inputs: ReviewInputs) -> Review:
    """Notes what work on each file, and a decision on each finding, will rest on."""
    # An audit shows every file whole.
    wanted = set() if review.change.whole else {file.path for file in review.files if file.readable}
    wanted -= {file.path for file in await inputs.source.diff() if file.listed}
    edits = {
        file.path: await inputs.outlines.edit(file) for file in await inputs.unmasked.diff() if file.path in wanted
    }
    placed = await inputs.outlines.situate(finding for finding in review.findings if not finding.leak)
    return review.with_findings(placed).but(
        files=await asyncio.to_thread(with_basis, review.files, edits, review.leads)
    )


async def triage_files(change: Change, inputs: ReviewInputs) -> tuple[FileState, ...]:
    attributes = decode(await inputs.source.read_trusted(".gitattributes") or b"") or ""
    # An audit changes no dependency.
    locks = {} if change.whole else await inputs.source.locks()
    return await asyncio.to_thread(
        triage, await inputs.source.diff(), inputs.rules, attributes, inputs.rules.skips(change), locks
    )


async def _survey(context: Context, excluded: Collection[str]) -> tuple[Reach, list[Hit]]:
    """Asks the code map what the change reaches, and which references it breaks."""
    diff = [file for file in await context.inputs.source.diff() if file.path not in excluded]
    if not (any(is_built_in(file.path) for file in diff) and context.inputs.source.browsable):
        return Reach(), []
    try:
        reach = await context.inputs.maps.ask(lambda maps: reach_of_change(maps.after, diff))
        hits = await context.inputs.maps.ask(lambda maps: reference_hits(maps.before, maps.after, diff))
        gaps = await context.inputs.maps.ask(lambda maps: find_gaps(maps.before, maps.after, diff))
        return reach.but(gaps=gaps, incomplete=reach.incomplete or bool(gaps.unread)), hits
    except Exception as error:
        # The map only adds evidence, so a review goes on without it. The error's text may quote the code.
        structlog.get_logger().warning("the code map failed", error=type(error).__name__)
        return Reach(incomplete=True, gaps=Gaps(failed=True)), []
