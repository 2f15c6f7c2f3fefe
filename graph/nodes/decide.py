"""The nodes that decide on what was found, and revise what is in doubt."""

from graph.context import Context
from graph.step import Noted, step
from review.english import count
from review.policy import decide as policy
from review.policy.coverage import file_states
from review.policy.revision import reopen_all, reopen_doubts
from review.policy.scores import scores
from review.record import Review


@step
async def decide(review: Review, context: Context) -> Noted:
    thresholds = context.inputs.rules.thresholds
    if context.recognise and not (review.verdict or review.decisions):
        review = await context.recognise(review)
    review = review.with_dismissals(context.dismissals).but(rules_fault=context.inputs.rules.fault)
    review = review.but(files=file_states(review, context.panel(review)), scores=scores(review, thresholds.passing))
    outcome = policy.decide(review, thresholds, may_revise=_may_revise(review, context))
    review = outcome.applied_to(review)
    return review, "revise" if outcome.revise else outcome.verdict or review.status


@step
async def revise(review: Review, context: Context) -> Noted:
    review = review.but(status="running", verdict=None, questions=())
    if decision := review.granted:
        return reopen_all(review, decision), f"asked for by {decision.author}"
    review = reopen_doubts(review, context.inputs.rules.thresholds.passing)
    return review, count(len(review.last_doubts), "doubt")


def _may_revise(review: Review, context: Context) -> bool:
    granted = sum(decision.answer == "revise" for decision in review.decisions)
    rounds_remain = review.revisions < context.max_revisions + granted
    return rounds_remain and context.agents is not None and context.agents.caller.budget.allows_another_round
