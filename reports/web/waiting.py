"""What a review waits for. A verdict is not shown as one until it has reached the forge."""

from typing import Literal, NamedTuple

from reports import wording
from review.record import Review
from review.value import Value

_SERVICES = {"model": "the model", "budget": "its budget"}


class Obstacle(Value):
    service: str
    """A forge goes by its title when it is shown."""
    cause: str


class Progress(Value):
    """What is left to do about a review, and what is in the way."""

    job: Literal["todo", "doing"] | None = None
    obstacle: Obstacle | None = None
    gate_due: bool = False
    """The commit's status, or Tercet's approval, is older than the review."""
    override_due: bool = False
    """An override was given or ended, and the forge does not show that yet."""
    poll_obstacle: Obstacle | None = None
    shadowed: bool = False
    """It ended in shadow mode."""


class Wait(NamedTuple):
    state: str
    """A sentence on how far the review has got."""
    needs: str
    """Sentences on what it waits for."""
    headline: str = ""
    """Stands in place of the verdict, if that does not hold yet."""

    def applied_to(self, review: Review) -> Review:
        return review.but(status="queued", verdict=None, reason=self.state) if self.headline else review


def wait_of(review: Review, answered: Review, progress: Progress) -> Wait | None:
    """None if the review is at rest, and the forge shows it as it is."""
    idle = "A worker is on it." if progress.job == "doing" else "It waits for a free worker."
    needs = _needs(progress.obstacle) or idle
    if review.status in ("queued", "running"):
        return _under_way(review, answered, needs)
    if progress.job and review.status in ("done", "awaiting_human"):
        return Wait("Tercet decides again. Until it has, what it posted before stands.", needs, "Deciding again")
    if progress.gate_due and review.current_verdict in ("APPROVE", "REQUEST_CHANGES"):
        headline = "Not yet posted" if review.current_verdict == "APPROVE" else ""
        return Wait("The verdict is in the summary, but the gate does not show it yet.", for_poll(progress), headline)
    return None


def for_poll(progress: Progress) -> str:
    return _needs(progress.poll_obstacle) or "It waits for the next poll."


def _under_way(review: Review, answered: Review, needs: str) -> Wait:
    if len(answered.decisions) > len(review.decisions):
        then = "it has not been posted yet" if answered.decisions[-1].is_final else "the reading has not been done yet"
        return Wait(f"The answer is recorded, but {then}.", needs, "Answer recorded")
    if review.verdict == "NEEDS_HUMAN":
        return Wait("The question has not been posted yet. It can be answered here all the same.", needs)
    if review.verdict:
        return Wait("Tercet has reached a verdict, but has not posted it yet.", needs, "Not yet posted")
    # Its own reason may be no more than the obstacle.
    own = "" if review.reason_is_outage else review.reason
    return Wait(own or "There is no verdict yet.", needs, wording.headline(review))


def _needs(obstacle: Obstacle | None) -> str:
    if obstacle is None:
        return ""
    # That advice is for the command line. Here it would have people answer twice.
    cause = obstacle.cause.partition(" Try again later")[0]
    return f"It waits for {_SERVICES.get(obstacle.service, obstacle.service)}. {cause} Tercet tries again by itself."
