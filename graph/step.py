"""Turns a function from review to review into a node that reports progress and leaves a trace."""

import time
from collections.abc import Awaitable, Callable
from typing import Any

from langgraph.runtime import Runtime

from graph.context import Context
from graph.state import State, Update
from review.record import Review, Step

StepResult = tuple[Review, str]
"""The review after a step, and a few words for the trace."""


def step(work: Callable[[Review, Context], Awaitable[StepResult]]) -> Callable[..., Any]:
    async def node(state: State, runtime: Runtime[Context]) -> Update:
        context, began = runtime.context, time.monotonic()
        context.progress(work.__name__, False)
        review, note = await work(state.review, context)
        context.progress(work.__name__, True)
        return update(review, context, traced(work.__name__, review, began, note))

    node.__name__ = work.__name__
    return node


def traced(node: str, review: Review, began: float, note: str) -> Step:
    return Step(node=node, round=review.revisions, seconds=round(time.monotonic() - began, 3), note=note)


def update(review: Review, context: Context, *steps: Step) -> Update:
    calls = tuple(context.agents.caller.calls) if context.agents else review.calls
    return {"review": review.but(calls=calls, trace=review.trace + steps).model_dump(mode="json")}
