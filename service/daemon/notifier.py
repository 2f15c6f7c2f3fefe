"""Reaches a person: each channel once for each question, and then one reminder."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import structlog

from integrations import slack
from integrations.forge import Discussion, Forge, Host
from integrations.postgres.database import Database, Queries
from integrations.settings import reveal
from reports.pull_request import markers, notes
from review.record import Question, Review
from review.rules import Rules
from review.value import digest
from service.commands.buttons import record_escalation
from service.publish.optional import optional
from service.settings import Settings
from service.store import reviews
from service.store.notifications import Channel, Outbox, overdue


async def notify(database: Database, forge: Forge, review: Review, settings: Settings, rules: Rules) -> None:
    """Tells people of a review's open questions. Call it after each publish."""
    if settings.mode == "shadow":
        return
    notifications = Notifications(database, forge.repository.id, review, settings)
    approvers = [approver for approver in rules.approvers if not review.change.is_by(approver)]
    channels: list[Channel] = ["webhook", "webhook-reminder"] if settings.notify_url else []
    if forge.host:
        channels += ["comment-reminder", "request"] if approvers else ["comment-reminder"]
        await record_escalation(database, forge.host, review)
    await notifications.plan(channels)
    if notifications.questions:
        await notifications.call_webhook("webhook")
    if forge.host and notifications.questions:
        await notifications.request_reviews(forge.host, approvers)


async def remind(database: Database, forge: Forge, settings: Settings) -> None:
    """Sends the reminders that are due, and what the webhook failed to take before."""
    if settings.mode == "shadow":
        return
    has_webhook = settings.notify_url is not None
    # A dead webhook must cost a poll one timeout, not one for each review.
    webhook_works = True
    for review_id in await overdue(database, forge.repository.id, settings.remind_seconds, has_webhook=has_webhook):
        review, repository_id, answered = await reviews.load(database, review_id)
        current = None if review.override else await forge.current(review.change)
        if answered.decisions != review.decisions or current is None or not current.is_same(review.change):
            continue
        notifications = Notifications(database, repository_id, review, settings)
        for channel in ("webhook", "webhook-reminder"):
            webhook_works = webhook_works and await notifications.call_webhook(channel)
        if forge.host:
            await notifications.post_reminder(forge.host)


class Notifications:
    """What people have been told, and are yet to be told, of one review's open questions."""

    def __init__(self, database: Database, repository_id: str, review: Review, settings: Settings) -> None:
        self._database, self._review, self._settings = database, review, settings
        self._outbox = Outbox(repository_id, review.change.key, review.id)
        self.questions = review.questions if review.current_verdict == "NEEDS_HUMAN" and not review.override else ()

    async def plan(self, channels: Sequence[Channel]) -> None:
        keys = sorted({key for question in self.questions for key in _keys(question)})
        await self._outbox.plan(self._database, channels, keys)

    async def call_webhook(self, channel: Channel) -> bool:
        """Sends what is due. False if the webhook failed, and the message then stays due."""
        if url := reveal(self._settings.notify_url):
            try:
                async with self._sending(channel) as (questions, _):
                    if questions:
                        await slack.notify(url, notes.chat(self._review, questions, again=channel != "webhook"))
            except slack.Undelivered as error:
                structlog.get_logger().warning("the webhook will be tried again", cause=str(error))
                return False
        return True

    async def request_reviews(self, host: Host, approvers: Sequence[str]) -> None:
        async with self._sending("request") as (questions, claim):
            for approver in approvers if questions else ():
                with optional(f"request a review from {approver}"):
                    await self._discussion(host, claim).request_review(approver)

    async def post_reminder(self, host: Host) -> None:
        async with self._sending("comment-reminder") as (questions, claim):
            if not questions:
                return
            marker = markers.for_reminder(digest(*(key for question in questions for key in _keys(question))))
            discussion = self._discussion(host, claim)
            with optional("post the reminder"):
                login, posted = await discussion.login(), await discussion.comments()
                # A write that the forge answered with an error may have been stored.
                if not any(comment.author == login and comment.body.startswith(marker) for comment in posted):
                    await discussion.post_comment(f"{marker}\n{notes.reminder(self._review, questions)}")

    @asynccontextmanager
    async def _sending(self, channel: Channel) -> AsyncIterator[tuple[list[Question], Queries]]:
        """Claims the questions that are due. Other replicas skip them meanwhile, and an error leaves them due."""
        async with self._database.transaction() as claim:
            due = await self._outbox.claim(claim, channel, self._settings.remind_seconds)
            yield [question for question in self.questions if due.intersection(_keys(question))], claim

    def _discussion(self, host: Host, claim: Queries) -> Discussion:
        # The database ends the transaction of a frozen replica, and with it the right to write.
        return host.discussion(self._review.change.pull_number, still_owner=claim.ping)


def _keys(question: Question) -> tuple[str, ...]:
    return question.keys or (digest(question.kind, question.text),)
