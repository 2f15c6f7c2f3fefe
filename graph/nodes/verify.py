"""The node in which the verifier rules on what was reported: findings, and requirements that are not met."""

from collections import Counter

from agents import requirements, verifier
from agents.context import AgentContext
from graph.context import Context
from graph.step import StepResult, step
from review.findings.carry_over import waived_to_recheck
from review.findings.duplicates import merge_rewordings, merge_twins
from review.findings.proofs import keep_failing_open
from review.findings.rulings import drop_unconfirmed_suggestions, merge_lowered, unruled_suggestions
from review.policy.requirements import requirements_are_due
from review.policy.revision import to_verify
from review.record import Review


@step
async def verify(review: Review, context: Context) -> StepResult:
    """Has the verifier rule on the findings that await it, and then checks the stated requirements."""
    if not context.agents:
        return review, "nothing to verify"
    review, note = await _verify_findings(review, context.agents)
    review = await _recheck_waived(review, context.agents)
    if requirements_are_due(review):
        review = review.but(purpose=await requirements.check(context.agents, review))
    if not all(requirement.verified for requirement in review.purpose.unmet):
        review = review.but(purpose=await requirements.verify(context.agents, review))
    return review, note


async def _verify_findings(review: Review, agents: AgentContext) -> StepResult:
    due = {finding.id: finding for finding in (*to_verify(review), *unruled_suggestions(review))}
    if not due:
        return review, "nothing to verify"
    verified = await verifier.verify(agents, review, list(due.values()))
    review = review.with_findings(result.finding for result in verified)
    if not review.revisions:
        review = keep_failing_open(due.values(), review)
    review = merge_twins(review, {result.finding.id: result.same_as for result in verified if result.same_as})
    different = {result.finding.id for result in verified if result.differs}
    review = merge_rewordings(review, different)
    lowered = {result.finding.id for result in verified if result.finding.lowered}
    review = drop_unconfirmed_suggestions(merge_lowered(review, lowered - different))
    moved = [finding for finding in review.open_findings if not (finding.site or finding.static)]
    kinds = Counter(result.finding.ruling.kind if result.finding.ruling else "without a ruling" for result in verified)
    note = ", ".join(f"{number} {kind}" for kind, number in kinds.items())
    return review.with_findings(await agents.inputs.outlines.situate(moved)), note


async def _recheck_waived(review: Review, agents: AgentContext) -> Review:
    """Closes the waived findings that a push has fixed.

    They get a call of their own, so that no waiver comes to cover more.
    """
    if not (due := waived_to_recheck(review)):
        return review
    verified = await verifier.verify(agents, review, due)
    return review.with_findings(result.finding for result in verified if result.finding.fixed_in)
