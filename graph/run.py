"""Take a review as far as it can go: to its end, or to a question for a person."""

from functools import cache
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command, StateSnapshot

from graph.context import Context
from graph.state import State
from graph.wiring import wire
from review.record import Review

STEPS_PER_ROUND = 10


async def advance(review: Review, context: Context, saver: BaseCheckpointSaver[Any] | None = None) -> Review:
    """Start `review`, or go on from its checkpoint. Its `decisions` answer a pause."""
    graph = _compiled().copy({"checkpointer": saver or InMemorySaver()})
    rounds = context.max_revisions + len(review.decisions) + 2
    config: RunnableConfig = {"configurable": {"thread_id": review.id}, "recursion_limit": rounds * STEPS_PER_ROUND}
    snapshot = await graph.aget_state(config)
    if not snapshot.created_at:
        first = {"review": review.model_dump(mode="json"), "branches": None}
        await graph.ainvoke(first, config, context=context, durability="sync")
        snapshot = await graph.aget_state(config)
    while snapshot.tasks and (not snapshot.interrupts or _has_news(review, snapshot)):
        await graph.ainvoke(_answer(review, snapshot), config, context=context, durability="sync")
        snapshot = await graph.aget_state(config)
    return Review.model_validate(snapshot.values["review"])


@cache
def _compiled() -> CompiledStateGraph[State, Context, Any, Any]:
    return wire().compile()


def _has_news(review: Review, snapshot: StateSnapshot) -> bool:
    return len(review.decisions) > len(snapshot.values["review"]["decisions"])


def _answer(review: Review, snapshot: StateSnapshot) -> Command[Any] | None:
    """None goes on after a crash. A pause is answered by its id, so that no answer can reach a later pause."""
    if not snapshot.interrupts:
        return None
    return Command(resume={snapshot.interrupts[0].id: [each.model_dump(mode="json") for each in review.decisions]})
