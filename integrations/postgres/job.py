"""A job that this worker has taken, and may have lost since."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from integrations.postgres.database import Queries
from review.errors import Superseded

OWNED = "id = %(id)s AND attempts = %(attempts)s AND status = 'doing'"
"""Matches a job that this worker still owns.

Recovering a job counts an attempt, so a worker that has lost it no longer matches.
"""


@dataclass
class Job:
    database: Queries
    id: int
    attempt: int
    review_id: str
    stall_seconds: float
    comment: str | None = None
    """The key of the comment to answer, if the job is a reply."""
    safe_until: float = -math.inf
    """On the monotonic clock. Until then, no other worker can have been given this job."""
    is_aside: bool = False

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Lets another job have this one's place, while it waits for something slow."""
        self.is_aside = True
        try:
            yield
        finally:
            self.is_aside = False

    async def still_owned(self) -> bool:
        """Whether this worker still owns the job. Also renews its heartbeat, so that a yes holds for a while."""
        asked = time.monotonic()
        owned = await self.database.run(
            f"""UPDATE procrastinate_workers SET last_heartbeat = now()
                WHERE id = (SELECT worker_id FROM procrastinate_jobs WHERE {OWNED} AND NOT abort_requested)""",
            id=self.id,
            attempts=self.attempt,
        )
        self.safe_until = asked + self.stall_seconds / 2 if owned else -math.inf
        return bool(owned)

    async def ensure_owned(self) -> None:
        """Raises `Superseded` if the job is lost.

        Nothing stops a worker that was thought dead, so it checks before each write.
        """
        if time.monotonic() >= self.safe_until and not await self.still_owned():
            raise Superseded(f"Review {self.review_id} is no longer this worker's.")

    async def holds_up_others(self) -> bool:
        """Whether a more urgent job of the same change is due, and waits only for this one."""
        return bool(
            await self.database.rows(
                """SELECT FROM procrastinate_jobs own JOIN procrastinate_jobs other USING (lock)
                   WHERE own.id = %(id)s AND other.status = 'todo' AND other.priority > own.priority
                       AND other.scheduled_at <= now()""",
                id=self.id,
            )
        )
