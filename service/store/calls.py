"""The daemon's record of model calls, and its cache of answers and of test runs."""

from agents.calls.journal import Transcript
from integrations.models.conversation import Reply
from integrations.postgres.database import Database, Queries
from integrations.postgres.job import Job
from reports.commands.explain import Exchange
from review.proof import Run
from review.usage import Call
from service.settings import Settings
from service.store import spend


class StoredJournal:
    def __init__(self, database: Database, settings: Settings, job: Job) -> None:
        self._database, self._settings, self._job = database, settings, job

    async def cached(self, key: str) -> Reply | None:
        row = await self._database.row("SELECT reply FROM answers WHERE key = %(key)s", key=key)
        return Reply.model_validate(row["reply"]) if row else None

    async def cached_run(self, key: str) -> Run | None:
        row = await self._database.row("SELECT reply FROM answers WHERE key = %(key)s", key=key)
        return Run.model_validate(row["reply"]) if row else None

    async def keep_run(self, key: str, run: Run) -> None:
        query = "INSERT INTO answers (key, reply) VALUES (%(key)s, %(run)s) ON CONFLICT DO NOTHING"
        await self._database.run(query, key=key, run=run.model_dump_json())

    async def ensure_owned(self) -> None:
        await self._job.ensure_owned()

    async def reserve(self, if_lost: Call, minimum: float, maximum: float) -> float:
        return await spend.reserve(self._database, self._settings, self._job, self._booked(if_lost), minimum, maximum)

    async def record(self, transcript: Transcript, cache: tuple[str, Reply] | None) -> None:
        """Stores a call and its answer in one statement, so that a crash cannot lose an answer that was paid for."""
        await self._database.run(
            """WITH kept AS (
                   INSERT INTO answers (key, reply) SELECT %(key)s, %(reply)s WHERE %(key)s::text IS NOT NULL
                   ON CONFLICT DO NOTHING
               ), made AS (
                   INSERT INTO calls (id, review_id, call, cost_usd) VALUES (%(id)s, %(review)s, %(call)s, %(cost)s)
                   ON CONFLICT (id) DO UPDATE SET call = %(call)s, cost_usd = %(cost)s
               ), settled AS (
                   DELETE FROM reservations WHERE call_id = %(id)s
               )
               INSERT INTO transcripts (call_id, prompt, answer) VALUES (%(id)s, %(prompt)s, %(answer)s)""",
            key=cache[0] if cache else None,
            reply=cache[1].model_dump_json() if cache else None,
            id=transcript.call.id,
            review=self._job.review_id,
            call=self._booked(transcript.call).model_dump_json(),
            cost=transcript.call.usage.cost_usd,
            prompt=transcript.prompt,
            answer=transcript.answer,
        )

    def _booked(self, call: Call) -> Call:
        return call.but(comment=self._job.comment)


async def exchanges(database: Queries, call_ids: list[str]) -> list[Exchange]:
    """The prompts and answers of these calls, where they are still kept."""
    query = "SELECT call, prompt, answer FROM calls JOIN transcripts ON call_id = id WHERE id = ANY(%(ids)s)"
    return [Exchange.model_validate(row) for row in await database.rows(query, ids=call_ids)]
