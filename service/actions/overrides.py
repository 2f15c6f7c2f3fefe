"""Passing a commit whatever its review says. It needs no model and no worker: the next poll sets the gate."""

from checks.secrets import mask
from integrations.postgres.database import Queries
from reports.pull_request import replies
from review.authority import Override
from review.change import Change
from review.errors import BadInput
from review.record import now
from service.store import changes, events, overrides, polls

MAX_REASON_LENGTH = 600


async def at_head(database: Queries, repository_id: str, change: Change, sha: str) -> Change:
    """The change as the last poll saw it, for someone who cannot ask the forge. `sha` must name its head."""
    if not (tracked := (await changes.open_changes(database, repository_id)).get(change.key)):
        cure = "If it is still open, comment `/tercet override SHA reason` on it."
        raise BadInput(f"{change.label} is closed, a draft or paused. {cure}")
    if not tracked.change.has_head(sha):
        raise BadInput(f"{sha} is not the head of {change.label}. Look at {tracked.change.head[:7]}, and name that.")
    return tracked.change


async def grant(database: Queries, repository_id: str, change: Change, author: str, reason: str) -> None:
    """Passes the change's head, aimed at its target. The caller has seen to it that `author` is an approver."""
    if change.number is None:
        raise BadInput(f"{change.label} is not a pull request, so it has no gate to override.")
    if change.is_by(author):
        raise BadInput(replies.OWN_OVERRIDE)
    if not 0 < len(reason.strip()) <= MAX_REASON_LENGTH:
        raise BadInput(
            f"An override needs a reason of at most {MAX_REASON_LENGTH} characters. "
            "It is shown in the summary, and kept in the audit trail."
        )
    override = Override(author=author, reason=mask(reason.strip()), head=change.head, target=change.target, at=now())
    async with database.transaction() as session:
        if (earlier := await overrides.in_force(session, repository_id, change.key)) and earlier.covers(change):
            raise BadInput(f"Too late: {earlier.author} has already passed {change.head[:7]} by an override.")
        await overrides.add(session, repository_id, change.key, override, change.base)
        detail = {"head": change.head, "reason": override.reason}
        await events.record_on_change(session, repository_id, change.key, "override", author, **detail)
    await polls.wake(database, repository_id)


async def revoke(database: Queries, repository_id: str, change: Change, author: str) -> bool:
    """Gives the gate back to the review. False if this head has no override."""
    async with database.transaction() as session:
        override = await overrides.in_force(session, repository_id, change.key)
        if not (override and override.covers(change) and await overrides.end(session, repository_id, change.key)):
            return False
        await events.record_on_change(session, repository_id, change.key, "override_ended", author, head=change.head)
    await polls.wake(database, repository_id)
    return True
