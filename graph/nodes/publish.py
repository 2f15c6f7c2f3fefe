"""The nodes that report to people: brief them and wait, or publish the verdict and remember it."""

from langgraph.runtime import Runtime
from langgraph.types import interrupt

from graph.context import Context
from graph.state import State, Update
from graph.step import StepResult, step, update
from review.english import count
from review.record import Decision, Review


@step
async def brief(review: Review, context: Context) -> StepResult:
    """Posts the open questions for a person."""
    if context.publish:
        await context.publish(review)
    return review, count(len(review.questions), "question")


async def wait(state: State, runtime: Runtime[Context]) -> Update:
    """Pauses for a person's decision. An interrupted node runs again from its top, so this one does nothing else."""
    answer = interrupt(state.review.reason)
    return update(state.review.but(decisions=tuple(map(Decision.model_validate, answer["decisions"]))), runtime.context)


@step
async def publish(review: Review, context: Context) -> StepResult:
    """Posts the verdict and the findings."""
    if context.publish:
        await context.publish(review)
    return review, count(len(review.open_findings), "finding")


@step
async def remember(review: Review, context: Context) -> StepResult:
    """Adds the finished review to the repository's memory."""
    if context.memory and review.verdict:
        await context.memory.remember(review)
    return review, ""
