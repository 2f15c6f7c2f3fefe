"""Take a review as far as it can go: to its end, or to a question for a person."""

from functools import cache
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command, Durability, StateSnapshot
from langsmith import get_tracing_context, tracing_context

from graph.context import Context
from graph.state import State
from graph.wiring import wire
from review.record import Review

STEPS_PER_ROUND = 13
STOP = object()


async def advance(review: Review, context: Context, saver: BaseCheckpointSaver[Any] | None = None) -> Review:
    """Start `review`, or go on from its checkpoint. Whatever people have said since has it decided again."""
    graph = _compiled().copy({"checkpointer": saver or InMemorySaver()})
    rounds = context.max_revisions + len(review.decisions) + 2
    config: RunnableConfig = {"configurable": {"thread_id": review.id}, "recursion_limit": rounds * STEPS_PER_ROUND}
    config |= {"run_name": "review", "metadata": {"review_id": review.id}}
    # Left undecided, LangSmith would obey variables that were set for some other program.
    traced = get_tracing_context()
    # A single run never resumes, so it need not keep every step in memory.
    durability: Durability = "sync" if saver else "exit"
    snapshot = await graph.aget_state(config)
    while (start := _next_input(review, context, snapshot)) is not STOP:
        with tracing_context(enabled=bool(traced["enabled"]), client=traced["client"]):
            await graph.ainvoke(start, config, context=context, durability=durability)
        snapshot = await graph.aget_state(config)
    return Review.model_validate(snapshot.values["review"])


@cache
def _compiled() -> CompiledStateGraph[State, Context, Any, Any]:
    return wire().compile()


def _next_input(review: Review, context: Context, snapshot: StateSnapshot) -> Any:
    """What to invoke the graph with, given its checkpoint: a state, None to continue, a resume command, or `STOP`."""
    if not snapshot.created_at:
        return {"review": review.model_dump(mode="json"), "branches": None}
    if snapshot.tasks and not snapshot.interrupts:
        return None  # Goes on after a crash. Giving the input again would run it again.
    reached = Review.model_validate(snapshot.values["review"])
    if context.with_feedback(reached).findings == reached.findings and len(review.decisions) <= len(reached.decisions):
        return STOP
    if not snapshot.interrupts:
        return {"review": reached.but(decisions=review.decisions).model_dump(mode="json"), "branches": None}
    # By the pause's id, so that no answer can reach a later pause.
    decisions = [decision.model_dump(mode="json") for decision in review.decisions]
    return Command(resume={snapshot.interrupts[0].id: {"decisions": decisions}})
