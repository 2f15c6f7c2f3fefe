"""The collaborators of one run. None of this is checkpointed, so it is passed again on every resume."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from agents.context import AgentContext
from agents.inputs import ReviewInputs
from proofs.executor import Executor
from review.change import Change
from review.finding import Dismissal, Ruling
from review.findings.imported import Import
from review.record import Recollection, Review
from review.rules import Specialist


class Memory(Protocol):
    async def recall(self, change: Change, paths: Sequence[str]) -> Recollection: ...

    async def remember(self, review: Review) -> None: ...


@dataclass(frozen=True)
class Context:
    inputs: ReviewInputs
    agents: AgentContext | None
    """None when there is no model to ask."""
    checks_suffice: bool = False
    """With `--model none`, files that only the static checks have seen count as reviewed."""
    max_revisions: int = 3
    executor: Executor | None = None
    """None unless the operator lets this repository's code be run."""
    prior: Review | None = None
    """The latest earlier review of this change."""
    dismissals: Mapping[str, Dismissal] = field(default_factory=dict)
    withdrawals: Mapping[str, Ruling] = field(default_factory=dict)
    """The rulings that have upheld an objection to a finding of this review."""
    imports: Sequence[Import] = ()
    memory: Memory | None = None
    recognise: Callable[[Review], Awaitable[Review]] | None = None
    """Gives new findings the ids of threads that the forge has and the database has not."""
    publish: Callable[[Review], Awaitable[None]] | None = None
    progress: Callable[[str, bool], None] = lambda activity, done: None

    def with_feedback(self, review: Review) -> Review:
        """Returns the review with people's dismissals, and the rulings on their objections, applied."""
        return review.with_dismissals(self.dismissals).with_withdrawals(self.withdrawals)

    def panel(self, review: Review) -> list[Specialist]:
        """The review's specialists, as fixed when it was prepared, whatever has become of the rules while it waited."""
        return [specialist for specialist in self.inputs.specialists if specialist.name in review.scores]
