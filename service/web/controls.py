"""What one visitor may do on a review's page. A button that would be refused gives way to the reason."""

from dataclasses import dataclass

from reports import wording
from review.finding import Finding
from review.record import Answer
from service.actions import permissions
from service.actions.permissions import Person
from service.review_state import ReviewState
from service.store.tokens import Token

ANSWERS: tuple[Answer, ...] = ("continue", "approve", "request-changes", "revise")


@dataclass(frozen=True)
class Controls:
    state: ReviewState
    token: Token
    person: Person
    paused: bool

    @property
    def may_act(self) -> bool:
        return self.state.is_current and not permissions.refusal_of_token(self.token)

    @property
    def answers(self) -> list[Answer]:
        review = self.state.review
        if not self.may_act or review.current_verdict != "NEEDS_HUMAN":
            return []
        possible = (answer for answer in ANSWERS if answer != "continue" or wording.may_continue(review))
        return [answer for answer in possible if not permissions.refusal_to_answer(self.person, answer)]

    @property
    def refusal_to_approve(self) -> str | None:
        return permissions.refusal_to_answer(self.person, "approve")

    def refusal_to_dismiss(self, finding: Finding) -> str | None:
        return permissions.refusal_to_dismiss(self.person, finding.id, [self.state.review])

    @property
    def refusal_to_undo(self) -> str | None:
        """Why they may not reopen a finding, or end an override."""
        return permissions.refusal_to_decide(self.person)

    @property
    def refusal_to_override(self) -> str | None:
        return permissions.refusal_to_override(self.person)

    @property
    def refusal_to_retry(self) -> str | None:
        return "Reviews of this change are paused. `tercet unpause` lifts that." if self.paused else None

    @property
    def has_gate(self) -> bool:
        return self.may_act and self.state.review.change.number is not None

    def has_field(self, form: str) -> bool:
        """Whether the page has this form, which is `answer`, `override`, or a finding's id."""
        review = self.state.review
        if form == "answer":
            return bool(self.answers)
        if form == "override":
            return self.has_gate and not (review.override or self.refusal_to_override)
        finding = review.finding(form)
        return bool(self.may_act and finding and finding.is_open and not self.refusal_to_dismiss(finding))
