"""The nodes that decide on what was found, and revise what is in doubt."""

from langgraph.runtime import Runtime

from agents.calls.estimate import batches_cost
from graph.context import Context
from graph.nodes.assess import batches_for
from graph.state import State, Update
from graph.step import StepResult, step, update
from review.english import count
from review.policy import decide as policy
from review.policy.coverage import file_states, unassessed
from review.policy.fallback import with_earlier_readings, with_earlier_rulings
from review.policy.revision import reopen_all, reopen_doubts, reopen_unread
from review.policy.scores import scores
from review.record import Review


@step
async def decide(review: Review, context: Context) -> StepResult:
    """Brings the review's scores and file states up to date, and applies the policy."""
    thresholds, review = context.inputs.rules.thresholds, with_earlier_rulings(review)
    if context.recognise and not (review.verdict or review.decisions):
        review = await context.recognise(review)
    review = context.with_feedback(review).but(
        rules_fault=context.inputs.rules.fault, authority=context.inputs.rules.authority
    )
    review = review.but(files=file_states(review, context.panel(review)), scores=scores(review, thresholds.passing))
    review = review.but(unread_cost_usd=await _unread_cost(review, context))
    revises_doubts = context.max_revisions > 0
    outcome = policy.decide(review, thresholds, may_revise=_may_revise(review, context), revises_doubts=revises_doubts)
    review = outcome.applied_to(review)
    return review, "revise" if outcome.revise else outcome.verdict or review.status


@step
async def revise(review: Review, context: Context) -> StepResult:
    """Starts another round: the one that a person asked for, or else one about what is in doubt."""
    review = review.but(status="running", verdict=None, questions=())
    if decision := review.granted:
        reopened = reopen_unread(review) if decision.answer == "continue" else reopen_all(review, decision)
        return reopened, f"asked for by {decision.author}"
    review = reopen_doubts(review, context.inputs.rules.thresholds.passing)
    return review, count(len(review.last_doubts), "doubt")


async def restore(state: State, runtime: Runtime[Context]) -> Update:
    """Falls back on the earlier round wherever this one could not read."""
    return update(with_earlier_readings(state.review), runtime.context) if state.review.standing else {}


async def _unread_cost(review: Review, context: Context) -> float | None:
    """About what it would cost to read what the budget left unread. None if it left nothing."""
    if not review.lacked_money:
        return None
    if not context.agents:
        return review.unread_cost_usd
    rest = reopen_unread(review)
    wanted = [unassessed(rest, specialist) for specialist in context.panel(rest)]
    return batches_cost(context.agents.model, await batches_for(rest, context, context.agents.batch_size), wanted)


def _may_revise(review: Review, context: Context) -> bool:
    granted = sum(not decision.is_final for decision in review.decisions)
    rounds_remain = review.revisions < context.max_revisions + granted
    return rounds_remain and context.agents is not None and context.agents.caller.budget.allows_another_round
