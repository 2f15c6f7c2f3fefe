"""Where a report states each fact, so that it states it once. Nothing here is escaped yet.

A review's reason and each of its questions must stand alone, in a status, a chat or the JSON, and so they repeat
titles, paths and causes. In a whole report, what a question is about stands under that question and nowhere else.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from reports import approval, finding_text, selection, wording
from review.english import count, join_names
from review.finding import Finding
from review.intent import Requirement
from review.policy import reasons
from review.record import Decision, Question, Review

_NAMED_IN_A_QUESTION = 3


class Unread(NamedTuple):
    """What one cause left unread."""

    cause: str
    paths: list[str]
    specialists: list[str]

    @property
    def by(self) -> str:
        """What follows the paths, or stands in their place."""
        names = join_names(self.specialists, len(self.specialists))
        if self.paths:
            return names and f" (not read by {names})"
        return f"The {names} specialist{'s' if self.specialists[1:] else ''} did not finish"


@dataclass(frozen=True)
class Topic:
    """One question, or several that differ only in what they are about."""

    text: str
    why: str
    findings: tuple[Finding, ...] = ()
    requirements: tuple[Requirement, ...] = ()
    unread: tuple[Unread, ...] = ()
    paths: tuple[str, ...] = ()
    diffs: tuple[str, ...] = ()
    """The files whose diffs belong here. Each stands under one topic."""


@dataclass(frozen=True)
class Contents:
    review: Review
    max_questions: int | None = None
    """What any further question is about stays in its own section."""

    @property
    def reason(self) -> str:
        """The review's reason, without what a section states."""
        review = self.review
        if self.questions and review.status == "awaiting_human":
            asked = len(self.topics) + self.more_questions
            return f"{count(asked, 'question')} {'is' if asked == 1 else 'are'} open."
        if self._deciding:
            earlier = self._deciding in review.inherited
            return f"{wording.earlier(review).capitalize()}, {review.reason}" if earlier else review.reason
        if review.status == "skipped" and review.files and review.reason == reasons.skipped(review):
            if review.dependencies and all(change.is_routine for change in review.dependencies):
                return "Nothing to review: the dependency changes are routine."
            return "Nothing to review: every changed file is excluded."
        findings = review.open_findings
        if worst := next((finding for finding in findings if f": {finding.label}" in review.reason), None):
            return review.reason.replace(f": {worst.label}", f": {worst.where}" if findings[1:] else "")
        return review.reason

    @property
    def questions(self) -> tuple[Question, ...]:
        return self.review.questions if self.review.current_verdict == "NEEDS_HUMAN" else ()

    @property
    def more_questions(self) -> int:
        return len(self.questions) - len(self.questions[: self.max_questions])

    @cached_property
    def topics(self) -> list[Topic]:
        groups: dict[tuple[str, str], list[Topic]] = {}
        asked = self.questions[: self.max_questions]
        # The last to name a file gets its diff.
        by_need = sorted(asked, key=lambda question: {"unread": 0, "sensitive": 2}.get(question.kind, 1))
        owners = {path: question for question in by_need for path in question.paths}
        for index, question in enumerate(asked):
            own = tuple(path for path in question.paths if owners[path] is question)
            topic = replace(self._topic(question), diffs=own)
            joins = topic.findings or topic.requirements
            groups.setdefault((question.kind if joins else str(index), topic.why), []).append(topic)
        return [_joined(kind, topics) for (kind, _), topics in groups.items()]

    @property
    def findings(self) -> list[Finding]:
        """The open findings that no question is about."""
        asked = {finding.id for topic in self.topics for finding in topic.findings}
        return [finding for finding in self._open.values() if finding.id not in asked]

    @property
    def findings_heading(self) -> str:
        return "Other findings" if any(topic.findings for topic in self.topics) else "Findings"

    @property
    def unmet(self) -> list[Requirement]:
        asked = [requirement for topic in self.topics for requirement in topic.requirements]
        return [requirement for requirement in self.review.purpose.unmet if requirement not in asked]

    @property
    def requirements_heading(self) -> str:
        return "Other requirements" if any(topic.requirements for topic in self.topics) else "Requirements"

    @property
    def other_requirements(self) -> list[Requirement]:
        """The requirements that could not be checked, and then those that are met."""
        stated = self.review.purpose.requirements
        return [
            requirement for state in ("not_checkable", "met") for requirement in stated if requirement.state == state
        ]

    @property
    def unread(self) -> list[Unread]:
        return [] if any(topic.unread for topic in self.topics) else unread(self.review)

    @property
    def decisions(self) -> list[Decision]:
        """The decisions to list. Of those that read alike, only the latest."""
        deciding = self._deciding
        others = (made for made in self.review.all_decisions if made is not deciding)
        return [*{(made.author, made.answer, made.note): made for made in others}.values()]

    @property
    def also_passed(self) -> list[Finding]:
        """What an approval would pass although no question is about it."""
        asked = {question.finding for question in self.questions}
        findings = approval.passed_by_approval(self.review) if self.questions else []
        return [finding for finding in findings if finding.id not in asked]

    @property
    def passed(self) -> dict[str, list[str]]:
        """What approvals have passed, by who gave them. It repeats titles and paths, so that none passes unnamed."""
        authors = {
            name: decision.author
            for decision in self.review.all_decisions
            for name in approval.passed(self.review, decision)
        }
        return {author: [name for name in authors if authors[name] == author] for author in authors.values()}

    @property
    def notices(self) -> list[str]:
        review, whys = self.review, "\n".join(topic.why for topic in self.topics)
        if review.purpose.failure and review.purpose.failure.strip() in whys:
            review = review.but(purpose=review.purpose.but(failure=None))
        return [notice for notice in wording.notices(review) if notice not in whys]

    @cached_property
    def _open(self) -> dict[str, Finding]:
        return {finding.id: finding for finding in selection.shown_findings(self.review)}

    @property
    def _deciding(self) -> Decision | None:
        """The decision that the reason quotes."""
        final = (made for made in reversed(self.review.all_decisions) if made.answer in ("approve", "request-changes"))
        return next((decision for decision in final if reasons.decided(decision) == self.review.reason), None)

    def _topic(self, question: Question) -> Topic:
        topic = Topic(question.text, question.why)
        if finding := self._open.get(question.finding or ""):
            doubt = finding_text.open_question(finding)
            why = question.why.replace(f": {doubt}", ".") if doubt else question.why
            return replace(topic, why=why, findings=(finding,))
        if question.kind == "requirement" and (requirement := _subject(question, self.review.purpose.unmet)):
            why = question.why.removeprefix(requirement.reason.strip()).lstrip(". ")
            return replace(topic, why=why, requirements=(requirement,))
        if question.kind == "unread":
            return _about_unread(question, unread(self.review))
        names = join_names(question.paths)
        if names in question.text and len(question.paths) <= _NAMED_IN_A_QUESTION:
            return topic
        text = question.text.replace(names, f"these {count(len(question.paths), 'file')}")
        return replace(topic, text=text, paths=question.paths)


