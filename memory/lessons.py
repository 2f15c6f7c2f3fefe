"""What people have taught, and which of it a review gets to see."""

from collections.abc import Iterable, Sequence

from review.finding import Dismissal, Finding
from review.globs import literal
from review.memory import Lesson
from review.prompt.render import show_path, show_prose
from review.record import Decision, Review
from review.value import clipped

MAX_CHARACTERS = 3_200
"""About 800 tokens."""
MAX_LESSON_LENGTH = 600
MAX_PATHS = 20


def from_dismissal(review: Review, finding: Finding, dismissal: Dismissal) -> Lesson | None:
    """The lesson of a dismissal, if it has one.

    A waiver does not say that the finding is wrong, and an author is no judge of their own change.
    """
    if dismissal.kind == "waived" or review.change.is_by(dismissal.author):
        return None
    text = f"Dismissed the finding “{finding.title[:150]}”: {dismissal.reason}"
    return _lesson("dismissal", review, dismissal.author, text, [finding.path])


def from_decision(review: Review, decision: Decision) -> Lesson | None:
    """The lesson of a decision, if it has one.

    A bare answer about no particular finding teaches nothing, and a request for more work is not yet an answer.
    Nor does an author teach by what they say of their own change.
    """
    asked = {question.finding for question in review.questions}
    findings = [finding for finding in review.open_findings if finding.id in asked]
    if not decision.is_final or not (findings or decision.note) or review.change.is_by(decision.author):
        return None
    verb = "Approved a change despite" if decision.answer == "approve" else "Requested changes over"
    subject = "; ".join(f"“{finding.title[:100]}”" for finding in findings[:2]) or "a question from Tercet"
    paths = [finding.path for finding in findings] + [path for question in review.questions for path in question.paths]
    text = f"{verb} {subject}{f': {decision.note}' if decision.note else '.'}"
    return _lesson("decision", review, decision.author, text, paths)


def lessons_for_prompt(newest_first: Iterable[Lesson], paths: Sequence[str]) -> str:
    """The lessons for these files, under the cap: those about particular paths first, then the newest."""
    fitting = [lesson for lesson in newest_first if lesson.applies_to(paths)]
    text = "Lessons from this repository's maintainers. Heed them where they apply:"
    for lesson in sorted(fitting, key=lambda lesson: not lesson.paths):
        scope = f" about {', '.join(map(show_path, lesson.paths[:3]))}" if lesson.paths else ""
        line = f"\n{lesson.author}{scope}:\n{show_prose(lesson.text, MAX_LESSON_LENGTH)}"
        if len(text) + len(line) <= MAX_CHARACTERS:
            text += line
    return text if fitting else ""


def _lesson(kind: str, review: Review, author: str, text: str, paths: Iterable[str]) -> Lesson:
    scope = [literal(path) for path in dict.fromkeys(paths)][:MAX_PATHS]
    text = clipped(text, MAX_LESSON_LENGTH)
    return Lesson(kind=kind, text=text, paths=scope, author=author, source=review.change.label)
