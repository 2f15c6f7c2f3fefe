"""The money of all replicas: what is reserved, what has been spent, and the caps on both."""

import asyncio
import math
from datetime import datetime, timedelta
from typing import NamedTuple

from agents.calls.budget import Budget
from integrations.postgres.database import Queries
from integrations.postgres.job import Job
from review.errors import OverBudget
from review.record import now
from review.usage import CHANGE_BUDGET, Call
from service.settings import Settings


class Spent(NamedTuple):
    today: float
    this_month: float
    reserved: float


async def budget(database: Queries, settings: Settings, review_id: str) -> Budget:
    """A review's budget. Asking for more work renews it."""
    counts = """sibling.id = own.id AND call->>'comment' IS NULL AND calls.at > ALL (
        SELECT at FROM decisions WHERE review_id = own.id AND decision->>'answer' IN ('revise', 'continue'))"""
    return await _within_change(database, settings, settings.review_budget_usd, None, counts, id=review_id)


async def reply_budget(database: Queries, settings: Settings, job: Job) -> Budget:
    """The budget of one answer to a comment, over all attempts at it."""
    limit, counts = settings.reply_budget_usd, "call->>'comment' = %(comment)s"
    name = f"the reply's budget of ${limit:g}"
    return await _within_change(database, settings, limit, name, counts, id=job.review_id, comment=job.comment)


async def _within_change(
    database: Queries, settings: Settings, limit: float, name: str | None, counts: str, **values: str | None
) -> Budget:
    """A budget for the calls that match `counts`, or what the change has left if that is less.

    One worker at a time has a change, so these two caps need no lock.
    """
    [row] = await database.rows(
        f"""SELECT coalesce(sum(cost_usd), 0) AS change, coalesce(sum(cost_usd) FILTER (WHERE counts), 0) AS own,
                   coalesce(sum(cost_usd) FILTER (WHERE counts AND (call->>'estimated')::bool), 0) AS lost
            FROM reviews own JOIN reviews sibling USING (repository_id, change_key)
            JOIN calls ON calls.review_id = sibling.id, LATERAL (SELECT {counts} AS counts) AS _
            WHERE own.id = %(id)s""",
        **values,
    )
    cap = settings.pull_request_budget_usd
    if (room := cap - (row["change"] - row["own"])) < limit:
        limit, name = max(room, 0), f"{CHANGE_BUDGET} of ${cap:g}"
    return Budget(limit, row["own"], name=name, lost=row["lost"])


async def reserve(
    database: Queries, settings: Settings, job: Job, if_lost: Call, minimum: float, maximum: float
) -> float:
    """Reserves money for a call, and waits while other calls hold it. Raises `Outage` when it is spent."""
    daily, monthly = settings.daily_budget_usd or math.inf, settings.monthly_budget_usd
    while True:
        await job.ensure_owned()
        [row] = await database.rows(
            """SELECT * FROM reserve(
                   ROW(%(call)s, %(review)s, %(maximum)s, %(lost)s::json, %(job)s, %(attempt)s)::reservations,
                   %(minimum)s, %(daily)s, %(monthly)s)""",
            call=if_lost.id,
            review=job.review_id,
            maximum=maximum,
            lost=if_lost.model_dump_json(),
            job=job.id,
            attempt=job.attempt,
            minimum=minimum,
            daily=daily,
            monthly=monthly,
        )
        if row["granted"] is not None:
            return float(row["granted"])
        for left, period, cap in ((row["left_this_month"], "monthly", monthly), (row["left_today"], "daily", daily)):
            if left < minimum:
                cure = f"Work goes on when it renews, or when TERCET_{period.upper()}_BUDGET_USD is raised."
                cause = f"The {period} budget of ${cap:g} has too little left for a call."
                raise OverBudget(f"{cause} {cure}", _renewal(period))
        await asyncio.sleep(0.25)


def _renewal(period: str) -> datetime:
    today = now().replace(hour=0, minute=0, second=0, microsecond=0)
    return today + timedelta(1) if period == "daily" else (today.replace(day=28) + timedelta(4)).replace(day=1)


async def settle_lost(database: Queries) -> int:
    """Charge the calls of dead workers at an estimate, since their true cost never arrives, and free the rest."""
    return await database.run(
        """WITH lost AS (
               DELETE FROM reservations WHERE NOT EXISTS (
                   SELECT FROM procrastinate_jobs WHERE id = job_id AND attempts = job_attempt AND status = 'doing')
               RETURNING *)
           INSERT INTO calls (id, review_id, call, cost_usd)
           SELECT call_id, review_id, if_lost, least(usd, (if_lost->'usage'->>'cost_usd')::float8) FROM lost
           ON CONFLICT DO NOTHING"""
    )


async def spent(database: Queries) -> Spent:
    [row] = await database.rows(
        """SELECT coalesce(sum(usd) FILTER (WHERE day = (now() AT TIME ZONE 'UTC')::date), 0) AS today,
                  coalesce(sum(usd), 0) AS this_month, (SELECT coalesce(sum(usd), 0) FROM reservations) AS reserved
           FROM spend WHERE day >= date_trunc('month', now() AT TIME ZONE 'UTC')"""
    )
    return Spent(**row)
