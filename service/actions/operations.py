"""What an operator does to the daemon's work. It is all done in the database, so no daemon need be running."""

import re
from typing import NamedTuple

from integrations.postgres import queue
from integrations.postgres.database import Queries
from review.change import Repository
from review.errors import BadInput
from review.record import Review
from service.store import changes, events, pauses, polls, repositories, reviews


class Target(NamedTuple):
    repository: Repository
    key: str = pauses.WHOLE_REPOSITORY

    @property
    def label(self) -> str:
        return f"{self.repository.name}#{self.key}" if self.key else self.repository.name


async def cancel(database: Queries, review_id: str, actor: str) -> Review:
    """Fails the review, so that no poll starts it again. A worker publishes that, which turns a gate red."""
    async with database.transaction() as session:
        review, repository_id, _ = await reviews.load(session, review_id, lock=True)
        if review.status not in ("queued", "running", "awaiting_human"):
            raise BadInput(f"Review {review.id} has already ended ({review.status}), so there is nothing to cancel.")
        review = review.but(status="failed", verdict=None, questions=(), reason=f"Cancelled by {actor}.")
        await reviews.mark_cancelled(session, review.id, actor)
        await reviews.save(session, review)
        await queue.cancel(session, repository_id, review.change.key)
        await queue.enqueue(session, repository_id, review.change.key, review.id, quick=True)
    return review


async def retry(database: Queries, review_id: str, actor: str) -> Review:
    """Queues a new review in place of a failed one, which stays on record."""
    async with database.transaction() as session:
        old, repository_id, _ = await reviews.load(session, review_id)
        key, label = old.change.key, old.change.label
        if old.status != "failed":
            raise BadInput(f"Review {old.id} is {old.status}. Only a failed or cancelled review can be retried.")
        if await pauses.is_paused(session, repository_id, key):
            raise BadInput(f"Reviews of {label} are paused. Run `tercet unpause` on it, or its repository, first.")
        tracked = (await changes.open_changes(session, repository_id)).get(key)
        new = tracked and await changes.start_review(session, repository_id, tracked.change, replacing=old.id)
        if not new:
            raise BadInput(f"{label} is closed, or has a newer review than {old.id}. `tercet list` shows it.")
        await events.record(session, old.id, "retry", actor, review=new.id)
    return new


async def targets(database: Queries, name: str | None) -> list[Target]:
    """The change or the repository that `name` stands for. With no name, every repository."""
    if name is None:
        if watched := await repositories.known(database):
            return [Target(repository) for repository in watched]
        raise BadInput("Tercet has not watched any repository. Check TERCET_HOME and TERCET_DATABASE_URL.")
    if pull := re.fullmatch(r"((?:\w+:)?[\w.-]+(?:/[\w.-]+)+)#0*([0-9]+)", name):
        return [Target(await repositories.find(database, pull[1]), pull[2])]
    return [Target(await repositories.find(database, name))]


async def unpause(database: Queries, target: Target, actor: str) -> bool:
    """Lifts a pause, and has its repository polled at once. False if it was not paused."""
    lifted = await pauses.unpause(database, target.repository.id, target.key, actor)
    await polls.wake(database, target.repository.id)
    return lifted


async def paused(database: Queries) -> list[Target]:
    return [Target(repository, key) for repository, key in await pauses.all_paused(database)]
