"""What an objection comes to. Code may withdraw a finding; words alone never do."""

from dataclasses import dataclass

from agents.context import AgentContext
from agents.objection import rule_on_objection
from integrations.postgres.database import Queries
from reports.pull_request import answers
from reports.pull_request.answers import Reservation
from review.conversation import Conversation
from review.errors import BadInput
from review.finding import Finding, Ruling
from review.record import Review
from review.value import digest
from service.actions import decisions, permissions
from service.actions.permissions import Person
from service.store import reviews
from service.store.replies import Earlier, Settlement


@dataclass(frozen=True)
class Objection:
    review: Review
    finding: Finding
    person: Person
    in_thread: bool
    """A command that is written below the answer needs no id."""

    async def judge(
        self, agents: AgentContext, conversation: Conversation, history: list[Earlier], first_view: str
    ) -> Settlement | Ruling:
        """The answer, or the refutation that is yet to be acted on. `first_view` is what the replier made of it."""
        if self.finding.certain:
            return self._upheld(answers.reasoning(first_view), "certain")._replace(hearing=None)
        # A verifier that is asked often enough will give way once.
        if any((earlier.author, earlier.hearing) == (self.person.login, self._hearing) for earlier in history):
            return self._upheld(f"{answers.reasoning(first_view)}\n\n{answers.HEARD_BEFORE}")
        hearing = await rule_on_objection(agents, self.review, self.finding, conversation)
        return hearing.refutation or self._upheld(answers.reasoning(hearing.reason) or answers.NO_EVIDENCE)

    async def act_on(self, session: Queries, refutation: Ruling, *, is_current: bool) -> Settlement:
        """Withdraws the finding if that is allowed. The answer must be stored in the same transaction."""
        # A person may have decided while the verifier was at work.
        review = (await reviews.load(session, self.review.id, lock=True)).answered
        reservation = self._reservation(review) or (None if is_current else "moved")
        if reservation is None:
            try:
                await decisions.withdraw(session, review.id, self.finding.id, refutation)
            except BadInput:
                reservation = "moved"
            else:
                return Settlement("withdrawn", answers.withdrawn(refutation), self._hearing)
        settlement = self._upheld(answers.refutation(refutation), reservation)
        return settlement._replace(hearing=None) if reservation == "moved" else settlement

    def _reservation(self, review: Review) -> Reservation | None:
        """An objection ends a critical finding, or a question for a person, only if its writer could dismiss that."""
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
    def _hearing(self) -> str:
        """Neither a rebase nor an empty commit earns another."""
        return digest(self.finding.id, self.review.patch)

    def _upheld(self, found: str, reservation: Reservation | None = None) -> Settlement:
        text = answers.upheld(found, self.finding, reservation, may_dismiss=self._may_dismiss, in_thread=self.in_thread)
        return Settlement("upheld", text, self._hearing)
