"""When a service is down, or the money has run out, the work that needs it waits on every replica."""

import random
from datetime import datetime

from integrations.postgres.database import Queries
from integrations.postgres.queue import PRIORITY
from review.errors import AccessDenied, Outage, OverBudget, Service
from review.value import Value

FIRST_WAIT, MAX_WAIT = 2.0, 300.0

# A hold's wait is only the time until the next try, and the trouble lasts until a try succeeds. With nothing left to
# try, none ever would. Quick jobs need neither a model nor money.
_LASTS = f"""coalesce(renews_at > now(), true) AND (until > now() OR CASE WHEN service IN ('model', 'budget')
    THEN EXISTS (SELECT FROM procrastinate_jobs WHERE status IN ('todo', 'doing') AND priority <> {PRIORITY["quick"]})
    ELSE EXISTS (SELECT FROM repositories WHERE starts_with(id, service || ':') AND poll_error IS NOT NULL AND id IN (
        SELECT unnest(repository_ids) FROM watchlists WHERE lapses_at > now())) END)"""


class Hold(Value):
    service: str
    until: datetime
    cause: str
    denied: bool
    renews_at: datetime | None
    """For a budget."""


def backoff(failures: int) -> float:
    return min(FIRST_WAIT * 2.0 ** min(failures, 20), MAX_WAIT) * random.uniform(0.5, 1)


async def extend(database: Queries, outage: Outage) -> None:
    """Starts a hold, or doubles it. The failures of reviews that ran side by side count as one."""
    row = await database.row("SELECT failures FROM holds WHERE service = %(service)s", service=outage.service)
    await database.run(
        """INSERT INTO holds (service, until, failures, cause, demanded, denied, renews_at)
           VALUES (%(service)s, now() + make_interval(secs => %(wait)s), 1, %(cause)s, %(demanded)s, %(denied)s,
               %(renews_at)s)
           ON CONFLICT (service) DO UPDATE SET until = greatest(holds.until, excluded.until),
               failures = holds.failures + 1, cause = %(cause)s, demanded = %(demanded)s, denied = %(denied)s,
               renews_at = excluded.renews_at
           WHERE holds.until <= now() OR (%(demanded)s AND holds.until < excluded.until)""",
        service=outage.service,
        wait=max(outage.retry_after or 0, backoff(row["failures"] if row else 0)),
        cause=str(outage),
        demanded=outage.retry_after is not None,
        denied=isinstance(outage, AccessDenied),
        renews_at=outage.renews_at if isinstance(outage, OverBudget) else None,
    )


async def recovered(database: Queries, *services: Service) -> None:
    await database.run("DELETE FROM holds WHERE service = ANY(%(names)s) AND until <= now()", names=list(services))


async def try_again_now(database: Queries) -> None:
    """Ends the holds that no service asked for. A restart often brings the cure, such as a new key or a higher cap."""
    await database.run("UPDATE holds SET until = now() WHERE NOT demanded")


async def forget_ended(database: Queries) -> None:
    """Deletes the holds that no success will end, so that the next review does not seem to wait for them."""
    await database.run(f"DELETE FROM holds WHERE NOT ({_LASTS})")


async def current(database: Queries) -> list[Hold]:
    """The troubles that have not ended, whether their service is being left alone or is being tried again."""
    rows = await database.rows(f"SELECT service, until, cause, denied, renews_at FROM holds WHERE {_LASTS} ORDER BY 1")
    return [Hold(**row) for row in rows]


async def held(database: Queries) -> set[str]:
    """The services that are being left alone at this moment."""
    rows = await database.rows("SELECT service FROM holds WHERE least(until, renews_at) > now()")
    return {row["service"] for row in rows}


async def stop_reviews(database: Queries) -> bool:
    """Whether the model or the money is lacking."""
    return any(hold.service in ("model", "budget") for hold in await current(database))
