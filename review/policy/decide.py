"""The whole policy. Models advise; this function decides."""

from collections.abc import Mapping
from typing import NamedTuple

from review.finding import Finding
from review.policy import questions, reasons
from review.policy.revision import doubted_once, doubts
from review.policy.scores import scores, unexplained
from review.record import Question, Review, Status, Verdict
from review.rules import Thresholds

STATUS: dict[Verdict | None, Status] = {None: "skipped", "NEEDS_HUMAN": "awaiting_human"}


class Outcome(NamedTuple):
    verdict: Verdict | None
    """None when there is nothing to review, or not yet a verdict."""
    reason: str
    questions: tuple[Question, ...] = ()
    revise: bool = False

    def applied_to(self, review: Review) -> Review:
        status = "running" if self.revise else STATUS.get(self.verdict, "done")
        return review.but(status=status, verdict=self.verdict, reason=self.reason, questions=self.questions)


def decide(review: Review, thresholds: Thresholds, *, may_revise: bool, revises_doubts: bool = False) -> Outcome:
    """Returns the outcome of the first rule that matches.

    `may_revise` says that rounds and budget remain, and `revises_doubts` that a doubt is owed a second look.
    """
    # 1. Skip a change in which there is nothing to read or to answer for.
    nothing_to_read = all(file.state == "excluded" and not file.sensitive for file in review.files)
    refused = any(decision.is_about(review.patch) for decision in review.refusals)
    if nothing_to_read and not (review.open_findings or review.rules_fault or refused):
        return Outcome(None, reasons.skipped(review))

    # 2. Revise while something is in doubt, unless the last revision changed nothing.
    open_doubts = doubts(review, thresholds.passing)
    if open_doubts and may_revise and open_doubts != review.last_doubts:
        return Outcome(None, "Revising to settle what is in doubt.", revise=True)

    score = scores(review, thresholds.passing)
    urgent, remaining = _urgent(review, score, thresholds), _remaining(review, thresholds)
    remaining += [questions.about_doubt(finding) for finding in doubted_once(review) if revises_doubts]
    blocking = [finding for finding in review.open_findings if _blocks(finding, score, thresholds.passing)]
    present = {key for question in urgent + remaining for key in question.keys} | {finding.key for finding in blocking}
    answered = review.answered

    def escalate() -> Outcome:
        asked = _unanswered(urgent + remaining, answered)
        return Outcome("NEEDS_HUMAN", reasons.escalated(review, asked), asked)

    # 3. Ask a person about security and about critical doubts, even if the change is blocked anyway.
    if _unanswered(urgent, answered):
        return escalate()
    # 4. Block on a person's refusal, or on a confirmed finding that no person has accepted.
    for decision in review.refusals:
        if decision.is_about(review.patch) or present & {*decision.covers}:
            return Outcome("REQUEST_CHANGES", reasons.decided(decision))
    if unaccepted := [finding for finding in blocking if finding.key not in answered]:
        return Outcome("REQUEST_CHANGES", reasons.blocked(unaccepted))
    # 5. Ask a person about whatever else forbids an approval.
    if _unanswered(remaining, answered):
        return escalate()
    # 6. Approve, in a person's name if their answer is what let it pass.
    for decision in reversed(review.all_decisions):
        if decision.answer == "approve" and present & {*decision.covers}:
            return Outcome("APPROVE", reasons.decided(decision))
    return Outcome("APPROVE", reasons.approved(review))


def _urgent(review: Review, score: Mapping[str, int | None], thresholds: Thresholds) -> list[Question]:
    """The questions that come first: security is below the threshold, or a critical finding is still uncertain."""
    asked = []
    if _below(score.get("security"), thresholds.escalate):
        serious = [
            finding
            for finding in review.open_findings
            if finding.weight != "suggestion" and "security" in finding.specialists
        ]
        asked += [questions.about_security(finding) for finding in serious if finding.ruled("confirmed")]
        asked += [_about_unruled(review, finding) for finding in serious if finding.awaits_ruling]
        low = unexplained(review, thresholds.escalate)
        asked += [questions.about_score(assessment) for assessment in low if assessment.specialist == "security"]
    doubted = [
        finding for finding in review.open_findings if finding.severity == "critical" and finding.ruled("uncertain")
    ]
    return asked + [questions.about_doubt(finding) for finding in doubted]


def _blocks(finding: Finding, score: Mapping[str, int | None], passing: int) -> bool:
    """Whether the finding is confirmed, and a specialist that reported it scores below passing."""
    confirmed = finding.severity != "suggestion" and finding.ruled("confirmed")
    return confirmed and any(_below(score.get(name), passing) for name in finding.specialists)


def _remaining(review: Review, thresholds: Thresholds) -> list[Question]:
    """The questions about everything else that forbids an approval."""
    return [
        *questions.about_rules(review.rules_fault),
        *questions.about_unread(review),
        *questions.about_callers(review),
        *(_about_unruled(review, finding) for finding in review.open_findings if finding.awaits_ruling),
        *(questions.about_score(assessment) for assessment in unexplained(review, thresholds.passing)),
        *questions.about_requirements(review),
        *questions.about_sensitive(review.files),
    ]


def _about_unruled(review: Review, finding: Finding) -> Question:
    question = questions.about_doubt(finding)
    if finding.imported and not review.model:
        return question.but(why=f"{finding.imported[0]} reported it, and there was no model to verify it.")
    return question


def _below(score: int | None, threshold: int) -> bool:
    return score is not None and score < threshold


def _unanswered(asked: list[Question], answered: set[str]) -> tuple[Question, ...]:
    return tuple(dict.fromkeys(question for question in asked if not (question.keys and {*question.keys} <= answered)))
