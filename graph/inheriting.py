"""Looks up an earlier review's findings in the new code. `review.carrying` says what becomes of them."""

from collections.abc import Sequence

from agents.desk import find_quote
from graph.context import Context
from review import carrying
from review.diff import FileDiff
from review.finding import Finding
from review.merging import distinct
from review.placing import Placement, locate
from review.record import Review
from review.revising import doubts
from review.source import Source


async def inherit(prior: Review, review: Review, context: Context) -> Review:
    """`review` holds the static checks' findings and nothing else yet."""
    diff, changed = await context.code.source.diff(), carrying.pushed_paths(prior, review)
    pushed = [file for file in diff if file.path in changed]
    known = {file.path for file in prior.files}
    newcomers = [file for file in pushed if file.path not in known]
    live = [each for each in prior.findings if not each.fixed_in]
    findings = [each for each in prior.findings if each.fixed_in]
    findings += carrying.follow_checks([each for each in live if each.static], review.findings, review.change.head)
    for finding in (each for each in live if not each.static):
        if carried := carrying.carry(finding, await _find(context.code.source, finding, newcomers), review, pushed):
            findings.append(carried)
    review = carrying.inherit(prior, review).but(findings=distinct(findings))
    # What the earlier review could not settle is not tried again on the same code.
    return review.but(last_doubts=doubts(review, context.code.rules.thresholds.passing))


async def _find(source: Source, finding: Finding, newcomers: Sequence[FileDiff]) -> tuple[str, Placement] | None:
    """In its own file or, if that is gone, in a file that is new to the change."""
    found = await find_quote(source, finding.path, finding.quote, finding.line)
    if found or await source.read(finding.path) is not None:
        return found
    elsewhere = ((file.path, locate(finding.quote, finding.line, file, None)) for file in newcomers)
    return next(((path, placement) for path, placement in elsewhere if placement), None)
