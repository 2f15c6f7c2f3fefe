"""Reaches a person: each channel once for each question, and then one reminder."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Literal

import structlog

from integrations import slack
from integrations.forge import Forge
from integrations.github import attention
from integrations.github.discussion import Discussion
from integrations.github.forge import GitHubForge
from integrations.postgres.database import Database, Queries
from reports.pull_request import markers, notes
from review.record import Question, Review
from review.rules import Rules
from review.value import digest
from service.publish.optional import optional
from service.settings import Settings, reveal
from service.store import reviews

LABEL = "tercet:needs-human"
Channel = Literal["webhook", "label", "request", "comment-reminder", "webhook-reminder"]

_OF_CHANGE = "repository_id = %(repository)s AND change_key = %(change)s"
_DUE = """NOT sent AND (channel NOT IN ('comment-reminder', 'webhook-reminder')
    OR (%(wait)s > 0 AND extract(epoch FROM now() - asked_at) >= %(wait)s))"""


async def page(
    database: Database, repository_id: str, review: Review, forge: GitHubForge | None, settings: Settings, rules: Rules
) -> None:
    """Call it after each publish, whatever the verdict. After an `Outage`, call it again."""
    if settings.mode == "shadow":
        return
    pages = Notifications(database, repository_id, review, settings)
    author = (review.change.author or "").lower()
    approvers = [each for each in rules.approvers if each.lower() != author]
    channels: list[Channel] = ["webhook", "webhook-reminder"] if settings.notify_url else []
    if forge:
        channels += ["label", "comment-reminder", "request"] if approvers else ["label", "comment-reminder"]
    await pages.plan(channels)
    if pages.questions:
        await pages.notify("webhook")
    if forge and pages.questions:
        await pages.flag(forge.discussion(review.change), approvers)
    elif forge:
        await pages.unflag(forge.discussion(review.change))


async def remind(database: Database, forge: Forge, settings: Settings) -> None:
    """Sends the reminders that are due, and what the webhook failed to take before."""
    if settings.mode == "shadow":
        return
    waiting = await database.rows(
        f"""SELECT DISTINCT review_id FROM pages JOIN reviews ON reviews.id = review_id
            WHERE pages.repository_id = %(repository)s AND status = 'awaiting_human' AND {_DUE}
                AND (channel = 'comment-reminder' OR (%(hooked)s AND channel IN ('webhook', 'webhook-reminder')))""",
        repository=forge.repository.id,
        wait=settings.remind_seconds,
        hooked=settings.notify_url is not None,
    )
    # A dead webhook must cost a poll one timeout, not one for each review.
    answers = True
    for row in waiting:
        review, repository_id, answered = await reviews.load(database, row["review_id"])
        current = await forge.current(review.change)
        if answered.decisions != review.decisions or current is None or current.head != review.change.head:
            continue
        pages = Notifications(database, repository_id, review, settings)
        answers = answers and await pages.notify("webhook") and await pages.notify("webhook-reminder")
        if isinstance(forge, GitHubForge):
            await pages.comment(forge.discussion(review.change))


class Notifications:
    """What people have been told, and are yet to be told, of one review's open questions."""

    def __init__(self, database: Database, repository_id: str, review: Review, settings: Settings) -> None:
        self._database, self._review, self._settings = database, review, settings
        self._change = {"repository": repository_id, "change": review.change.key}
        self.questions = review.questions if review.current_verdict == "NEEDS_HUMAN" else ()

    async def plan(self, channels: Sequence[Channel]) -> None:
        keys = sorted({key for question in self.questions for key in _keys(question)})
        await self._database.run(
            # A label may be on GitHub though its write failed, so its row stays until `unflag`.
            f"""DELETE FROM pages WHERE {_OF_CHANGE} AND NOT sent AND channel <> 'label'
                AND question_key <> ALL(%(keys)s::text[])""",
            keys=keys,
            **self._change,
        )
        await self._database.run(
            """INSERT INTO pages (repository_id, change_key, channel, question_key, review_id)
               SELECT %(repository)s, %(change)s, channel, key, %(review)s
               FROM unnest(%(channels)s::text[]) AS channel, unnest(%(keys)s::text[]) AS key
               ON CONFLICT ON CONSTRAINT pages_pkey DO UPDATE SET review_id = excluded.review_id""",
            review=self._review.id,
            channels=list(channels),
            keys=keys,
            **self._change,
        )

    async def notify(self, channel: Channel) -> bool:
        """False if the webhook failed. The message then stays due."""
        if url := reveal(self._settings.notify_url):
            try:
                async with self._sending(channel) as (questions, _):
                    if questions:
                        await slack.notify(url, notes.chat(self._review, questions, again=channel != "webhook"))
            except slack.Undelivered as error:
                structlog.get_logger().warning("the webhook will be tried again", cause=str(error))
                return False
        return True

    async def flag(self, discussion: Discussion, approvers: Sequence[str]) -> None:
        async with self._sending("label") as (questions, claim):
            if questions:
                with optional("add the label"):
                    await attention.add_label(_while_held(claim, discussion).at, LABEL)
        async with self._sending("request") as (questions, claim):
            for approver in approvers if questions else ():
                with optional(f"request a review from {approver}"):
                    await attention.request_review(_while_held(claim, discussion).at, approver)

    async def unflag(self, discussion: Discussion) -> None:
        """The label shows a state, so unlike a message it returns if the same question opens again."""
        async with self._database.transaction() as session:
            if await session.run(f"DELETE FROM pages WHERE {_OF_CHANGE} AND channel = 'label'", **self._change):
                with optional("remove the label"):
                    await attention.remove_label(_while_held(session, discussion).at, LABEL)

    async def comment(self, discussion: Discussion) -> None:
        async with self._sending("comment-reminder") as (questions, claim):
            if not questions:
                return
            marker = markers.for_reminder(digest(*(key for question in questions for key in _keys(question))))
            with optional("post the reminder"):
                login, posted = await discussion.login(), await discussion.comments()
                # A write that GitHub answered with an error may have been stored.
                if not any(each.author == login and each.body.startswith(marker) for each in posted):
                    reminder = f"{marker}\n{notes.reminder(self._review, questions)}"
                    await _while_held(claim, discussion).post_comment(reminder)

    @asynccontextmanager
    async def _sending(self, channel: Channel) -> AsyncIterator[tuple[list[Question], Queries]]:
        """The questions that are due. Other replicas skip them meanwhile, and an error leaves them due."""
        async with self._database.transaction() as session:
            rows = await session.rows(
                f"""UPDATE pages SET sent = true
                    WHERE {_OF_CHANGE} AND channel = %(channel)s AND review_id = %(review)s AND {_DUE}
                        AND (SELECT pg_try_advisory_xact_lock(hashtextextended(%(review)s || %(channel)s, 0)))
                    RETURNING question_key""",
                channel=channel,
                review=self._review.id,
                wait=self._settings.remind_seconds,
                **self._change,
            )
            due = {row["question_key"] for row in rows}
            yield [question for question in self.questions if due.intersection(_keys(question))], session


def _while_held(claim: Queries, discussion: Discussion) -> Discussion:
    """The database ends the transaction of a frozen replica, and with it the right to write."""
    return discussion.guarded(fence=lambda: claim.run("SELECT"))


def _keys(question: Question) -> tuple[str, ...]:
    return question.keys or (digest(question.kind, question.text),)
