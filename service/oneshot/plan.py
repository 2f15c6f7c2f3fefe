"""Prepares a review as the graph does, and stops before the first model call."""

from agents.context import batch_size
from agents.inputs import ReviewInputs
from agents.prompts import prompt
from graph.nodes.assess import batches_for
from graph.nodes.prepare import prepare_review
from review.change import Change
from review.plan import Plan, PlannedBatch
from review.policy.coverage import unassessed
from review.record import Review
from review.usage import Usage
from service.context import build_context
from service.models import reviewing_model
from service.settings import Settings

CHARACTERS_PER_TOKEN = 3.5
FRAMING_TOKENS = 500
TASK_TOKENS = 150
OUTPUT_TOKENS = 1_000
"""A guess at one specialist's thinking and answer. Lookups and verification come on top."""


async def plan(settings: Settings, change: Change, inputs: ReviewInputs) -> Plan:
    context = build_context(settings, inputs, agents=None)
    review = await prepare_review(Review(change=change), context)
    if settings.static_only:
        return Plan(review=review, batches=(), budget_usd=settings.review_budget_usd)
    model, planned = reviewing_model(settings), []
    wanted = {specialist.name: unassessed(review, specialist) for specialist in inputs.specialists}
    for batch in await batches_for(review, context, batch_size(model)):
        readers = [name for name, paths in wanted.items() if paths.intersection(batch.paths)]
        text = prompt("specialist") + inputs.rules.guidance(batch.paths) + batch.text
        shared, times = int(len(text) / CHARACTERS_PER_TOKEN) + FRAMING_TOKENS, len(readers)
        usage = Usage(
            input_tokens=(shared + TASK_TOKENS) * times,
            cache_write_tokens=shared,
            cache_read_tokens=shared * (times - 1),
            output_tokens=OUTPUT_TOKENS * times,
        )
        planned.append(
            PlannedBatch(paths=batch.paths, specialists=readers, tokens=shared, cost_usd=model.price.cost(usage))
        )
    return Plan(review=review.but(model=model.name), batches=planned, budget_usd=settings.review_budget_usd)
