"""How far the work on a review has got, as every replica can tell."""

from integrations.postgres import queue
from integrations.postgres.database import Queries
from reports.web.waiting import Obstacle, Progress
from review.errors import Outage
from service.forges import FORGES
from service.store import outages
from service.store.reviews import Stored


async def load(database: Queries, stored: Stored, *, posts: bool, gates: bool) -> Progress:
    """The review's progress. `posts` says that the daemon writes to the forge, and `gates` that it sets or approves."""
    [row] = await database.rows(
        """SELECT obstacle, unposted, poll_error, job.status AS job, job.priority = %(reads)s AS needs_model,
                  coalesce(open AND changes.review_id = reviews.id, false) AS followed,
                  coalesce(set_at < reviews.updated_at, true) AS gate_due,
                  overrides.posted IS FALSE AS override_unposted,
                  overrides.updated_at > coalesce(set_at, '-infinity') AND (in_force OR shown LIKE 'claim %%')
                      AS override_ungated
           FROM reviews JOIN repositories ON repositories.id = reviews.repository_id
           LEFT JOIN changes ON (changes.repository_id, key) = (reviews.repository_id, reviews.change_key)
           LEFT JOIN gates ON (gates.repository_id, gates.head) = (reviews.repository_id, %(head)s)
           LEFT JOIN overrides
               ON (overrides.repository_id, overrides.change_key) = (reviews.repository_id, reviews.change_key)
               AND override->>'head' = %(head)s
           LEFT JOIN LATERAL (
               SELECT status::text, priority FROM procrastinate_jobs
               WHERE status IN ('todo', 'doing') AND task_name = %(task)s AND args->>'review' = reviews.id
               ORDER BY 1, id LIMIT 1
           ) job ON true
           WHERE reviews.id = %(id)s""",
        id=stored.review.id,
        task=queue.REVIEW,
        reads=queue.PRIORITY["review"],
        head=stored.review.change.head,
    )
    forge = stored.repository_id.partition(":")[0]
    holds = {hold.service: Obstacle(service=hold.service, cause=hold.cause) for hold in await outages.current(database)}
    needed = [forge, "model", "budget"] if row["needs_model"] else [forge]
    on_forge = posts and row["followed"] and stored.review.change.number is not None
    failing = Obstacle(service=forge, cause=row["poll_error"]) if row["poll_error"] else None
    noted = Obstacle.model_validate(row["obstacle"]) if row["obstacle"] else None
    return Progress(
        job=row["job"],
        obstacle=_titled(next((holds[service] for service in needed if service in holds), noted)),
        gate_due=on_forge and gates and row["gate_due"],
        override_due=on_forge and (row["override_unposted"] or (gates and bool(row["override_ungated"]))),
        poll_obstacle=_titled(holds.get(forge, failing)),
        shadowed=row["unposted"] and stored.review.change.number is not None,
    )


async def note_obstacle(database: Queries, review_id: str, outage: Outage | None) -> None:
    """Records what stopped the review's attempt, or that nothing did."""
    await database.run(
        """UPDATE reviews SET obstacle = %(obstacle)s
           WHERE id = %(id)s AND obstacle IS DISTINCT FROM %(obstacle)s::jsonb""",
        id=review_id,
        obstacle=outage and Obstacle(service=outage.service, cause=str(outage)).model_dump_json(),
    )


def _titled(obstacle: Obstacle | None) -> Obstacle | None:
    return obstacle.but(service=FORGES[obstacle.service].title) if obstacle and obstacle.service in FORGES else obstacle
