"""What a commit's gate should show. A status belongs to the commit, so the worst of the changes at it wins."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from review.authority import Override
from review.change import Change
from review.record import Review

State = Literal["pending", "success", "failure", "error"]
WORST_FIRST: tuple[State, ...] = ("failure", "error", "pending", "success")


class Candidate(NamedTuple):
    """An open change, as the forge has it now."""

    change: Change
    review: Review | None = None
    """Its latest review, if that is about this head, target and merge base."""
    paused: bool = False
    override: Override | None = None
    """One that holds for this head, target and merge base."""
    stalled: bool = False
    """Its review waits for the model or a budget."""

    @property
    def state(self) -> State:
        if self.override:
            return "success"
        return state_of(self.review) if self.review else "pending"

    @property
    def may_stay_green(self) -> bool:
        """Whether it has passed, or had passed before an edit of its description that is being checked."""
        if self.review and self.review.is_undecided and self.review.recheck and not self.override:
            return self.review.recheck.verdict == "APPROVE" and not self.review.decisions
        return self.state == "success"


class Gate(NamedTuple):
    state: State
    worst: Candidate
    """The change that the state is owed to."""
    shared: bool
    approved: frozenset[str]
    """The keys of the changes on which Tercet's approval should stand."""
    spared: frozenset[str]
    """Those on which one that stands need not be taken back, so long as the status holds the merge."""
    labelled: dict[str, bool]
    """Whether each change should be labelled as needing a person. One that is under review keeps what it has."""


def gate(candidates: Sequence[Candidate]) -> Gate:
    """The gate of the commit that these changes share.

    It is green only when each is approved, skipped or overridden.
    """
    # A draft cannot merge, so it holds back no change that can.
    counted = [candidate for candidate in candidates if not candidate.change.draft] or candidates
    worst = min(
        counted,
        key=lambda candidate: (WORST_FIRST.index(candidate.state), not candidate.override, candidate.change.number),
    )
    reviews = {candidate.change.key: candidate.review for candidate in candidates}
    passed = {key for key, review in reviews.items() if review and review.current_verdict == "APPROVE"}
    rechecked = {
        candidate.change.key for candidate in candidates if candidate.state == "pending" and candidate.may_stay_green
    }
    return Gate(
        state=worst.state,
        worst=worst,
        shared=len(counted) > 1,
        approved=frozenset(passed if worst.state == "success" else ()),
        spared=frozenset(passed | rechecked if all(candidate.may_stay_green for candidate in counted) else ()),
        labelled={
            change.key: review is not None and review.current_verdict == "NEEDS_HUMAN" and not override
            for change, review, _, override, _ in candidates
            if override or not (review and review.is_undecided)
        },
    )


def state_of(review: Review) -> State:
    match review.status, review.current_verdict:
        case "skipped", _:
            return "success"
        case "failed", _:
            return "error"
        case _, "APPROVE":
            return "success" if review.model else "error"
        case _, "REQUEST_CHANGES":
            return "failure"
    return "pending"
