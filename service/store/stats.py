"""Reads the rollups that triggers keep. Nothing here costs more when more reviews are stored."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import Any, NamedTuple, get_args

from integrations.postgres.database import Queries
from reports.commands.stats import Durations, Figures, Outcomes, Stats
from review.record import Verdict, now
from service.store.reviews import OVERRIDDEN

ENDINGS = ("skipped", "superseded", "cancelled", "failed")
TOKENS = ("input", "cache_read", "cache_write", "output")


class Workload(NamedTuple):
    reviews: int
    oldest_seconds: float


async def recent(database: Queries, days: int, repository_id: str | None = None) -> Stats:
    """The figures of the last days, which end with today in UTC."""
    since = now().date() - timedelta(days - 1)
    rows = await database.rows(
        """SELECT day, name, measure, label, sum(count)::bigint AS count, sum(amount) AS amount
           FROM (TABLE rollups UNION ALL TABLE tallies) counted JOIN repositories ON id = repository_id
           WHERE day >= %(since)s AND id = coalesce(%(id)s, id)
           GROUP BY measure, label, GROUPING SETS (day, name) ORDER BY day, name""",
        since=since,
        id=repository_id,
    )
    by_name: dict[str, list[dict[str, Any]]] = defaultdict(list)
    by_day: dict[date, list[dict[str, Any]]] = {since + timedelta(offset): [] for offset in range(days)}
    for row in rows:
        (by_day.setdefault(row["day"], []) if row["day"] else by_name[row["name"]]).append(row)
    bounds = await _bounds(database)
    return Stats(
        since=since,
        days=days,
        total=_figures((row for row in rows if row["day"]), bounds),
        repositories={name: _figures(own, bounds) for name, own in by_name.items()},
        daily={day: _figures(own, bounds) for day, own in by_day.items()},
    )


async def all_time(database: Queries) -> Figures:
    rows = await database.rows(
        "TABLE totals UNION ALL SELECT measure, label, sum(count)::bigint, sum(amount) FROM tallies GROUP BY 1, 2"
    )
    return _figures(rows, await _bounds(database))


async def workload(database: Queries) -> dict[str, Workload]:
    """The unfinished reviews by status. The time that one spent waiting for a person is no part of its age after."""
    rows = await database.rows(
        f"""SELECT wanted AS status, reviews, coalesce(extract(epoch FROM now() - since), 0)::float8 AS seconds
           FROM unnest('{{queued, running, awaiting_human}}'::text[]) wanted, LATERAL (
               SELECT count(*) AS reviews, min(CASE status WHEN 'awaiting_human' THEN asked_at(reviews)
                   ELSE greatest(created_at, (SELECT max(at) FROM decisions WHERE review_id = id)) END) AS since
               FROM reviews WHERE status = wanted AND status IN ('queued', 'running', 'awaiting_human')
                   AND NOT (status = 'awaiting_human' AND {OVERRIDDEN})) found"""
    )
    return {row["status"]: Workload(row["reviews"], row["seconds"]) for row in rows}


async def fold(database: Queries) -> None:
    """Moves the tallies into the rollups. It is one statement, so it cannot deadlock or leave a lock held."""
    await database.run(
        """WITH taken AS (
               DELETE FROM tallies WHERE (SELECT pg_try_advisory_xact_lock(hashtext('tercet rollups'))) RETURNING *
           ), by_day AS (
               INSERT INTO rollups SELECT day, repository_id, measure, label, sum(count), sum(amount)
               FROM taken GROUP BY 1, 2, 3, 4 ON CONFLICT ON CONSTRAINT rollups_pkey
               DO UPDATE SET count = rollups.count + excluded.count, amount = rollups.amount + excluded.amount
           )
           INSERT INTO totals SELECT measure, label, sum(count), sum(amount)
           FROM taken GROUP BY 1, 2 ON CONFLICT ON CONSTRAINT totals_pkey
           DO UPDATE SET count = totals.count + excluded.count, amount = totals.amount + excluded.amount"""
    )


async def _bounds(database: Queries) -> list[float]:
    return [row["bound"] for row in await database.rows("SELECT unnest(bucket_bounds()) AS bound")]


def _figures(rows: Iterable[dict[str, Any]], bounds: Sequence[float]) -> Figures:
    counts: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    amounts: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for row in rows:
        counts[row["measure"]][row["label"]] += row["count"]
        amounts[row["measure"]][row["label"]] += row["amount"]

    def durations(measure: str) -> Durations:
        count, seconds = sum(counts[measure].values()), sum(amounts[measure].values())
        buckets = dict.fromkeys(bounds, 0) | {float(bound): number for bound, number in counts[measure].items()}
        mean = round(seconds / count, 1) if count else None
        return Durations(count=count, mean_seconds=mean, seconds=seconds, buckets=buckets)

    def outcomes(*specialists: str) -> Outcomes:
        return Outcomes(
            **{name: sum(counts[name][specialist] for specialist in specialists) for name in Outcomes.model_fields}
        )

    # Each outcome is a measure, whose label is the specialist.
    specialists = sorted({label for name in Outcomes.model_fields for label, number in counts[name].items() if number})
    return Figures(
        verdicts={verdict: counts["verdict"][verdict] for verdict in get_args(Verdict)},
        endings={ending: counts["ending"][ending] for ending in ENDINGS},
        outcomes=outcomes(*specialists),
        specialists={name: outcomes(name) for name in specialists},
        closings={kind: counts["finding"][kind] for kind in ("fixed", "dismissed", "waived")},
        to_review=durations("to_review"),
        to_answer=durations("to_answer"),
        tokens={kind: round(amounts["tokens"][kind]) for kind in TOKENS},
        cost_usd=round(sum(amounts["cost"].values()), 6),
        billed_usd=round(amounts["cost"]["billed"], 6),
    )
