"""Prepares a review as the graph does, and stops before the first model call."""

from agents.calls.estimate import reading_cost, shared_tokens
from agents.context import batch_size
from agents.inputs import ReviewInputs
from graph.nodes.assess import batches_for
from graph.nodes.prepare import prepare_review
from review.change import Change
from review.plan import Plan, PlannedBatch
from review.policy.coverage import unassessed
from review.record import Review
from service.context import build_context
from service.models import reviewing_model
from service.settings import Settings


async def plan(settings: Settings, change: Change, inputs: ReviewInputs) -> Plan:
    context = build_context(settings, inputs, agents=None)
    review = await prepare_review(Review(change=change), context)
    if settings.static_only:
        return Plan(review=review, batches=(), budget_usd=settings.review_budget_usd)
    model, planned = reviewing_model(settings), []
    wanted = {specialist.name: unassessed(review, specialist) for specialist in inputs.specialists}
    for batch in await batches_for(review, context, batch_size(model)):
        readers = [name for name, paths in wanted.items() if paths.intersection(batch.paths)]
        size = len(inputs.rules.guidance(batch.paths)) + len(batch.text)
        cost = reading_cost(model, size, len(readers), cached=True)
        planned.append(PlannedBatch(paths=batch.paths, specialists=readers, tokens=shared_tokens(size), cost_usd=cost))
    return Plan(review=review.but(model=model.name), batches=planned, budget_usd=settings.review_budget_usd)
