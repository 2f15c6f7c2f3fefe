"""The node in which the verifier rules on what was reported."""

from collections import Counter

from agents import verifier
from graph.context import Context
from graph.step import Noted, step
from review.findings.duplicates import fold, fold_rewordings
from review.policy.revision import to_verify
from review.record import Review


@step
async def verify(review: Review, context: Context) -> Noted:
    if not context.agents or not (findings := to_verify(review)):
        return review, "nothing to verify"
    verified = await verifier.verify(context.agents, review, findings)
    review = review.with_findings(result.finding for result in verified)
    review = fold(review, {result.finding.id: result.same_as for result in verified if result.same_as})
    review = fold_rewordings(review, {result.finding.id for result in verified if result.differs})
    moved = [finding for finding in review.open_findings if not (finding.site or finding.static)]
    review = review.with_findings(await context.inputs.outlines.situate(moved))
    kinds = Counter(result.finding.ruling.kind if result.finding.ruling else "without a ruling" for result in verified)
    return review, ", ".join(f"{number} {kind}" for kind, number in kinds.items())
