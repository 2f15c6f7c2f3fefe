"""Works out the answer to a comment, and stores it."""

from dataclasses import dataclass

import structlog

from agents.calls.query import NoAnswer
from agents.context import AgentContext
from agents.inputs import open_inputs
from agents.replier import respond
from integrations.forge import Host
from integrations.postgres.database import Database, Queries
from integrations.postgres.job import Job
from reports.pull_request import answers
from review.conversation import Conversation, Message
from review.errors import Superseded
from review.finding import Finding, Ruling
from review.record import Review
from service.models import Models
from service.replies import limits
from service.replies.intake import mentions_tercet
from service.replies.objections import Objection
from service.replies.request import ReplyRequest
from service.replies.thread import Thread, visible_text
from service.settings import Settings
from service.store import events, outages, spend
from service.store.calls import StoredJournal
from service.store.replies import EarlierReply, ReplyResult, ReplyRow


@dataclass(frozen=True)
class Composer:
    settings: Settings
    database: Database
    host: Host
    job: Job
    request: ReplyRequest
    review: Review
    thread: Thread
    history: list[EarlierReply]

    async def settle(self, models: Models | None) -> ReplyResult:
        """Works out what to do about the comment, and stores that. Raises `Outage` and `Superseded`."""
        settings, database, job = self.settings, self.database, self.job
        if free := limits.without_model(self.request, self.history, settings):
            return await self.store(free)
        assert models
        budget = await spend.reply_budget(database, settings, job)
        async with (
            self.host.checkout(self.review.change) as (_, source),
            open_inputs(source, settings.home, tier=settings.tier) as inputs,
        ):
            agents = models.agents(inputs, StoredJournal(database, settings, job), budget)
            try:
                result = await self._ask(agents)
            except NoAnswer as failure:
                structlog.get_logger().warning("no answer", comment=job.comment, cause=str(failure))
                unpaid = str(failure) == budget.exhausted
                failed = ReplyResult("failed", answers.FAILED)
                result = await self.store(limits.out_of_money(str(failure), self.history) if unpaid else failed)
        if any(call.usage.output_tokens and not call.estimated for call in agents.caller.calls):
            await outages.recovered(database, "model", "budget")
        return result

    async def _ask(self, agents: AgentContext) -> ReplyResult:
        conversation = self._conversation()
        response = await respond(agents, self.review, conversation)
        if response.kind in ("thanks", "none"):
            return await self.store(ReplyResult("thanked" if response.kind == "thanks" else "ignored"))
        finding = conversation.finding or self.review.finding(response.finding)
        if not (response.kind == "objection" and finding and finding.is_open):
            if not response.text.strip():
                raise NoAnswer("the model's answer is empty")
            answer = answers.answer(response.text, response.code, finding)
            return await self.store(ReplyResult("answered", answer), finding)
        objection = Objection(self.review, finding, self.request.person, self._is_in_thread_of(finding))
        result = await objection.judge(agents, conversation, self.history, response.text)
        if not isinstance(result, Ruling):
            return await self.store(result, finding)
        current = await self.host.current(self.review.change)
        is_current = current is not None and current.is_same(self.review.change)
        async with self.database.transaction() as session:
            return await self.store(await objection.act_on(session, result, is_current=is_current), finding, session)

    async def store(
        self, result: ReplyResult, finding: Finding | None = None, within: Queries | None = None
    ) -> ReplyResult:
        """Stores the settlement with its body made a whole comment, and returns that."""
        comment, finding = self.request.comment, finding or self.review.finding(self.request.finding)
        if result.body:
            result = result._replace(body=self._addressed(result.body, finding))
        async with (within or self.database).transaction() as session:
            if not await ReplyRow(session, self.host.repository.id, comment.key).settle(result):
                raise Superseded(f"Comment {comment.key} has been answered by another worker.")
            if (outcome := result.outcome) != "dropped":
                about = {"comment": comment.key, "finding": finding.id if finding else ""}
                await events.record(session, self.review.id, "reply", comment.author, **about, outcome=outcome)
        return result

    def _addressed(self, answer: str, finding: Finding | None) -> str:
        key, login = self.request.comment.key, self.request.comment.author
        if finding is None or self._is_in_thread_of(finding):
            return answers.comment(key, login, answer)
        return answers.comment_about(key, login, answer, finding, self.thread.address_of(finding))

    def _is_in_thread_of(self, finding: Finding) -> bool:
        return self.thread.reply_to is not None and finding.id == self.request.finding

    def _conversation(self) -> Conversation:
        comment = self.request.comment
        named = (finding for finding in self.review.findings if finding.id in comment.body)
        finding = self.review.finding(self.request.finding) if self.request.finding else next(named, None)
        return Conversation(
            # The thread's first comment is all that is left of a finding that the review no longer holds.
            earlier=self.thread.earlier(with_opening=finding is None),
            last=Message(author=comment.author, text=visible_text(comment.body)),
            finding=finding,
            addressed=self.request.asked or mentions_tercet(comment, self.thread.login),
        )
