"""The first node: everything that can be known about a change before a model reads it."""

import asyncio
from collections.abc import Collection, Sequence

import structlog

from agents.context import find_quote
from agents.inputs import ReviewInputs
from checks.findings import as_findings
from checks.references import reference_hits
from checks.run import run_checks
from codemap.language import language_of
from codemap.survey import survey
from graph.context import Context
from graph.nodes.imported_findings import add_imported_findings
from graph.step import Noted, step
from integrations.text import decode
from review.change import Change
from review.diff import FileDiff
from review.english import count
from review.finding import Finding, Hit
from review.findings import carry_over, duplicates
from review.findings.duplicates import distinct
from review.findings.locate import Placement, locate
from review.findings.static import follow_checks
from review.impact import Reach
from review.policy.revision import doubts
from review.policy.triage import rule_edits, triage
from review.record import FileState, Review
from review.source import Source


@step
async def prepare(review: Review, context: Context) -> Noted:
    review = await prepare_review(review, context)
    if context.imports:
        review = await add_imported_findings(review, context.imports, context.inputs)
    if context.prior:
        review = await _inherit(context.prior, review, context)
    note = f"{count(len(review.files), 'file')}, {count(len(review.leads), 'lead')}"
    return review.with_dismissals(context.dismissals), note


async def prepare_review(review: Review, context: Context) -> Review:
    """Returns the review with its files triaged, the static checks run and its memory recalled."""
    inputs, diff = context.inputs, await context.inputs.source.diff()
    files = await triage_files(review.change, inputs)
    excluded = {file.path for file in files if file.state == "excluded"}
    reach, hits = (inputs.reach, []) if inputs.reach else await _survey(context, excluded)
    hits += await run_checks(inputs.unmasked, excluded, inputs.rules)
    conclusive = ("certain",) if context.agents else ("certain", "precise")
    findings = as_findings([hit for hit in hits if hit.strength in conclusive], diff)
    if context.memory:
        review = review.but(memory=await context.memory.recall(review.change, [file.path for file in files]))
    return review.but(
        status="running",
        model=context.agents.model.name if context.agents else None,
        files=files,
        reach=reach,
        scores={specialist.name: None for specialist in inputs.specialists},
        findings=tuple(duplicates.merge(review.findings, findings)[0]),
        leads=tuple(hit for hit in hits if hit.strength not in conclusive),
        notices=rule_edits(diff),
        skip_labels=inputs.rules.skip_labels,
    )


async def triage_files(change: Change, inputs: ReviewInputs) -> tuple[FileState, ...]:
    attributes = decode(await inputs.source.read_trusted(".gitattributes") or b"") or ""
    return await asyncio.to_thread(
        triage, await inputs.source.diff(), inputs.rules, attributes, inputs.rules.skips(change)
    )


async def _survey(context: Context, excluded: Collection[str]) -> tuple[Reach, list[Hit]]:
    """Asks the code map what the change reaches, and which references it breaks."""
    diff = [file for file in await context.inputs.source.diff() if file.path not in excluded and language_of(file.path)]
    if not (diff and context.inputs.source.browsable):
        return Reach(), []
    try:
        reach = await context.inputs.surveyor.ask(lambda maps: survey(maps.after, diff))
        return reach, await context.inputs.surveyor.ask(lambda maps: reference_hits(maps.before, maps.after, diff))
    except Exception as error:
        # The map only adds evidence, so a review goes on without it. The error's text may quote the code.
        structlog.get_logger().warning("the code map failed", error=type(error).__name__)
        return Reach(incomplete=True), []


async def _inherit(prior: Review, review: Review, context: Context) -> Review:
    """Looks up an earlier review's findings in the new code. `review` holds only the static checks' findings yet."""
    diff, changed = await context.inputs.source.diff(), carry_over.pushed_paths(prior, review)
    pushed = [file for file in diff if file.path in changed]
    known = {file.path for file in prior.files}
    newcomers = [file for file in pushed if file.path not in known]
    live = [finding for finding in prior.findings if not finding.fixed_in]
    findings = [finding for finding in prior.findings if finding.fixed_in]
    static = [finding for finding in live if finding.static]
    findings += follow_checks(static, review.findings, review.change.head)
    for finding in (finding for finding in live if not finding.static):
        if carried := carry_over.carry(finding, await _find(context.inputs.source, finding, newcomers), review, pushed):
            findings.append(carried)
    review = carry_over.inherit(prior, review).but(findings=distinct(findings))
    # What the earlier review could not settle is not tried again on the same code.
    return review.but(last_doubts=doubts(review, context.inputs.rules.thresholds.passing))


async def _find(source: Source, finding: Finding, newcomers: Sequence[FileDiff]) -> tuple[str, Placement] | None:
    """Finds a finding's quote in its own file or, if that is gone, in a file that is new to the change."""
    found = await find_quote(source, finding.path, finding.quote, finding.line)
    if found or await source.read(finding.path) is not None:
        return found
    elsewhere = ((file.path, locate(finding.quote, finding.line, file, None)) for file in newcomers)
    return next(((path, placement) for path, placement in elsewhere if placement), None)
