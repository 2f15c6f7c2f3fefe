"""The gate as a single run keeps it: no daemon comes after it to correct a status."""

from contextlib import suppress
from functools import partial

from integrations.forge import Forbidden, Host, NotFound
from reports.pull_request import verdicts
from reports.pull_request.verdicts import Outcome, Recorded
from review.change import Change
from service.publish import summary
from service.publish.publisher import ensure_current


async def recorded(host: Host, change: Change) -> Recorded | None:
    """What the last single run with this account has decided, perhaps about another head or target."""
    try:
        earlier = await summary.find(host.discussion(change.pull_number))
    except Forbidden:
        return None
    return verdicts.recorded(earlier.body, change.pull_number) if earlier else None


async def earlier_outcome(host: Host, change: Change) -> Outcome | None:
    """An earlier run's outcome, if it is about this head, target and merge base."""
    found = await recorded(host, change)
    return found.outcome if found and found.is_about(change) else None


async def show(host: Host, change: Change, outcome: Outcome) -> None:
    discussion = host.discussion(change.pull_number, still_current=partial(ensure_current, host, change))
    await discussion.set_status(change.head, outcome.state, verdicts.status(outcome), change.url)


async def hold(host: Host, change: Change, outcome: Outcome) -> None:
    """Shuts a gate that is open, before work that may fail. A refusal is left for the run's last status to report."""
    with suppress(Forbidden, NotFound):
        gate = await host.discussion(change.pull_number).status(change.head)
        if gate[0] == "success" if gate else "required status" in host.lacks:
            await show(host, change, outcome)
