"""The whole review on one screen."""

from contextlib import nullcontext
from typing import Any, Literal

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Send

from graph.context import Context
from graph.nodes.assess import assess, merge
from graph.nodes.decide import decide, restore, revise
from graph.nodes.fix import fix
from graph.nodes.prepare import prepare
from graph.nodes.prove import prove, reconsider
from graph.nodes.publish import brief, publish, remember, wait
from graph.nodes.verify import verify
from graph.state import BranchInput, State, Update
from review.findings.proofs import to_prove, to_reconsider
from review.policy.coverage import unassessed

VERSION = 3
"""Raise it when a node or the state changes. An older review then goes on from its record, not its checkpoint."""


def wire() -> StateGraph[State, Context, Any, Any]:
    graph = StateGraph(State, context_schema=Context)
    for node in (
        prepare,
        merge,
        restore,
        verify,
        prove,
        reconsider,
        decide,
        revise,
        fix,
        brief,
        wait,
        publish,
        remember,
    ):
        graph.add_node(node.__name__, node)
    graph.add_node("assess", assess_together)

    graph.add_conditional_edges(START, begin)
    graph.add_conditional_edges("prepare", to_specialists, ["assess", "verify"])
    graph.add_edge("assess", "merge")
    graph.add_edge("merge", "restore")
    graph.add_edge("restore", "verify")
    graph.add_conditional_edges("verify", after_verify)
    graph.add_conditional_edges("prove", after_prove)
    graph.add_edge("reconsider", "decide")
    graph.add_conditional_edges("decide", after_decide)
    graph.add_conditional_edges("revise", to_specialists, ["assess", "verify"])
    graph.add_conditional_edges("fix", after_fix)
    graph.add_edge("brief", "wait")
    graph.add_conditional_edges("wait", after_answer)
    graph.add_edge("publish", "remember")
    graph.add_edge("remember", END)
    return graph


async def assess_together(state: BranchInput, runtime: Runtime[Context]) -> Update:
    """The first specialist to be ready must not spend on lookups what the others need for their answers."""
    agents = runtime.context.agents
    with agents.caller.allocator.expecting() if agents else nullcontext():
        return await assess(state, runtime)


def begin(state: State) -> Literal["prepare", "revise", "decide"]:
    """Chooses the first node. A review that has been read already only needs deciding again."""
    return after_answer(state) if state.review.was_read else "prepare"


def to_specialists(state: State, runtime: Runtime[Context]) -> list[Send] | Literal["verify"]:
    panel = runtime.context.panel(state.review)
    busy = [specialist.name for specialist in panel if unassessed(state.review, specialist)]
    if not busy:
        return "verify"
    review = state.review.model_dump(mode="json")
    return [Send("assess", BranchInput(review=review, specialist=name)) for name in busy]


def after_verify(state: State, runtime: Runtime[Context]) -> Literal["prove", "fix", "decide"]:
    proves = runtime.context.executor and runtime.context.agents
    return "prove" if proves and to_prove(state.review) else after_prove(state)


def after_prove(state: State) -> Literal["fix", "decide"]:
    """An uncertain finding's failing test goes to the verifier, by way of the fix that may make it pass."""
    return "fix" if to_reconsider(state.review) else "decide"


def after_decide(state: State) -> Literal["revise", "fix"]:
    return "revise" if state.review.status == "running" else "fix"


def after_fix(state: State) -> Literal["reconsider", "brief", "publish"]:
    if state.review.status == "running":
        return "reconsider"
    return "brief" if state.review.status == "awaiting_human" else "publish"


def after_answer(state: State) -> Literal["revise", "decide"]:
    return "revise" if state.review.granted else "decide"