def unread(review: Review) -> list[Unread]:
    failed: dict[str, dict[str, None]] = {}
    for assessment in review.assessments:
        if assessment.failure:
            failed.setdefault(assessment.failure, {})[assessment.specialist] = None
    paths = selection.paths_by_reason(review, "unreviewed")
    return [Unread(cause, paths.get(cause, []), list(failed.get(cause, ()))) for cause in paths | failed]


def _subject(question: Question, unmet: list[Requirement]) -> Requirement | None:
    """The requirement that a question quotes. One may be part of another, or be stated by two sources."""

    def fit(requirement: Requirement) -> tuple[int, bool]:
        return len(requirement.text), f" {requirement.source} " in question.text

    return max((stated for stated in unmet if stated.text.rstrip(". ") in question.text), key=fit, default=None)


def _about_unread(question: Question, causes: list[Unread]) -> Topic:
    subject = count(len(question.paths), "file") if question.paths else "this"
    named = "; ".join(sorted(left.cause for left in causes if left.paths))
    why = question.why.replace(f" Cause: {named}.", "")
    if question.cost_usd is not None:
        why += f" Reading the rest would cost about {wording.dollars(max(question.cost_usd, 0.01))}."
    return Topic(f"May {subject} merge unreviewed?", why, unread=tuple(causes))


def _joined(kind: str, topics: list[Topic]) -> Topic:
    findings = tuple(finding for topic in topics for finding in topic.findings)
    requirements = tuple(requirement for topic in topics for requirement in topic.requirements)
    several = len(topics) > 1
    if requirements:
        text = f"May this merge without meeting {'these requirements' if several else 'this requirement'}?"
    elif kind == "security":
        text = f"May this merge with {'these security flaws' if several else 'this security flaw'}?"
    elif findings:
        text = "Are these real?" if several else "Is this real?"
    else:
        return topics[0]
    return Topic(text, topics[0].why, findings, requirements)
