"""The daemon's record of model calls, and its cache of answers."""

from agents.transcript import Transcript
from integrations.models.conversation import Reply
from integrations.postgres.database import Database


class StoredJournal:
    def __init__(self, database: Database, review_id: str) -> None:
        self._database = database
        self._review = review_id

    async def cached(self, key: str) -> Reply | None:
        row = await self._database.row("SELECT reply FROM answers WHERE key = %(key)s", key=key)
        return Reply.model_validate(row["reply"]) if row else None

    async def record(self, transcript: Transcript, cache: tuple[str, Reply] | None) -> None:
        """In one statement, so that a crash cannot leave an answer that was paid for and not kept."""
        await self._database.run(
            """WITH kept AS (
                   INSERT INTO answers (key, reply) SELECT %(key)s, %(reply)s WHERE %(key)s::text IS NOT NULL
                   ON CONFLICT DO NOTHING
               ), made AS (
                   INSERT INTO calls (id, review_id, call, cost_usd) VALUES (%(id)s, %(review)s, %(call)s, %(cost)s)
               )
               INSERT INTO transcripts (call_id, prompt, answer) VALUES (%(id)s, %(prompt)s, %(answer)s)""",
            key=cache[0] if cache else None,
            reply=cache[1].model_dump_json() if cache else None,
            id=transcript.call.id,
            review=self._review,
            call=transcript.call.model_dump_json(),
            cost=transcript.call.usage.cost_usd,
            prompt=transcript.prompt,
            answer=transcript.answer,
        )

    async def spent(self) -> float:
        """Since the review began, or since a person last granted it a fresh budget."""
        row = await self._database.row(
            """SELECT coalesce(sum(cost_usd), 0) AS spent FROM calls WHERE review_id = %(id)s AND at > ALL (
                   SELECT at FROM decisions WHERE review_id = %(id)s AND decision->>'answer' = 'revise')""",
            id=self._review,
        )
        return float(row["spent"]) if row else 0.0
