"""People's answers, dismissals and upheld objections, as they are stored."""

from integrations.postgres.database import Queries
from review.finding import RANK, Dismissal, Ruling
from review.record import Decision, Review


async def add_answer(database: Queries, review: Review, decision: Decision) -> None:
    """Stores the answer to the pause that the review is in."""
    await database.run(
        "INSERT INTO decisions (review_id, pause, decision) VALUES (%(id)s, %(pause)s, %(decision)s)",
        id=review.id,
        pause=len(review.decisions),
        decision=decision.model_dump_json(),
    )


async def add_dismissal(
    database: Queries, repository_id: str, change_key: str, finding_id: str, dismissal: Dismissal
) -> bool:
    """Stores a dismissal. False if the finding has one already that covers as much."""
    await database.run(
        """DELETE FROM dismissals WHERE repository_id = %(repository)s AND change_key = %(key)s
           AND finding_id = %(finding)s AND dismissal->>'severity' = ANY(%(milder)s)""",
        repository=repository_id,
        key=change_key,
        finding=finding_id,
        milder=[severity for severity in RANK if RANK[severity] > RANK[dismissal.severity]],
    )
    return bool(
        await database.run(
            """INSERT INTO dismissals (repository_id, change_key, finding_id, dismissal)
               VALUES (%(repository)s, %(key)s, %(finding)s, %(dismissal)s) ON CONFLICT DO NOTHING""",
            repository=repository_id,
            key=change_key,
            finding=finding_id,
            dismissal=dismissal.model_dump_json(),
        )
    )


async def remove_dismissal(database: Queries, repository_id: str, change_key: str, finding_id: str) -> Dismissal | None:
    row = await database.row(
        """DELETE FROM dismissals WHERE repository_id = %(id)s AND change_key = %(key)s AND finding_id = %(finding)s
           RETURNING dismissal""",
        id=repository_id,
        key=change_key,
        finding=finding_id,
    )
    return Dismissal.model_validate(row["dismissal"]) if row else None


async def dismissals(database: Queries, repository_id: str, change_key: str) -> dict[str, Dismissal]:
    """A change's dismissals, by the finding's id."""
    rows = await database.rows(
        "SELECT finding_id, dismissal FROM dismissals WHERE repository_id = %(id)s AND change_key = %(key)s",
        id=repository_id,
        key=change_key,
    )
    return {row["finding_id"]: Dismissal.model_validate(row["dismissal"]) for row in rows}


async def add_withdrawal(database: Queries, review_id: str, finding_id: str, ruling: Ruling) -> None:
    await database.run(
        """INSERT INTO withdrawals VALUES (%(id)s, %(finding)s, %(ruling)s)
           ON CONFLICT (review_id, finding_id) DO UPDATE SET ruling = %(ruling)s""",
        id=review_id,
        finding=finding_id,
        ruling=ruling.model_dump_json(),
    )


async def withdrawals(database: Queries, review_id: str) -> dict[str, Ruling]:
    rows = await database.rows("SELECT finding_id, ruling FROM withdrawals WHERE review_id = %(id)s", id=review_id)
    return {row["finding_id"]: Ruling.model_validate(row["ruling"]) for row in rows}
