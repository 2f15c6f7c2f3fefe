"""The open changes of each repository, and the moves that start and supersede their reviews."""

from collections.abc import Sequence
from typing import NamedTuple

from checks.masking import masked_change
from integrations.postgres import queue
from integrations.postgres.database import Queries
from review.change import Change
from review.intent import Recheck
from review.record import Review
from service.store.reviews import UNFINISHED, last_authority, record_of


class Tracked(NamedTuple):
    change: Change
    review_id: str | None
    """None if it was beyond the first start's backlog."""
    unproven: bool = False
    """Its review passed it, with no person's word, on work whose basis was not recorded."""


async def open_changes(database: Queries, repository_id: str) -> dict[str, Tracked]:
    rows = await database.rows(
        """SELECT key, seen, review_id, EXISTS (
               SELECT FROM reviews WHERE id = review_id AND unproven
                   AND (status = 'skipped' OR (status, verdict) = ('done', 'APPROVE'))
                   AND NOT EXISTS (SELECT FROM decisions WHERE review_id = id)) AS unproven
           FROM changes WHERE repository_id = %(id)s AND open""",
        id=repository_id,
    )
    return {row["key"]: Tracked(Change.model_validate(row["seen"]), row["review_id"], row["unproven"]) for row in rows}


async def is_followed(database: Queries, repository_id: str, key: str) -> bool:
    query = "SELECT FROM changes WHERE repository_id = %(id)s AND key = %(key)s AND open"
    return bool(await database.rows(query, id=repository_id, key=key))


async def limit_backlog(database: Queries, repository_id: str, passed_over: Sequence[Change]) -> bool:
    """On a repository's first poll, track these changes without reviewing them. False on any later poll."""
    return bool(
        await database.run(
            """WITH first AS (
                   UPDATE repositories SET backlog_taken = true WHERE id = %(id)s AND NOT backlog_taken RETURNING id
               ), tracked AS (
                   INSERT INTO changes (repository_id, key, seen, open)
                   SELECT id, key, seen::json, true
                   FROM first, unnest(%(keys)s::text[], %(seen)s::text[]) AS _(key, seen)
                   ON CONFLICT DO NOTHING
               ) SELECT FROM first""",
            id=repository_id,
            keys=[change.key for change in passed_over],
            seen=[masked_change(change).model_dump_json() for change in passed_over],
        )
    )


async def start_review(
    database: Queries,
    repository_id: str,
    change: Change,
    *,
    replacing: str | None,
    delay: float = 0,
    requested: bool = False,
    lifts_refusals: bool = False,
    recheck: Recheck | None = None,
) -> Review | None:
    """Record and queue a review. None if someone else has already moved on from the review that it is `replacing`."""
    review = Review(change=masked_change(change), requested=requested, lifts_refusals=lifts_refusals, recheck=recheck)
    review = review.but(authority=await last_authority(database, repository_id, change.target))
    place = {"repository": repository_id, "key": change.key, "id": review.id}
    async with database.transaction() as session:
        if not await session.run(
            """INSERT INTO changes (repository_id, key, seen, open, review_id)
               VALUES (%(repository)s, %(key)s, %(seen)s, true, %(id)s)
               ON CONFLICT (repository_id, key) DO UPDATE
               SET seen = %(seen)s, open = true, review_id = %(id)s, ending = NULL, ending_due = false
               WHERE NOT changes.open OR changes.review_id IS NOT DISTINCT FROM %(replacing)s""",
            seen=review.change.model_dump_json(),
            replacing=replacing,
            **place,
        ):
            return None
        await _supersede(session, repository_id, change.key)
        await session.run(
            """INSERT INTO reviews (id, repository_id, change_key, status, record)
               VALUES (%(id)s, %(repository)s, %(key)s, 'queued', %(record)s)""",
            record=record_of(review),
            **place,
        )
        await queue.enqueue(session, repository_id, change.key, review.id, delay=delay)
    return review


async def note(database: Queries, repository_id: str, review_id: str, change: Change, *fields: str) -> None:
    """Keep these fields of a change that needs no new review for them, unless it has a newer review by now."""
    await database.run(
        """UPDATE changes SET seen = (seen::jsonb || %(new)s::jsonb)::json
           WHERE repository_id = %(id)s AND key = %(key)s AND review_id = %(review)s""",
        new=masked_change(change).model_dump_json(include={*fields}),
        id=repository_id,
        key=change.key,
        review=review_id,
    )


async def post_unposted(database: Queries, repository_id: str) -> None:
    """Queues the open changes' reviews that ended in shadow mode, so that each gets its comments."""
    async with database.transaction() as session:
        for row in await session.rows(
            """UPDATE reviews SET unposted = false FROM changes
               WHERE changes.repository_id = %(id)s AND open AND id = review_id AND unposted RETURNING id, key""",
            id=repository_id,
        ):
            await queue.enqueue(session, repository_id, row["key"], row["id"], quick=True)


async def close(database: Queries, repository_id: str, key: str, review_id: str | None) -> None:
    """Stop tracking a change, unless it has a newer review. If it is still open, the next poll reviews it afresh."""
    async with database.transaction() as session:
        if await session.run(
            """UPDATE changes SET open = false, ending_due = ending IS NULL
               WHERE repository_id = %(id)s AND key = %(key)s AND review_id IS NOT DISTINCT FROM %(review)s""",
            id=repository_id,
            key=key,
            review=review_id,
        ):
            await _supersede(session, repository_id, key)


async def _supersede(session: Queries, repository_id: str, key: str) -> None:
    await session.run(
        f"""UPDATE reviews SET status = 'superseded', updated_at = now()
            WHERE repository_id = %(id)s AND change_key = %(key)s AND status IN {UNFINISHED}""",
        id=repository_id,
        key=key,
    )
    await queue.cancel(session, repository_id, key)
