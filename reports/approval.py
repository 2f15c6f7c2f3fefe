"""What an approval passes. It covers every open finding and question, and not only the one that was read first."""

from reports import finding_text
from review.english import count, join_names
from review.finding import Finding
from review.policy import questions
from review.record import Decision, Question, Review
from review.value import digest

ALSO_PASSES = "An approval answers every question, and also passes"
MAX_NAMED_PATHS = 5


def passed_by_approval(review: Review) -> list[Finding]:
    """The findings that an approval given now would pass, worst first. A suggestion holds nothing back anyway."""
    return [finding for finding in review.open_findings if finding.severity != "suggestion"]


def passed_findings(review: Review, decision: Decision) -> list[Finding]:
    """The findings that are still open, and that this decision has passed."""
    covered = {*decision.covers} if decision.answer == "approve" else set()
    return [finding for finding in passed_by_approval(review) if finding.key in covered]


def passed(review: Review, decision: Decision) -> list[str]:
    """Names all that this decision has passed and that is still there."""
    covered = {*decision.covers} if decision.answer == "approve" else set()
    settled = (question for question in _possible_questions(review) if question.keys and {*question.keys} <= covered)
    return [*map(named, passed_findings(review, decision)), *dict.fromkeys(map(subject, settled))]


def scope(review: Review) -> str:
    """A hash of all that an approval given now would cover."""
    return digest(*sorted(review.decision("approve", "").covers))


def named(finding: Finding) -> str:
    return f"{finding_text.severity(finding)}: {finding.label}"


def subject(question: Question) -> str:
    """Names what a question asks a person to pass, if it is about no finding."""
    paths = join_names(question.paths, MAX_NAMED_PATHS)
    match question.kind:
        case "sensitive":
            return f"The sensitive change to {paths}"
        case "unread":
            return f"{count(len(question.paths), 'file')} unreviewed: {paths}" if paths else "An unfinished reading"
        case "callers":
            return f"A changed signature in {paths}, whose callers were not all searched"
        case "unexplained":
            return f"A low score for {paths}, with no finding to back it"
        case "rules":
            return "A review without all of the team's rules"
    return "Stated requirements that are not met, or were not checked"


def _possible_questions(review: Review) -> list[Question]:
    """The questions that the review could have asked. It keeps none once they are answered."""
    return [
        *questions.about_sensitive(review.files),
        *questions.about_unread(review),
        *questions.about_callers(review),
        *map(questions.about_score, review.assessments),
        *questions.about_requirements(review),
        *questions.about_rules(review.rules_fault),
    ]
