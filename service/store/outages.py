"""When a service is down, or the money has run out, the work that needs it waits on every replica."""

import random
from datetime import datetime

from integrations.postgres.database import Queries
from review.errors import AccessDenied, Outage, Service
from review.value import Value

FIRST_WAIT, MAX_WAIT = 2.0, 300.0


class Hold(Value):
    service: str
    until: datetime
    cause: str
    denied: bool
    active: bool
    """False once the wait is over, though nothing has yet shown that the service is back."""


def backoff(failures: int) -> float:
    return min(FIRST_WAIT * 2.0 ** min(failures, 20), MAX_WAIT) * random.uniform(0.5, 1)


async def extend(database: Queries, outage: Outage) -> None:
    """Starts a hold, or doubles it. The failures of reviews that ran side by side count as one."""
    row = await database.row("SELECT failures FROM holds WHERE service = %(service)s", service=outage.service)
    await database.run(
        """INSERT INTO holds (service, until, failures, cause, demanded, denied)
           VALUES (%(service)s, now() + make_interval(secs => %(wait)s), 1, %(cause)s, %(demanded)s, %(denied)s)
           ON CONFLICT (service) DO UPDATE SET until = greatest(holds.until, excluded.until),
               failures = holds.failures + 1, cause = %(cause)s, demanded = %(demanded)s, denied = %(denied)s
           WHERE holds.until <= now() OR (%(demanded)s AND holds.until < excluded.until)""",
        service=outage.service,
        wait=max(outage.retry_after or 0, backoff(row["failures"] if row else 0)),
        cause=str(outage),
        demanded=outage.retry_after is not None,
        denied=isinstance(outage, AccessDenied),
    )


async def recovered(database: Queries, *services: Service) -> None:
    await database.run("DELETE FROM holds WHERE service = ANY(%(names)s) AND until <= now()", names=list(services))


async def try_again_now(database: Queries) -> None:
    """Ends the holds that no service asked for. A restart often brings the cure, such as a new key or a higher cap."""
    await database.run("UPDATE holds SET until = now() WHERE NOT demanded")


async def current(database: Queries) -> list[Hold]:
    rows = await database.rows("SELECT service, until, cause, denied, until > now() AS active FROM holds")
    return [Hold(**row) for row in rows]


async def held(database: Queries) -> set[str]:
    """The services that are being left alone at this moment."""
    return {hold.service for hold in await current(database) if hold.active}
