"""The whole review on one screen."""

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
from graph.state import BranchInput, State
from review.findings.proofs import to_prove, to_reconsider
from review.policy.coverage import unassessed

VERSION = 3
"""Raise it when a node or the state changes. An older review then goes on from its record, not its checkpoint."""


def wire() -> StateGraph[State, Context, Any, Any]:
    graph = StateGraph(State, context_schema=Context)

    # Read: static checks, then the specialists in parallel. Their findings are verified, and perhaps tested.
    graph.add_conditional_edges(START, begin)
    graph.add_node(prepare).add_conditional_edges("prepare", to_specialists, ["assess", "verify"])
    graph.add_node(assess).add_edge("assess", "merge")
    graph.add_node(merge).add_edge("merge", "restore")
    graph.add_node(restore).add_edge("restore", "verify")
    graph.add_node(verify).add_conditional_edges("verify", after_verify)
    graph.add_node(prove).add_conditional_edges("prove", after_prove)
    graph.add_node(reconsider).add_edge("reconsider", "decide")

    # Decide: `review/policy/decide.py` gives a verdict, or asks for another round.
    graph.add_node(decide).add_conditional_edges("decide", after_decide)
    graph.add_node(revise).add_conditional_edges("revise", to_specialists, ["assess", "verify"])
    graph.add_node(fix).add_conditional_edges("fix", after_fix)

    # Report: ask a person and wait, or publish the verdict.
    graph.add_node(brief).add_edge("brief", "wait")
    graph.add_node(wait).add_conditional_edges("wait", after_answer)
    graph.add_node(publish).add_edge("publish", "remember")
    graph.add_node(remember).add_edge("remember", END)
    return graph


def begin(state: State) -> Literal["prepare", "revise", "decide"]:
    """Chooses the first node. A review that has been read already only needs deciding again."""
    return after_answer(state) if state.review.was_read else "prepare"


def to_specialists(state: State, runtime: Runtime[Context]) -> list[Send] | Literal["verify"]:
    """Starts a branch for each specialist that has files left to read."""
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
    """Sends an uncertain finding's failing test to the verifier, by way of the fix that may make it pass."""
    return "fix" if to_reconsider(state.review) else "decide"


def after_decide(state: State) -> Literal["revise", "fix"]:
    return "revise" if state.review.status == "running" else "fix"


def after_fix(state: State) -> Literal["reconsider", "brief", "publish"]:
    if state.review.status == "running":
        return "reconsider"
    return "brief" if state.review.status == "awaiting_human" else "publish"


def after_answer(state: State) -> Literal["revise", "decide"]:
    return "revise" if state.review.granted else "decide"
