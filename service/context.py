"""Builds the context of a graph run, for the daemon, a single review and a plan alike."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import TypedDict, Unpack

from agents.context import AgentContext
from agents.inputs import ReviewInputs
from graph.context import Context, Memory
from proofs.executor import Executor
from review.finding import Dismissal, Ruling
from review.findings.imported import Import
from review.record import Review
from service.settings import Settings


class OptionalParts(TypedDict, total=False):
    """The fields of `Context` that only some kinds of run have."""

    executor: Executor | None
    prior: Review | None
    dismissals: Mapping[str, Dismissal]
    withdrawals: Mapping[str, Ruling]
    imports: Sequence[Import]
    memory: Memory | None
    recognise: Callable[[Review], Awaitable[Review]]
    publish: Callable[[Review], Awaitable[None]]
    progress: Callable[[str, bool], None]


def build_context(
    settings: Settings, inputs: ReviewInputs, agents: AgentContext | None, **optional: Unpack[OptionalParts]
) -> Context:
    return Context(
        inputs, agents, checks_suffice=settings.static_only, max_revisions=settings.max_revisions, **optional
    )
