"""The sentence that goes with each verdict."""

from collections.abc import Sequence

from review.english import count, join_names
from review.finding import Finding
from review.record import Decision, Question, Review


def escalated(review: Review, questions: Sequence[Question]) -> str:
    first = questions[0]
    label = finding.label if (finding := review.finding(first.finding)) else ""
    reason = {
        "security": f"A security finding needs a person: {label}.",
        "uncertain": f"A critical finding could be neither confirmed nor refuted: {label}.",
        "unruled": f"A finding was not verified: {label}.",
        "unexplained": first.why,
        "rules": f"The rules file on the base branch is broken. {first.why}",
        "callers": "The callers of a changed signature could not all be searched.",
        "unread": f"{count(len(first.paths), 'file')} could not be reviewed.",
        "requirement": _unmet(review),
        "sensitive": f"The change touches a sensitive path: {join_names(first.paths)}.",
    }[first.kind]
    return reason if len(questions) == 1 else f"{reason} {count(len(questions), 'question')} are open."


def _unmet(review: Review) -> str:
    if unmet := len(review.purpose.unmet):
        return f"{count(unmet, 'stated requirement')} {'is' if unmet == 1 else 'are'} not met."
    return "The stated requirements could not be checked."


def blocked(findings: Sequence[Finding]) -> str:
    if len(findings) == 1:
        return f"1 confirmed finding needs a change: {findings[0].label}."
    return f"{len(findings)} confirmed findings need a change. The worst: {findings[0].label}."


def decided(decision: Decision) -> str:
    verb = "approved this change" if decision.answer == "approve" else "requested changes"
    return f"{decision.author} {verb}{f': {decision.note}' if decision.note else '.'}"


def approved(review: Review) -> str:
    files = count(sum(file.state == "reviewed" for file in review.files), "file")
    if not review.model:
        return f"The static checks found nothing to change in {files}."
    if waived := sum(finding.is_waived for finding in review.findings):
        return f"Nothing in the {files} read blocks this change, with {count(waived, 'finding')} waived."
    return (
        f"Nothing in the {files} read blocks this change." if review.open_findings else f"No problems found in {files}."
    )


def skipped(review: Review) -> str:
    if not review.files:
        return "Nothing to review: there are no changes."
    rules = sorted({file.reason for file in review.files if file.reason})
    return f"Nothing to review: every changed file is excluded ({', '.join(rules)})."
