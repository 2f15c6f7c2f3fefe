"""Decides an objection to a finding. Code may withdraw a finding; words alone never do."""

from dataclasses import dataclass

from agents.context import AgentContext
from agents.objection import rule_on_objection
from integrations.postgres.database import Queries
from reports.pull_request import answers
from reports.pull_request.answers import WhyKept
from review.conversation import Conversation
from review.errors import BadInput
from review.finding import Finding, Ruling
from review.record import Review
from review.value import digest
from service.actions import decisions, permissions
from service.actions.permissions import Person
from service.store import reviews
from service.store.replies import EarlierReply, ReplyResult


@dataclass(frozen=True)
class Objection:
    review: Review
    finding: Finding
    person: Person
    in_thread: bool
    """A command that is written below the answer needs no id."""

    async def judge(
        self, agents: AgentContext, conversation: Conversation, history: list[EarlierReply], first_view: str
    ) -> ReplyResult | Ruling:
        """The answer, or the refutation that is yet to be acted on. `first_view` is what the replier made of it."""
        if self.finding.certain:
            return self._upheld(answers.reasoning(first_view), "certain")._replace(objection=None)
        # A verifier that is asked often enough will give way once.
        if any((earlier.author, earlier.objection) == (self.person.login, self._key) for earlier in history):
            return self._upheld(f"{answers.reasoning(first_view)}\n\n{answers.CHECKED_BEFORE}")
        checked = await rule_on_objection(agents, self.review, self.finding, conversation)
        return checked.refutation or self._upheld(answers.reasoning(checked.reason) or answers.NO_EVIDENCE)

    async def act_on(self, session: Queries, refutation: Ruling, *, is_current: bool) -> ReplyResult:
        """Withdraws the finding if that is allowed. The answer must be stored in the same transaction."""
        # A person may have decided while the verifier was at work.
        review = (await reviews.load(session, self.review.id, lock=True)).answered
        why_kept = self._why_kept(review) or (None if is_current else "moved")
        if why_kept is None:
            try:
                await decisions.withdraw(session, review.id, self.finding.id, refutation)
            except BadInput:
                why_kept = "moved"
            else:
                return ReplyResult("withdrawn", answers.withdrawn(refutation), self._key)
        result = self._upheld(answers.refutation(refutation), why_kept)
        return result._replace(objection=None) if why_kept == "moved" else result

    def _why_kept(self, review: Review) -> WhyKept | None:
        """Why a refuted finding must stay open. A critical or escalated one goes only if the writer may dismiss it."""
        finding = self.finding
        refusals = (decision for decision in review.all_decisions if decision.answer == "request-changes")
        if any(finding.key in decision.covers for decision in refusals):
            return "refused"
        if finding.unruled().severity == "critical" and (self.person.is_author or not self._may_dismiss):
            return "critical"
        is_asked = any(question.finding == finding.id for question in review.questions)
        return "asked" if is_asked and not self._may_dismiss else None

    @property
    def _may_dismiss(self) -> bool:
        return permissions.refusal_to_dismiss(self.person, self.finding.id, [self.review]) is None

    @property
    def _key(self) -> str:
        """Names the finding and the diff, so that neither a rebase nor an empty commit earns another ruling."""
        return digest(self.finding.id, self.review.patch)

    def _upheld(self, found: str, why_kept: WhyKept | None = None) -> ReplyResult:
        text = answers.upheld(found, self.finding, why_kept, may_dismiss=self._may_dismiss, in_thread=self.in_thread)
        return ReplyResult("upheld", text, self._key)
