"""A revision settles doubts. It reopens only the part in question, and says what is asked."""

from review.assessment import Assessment
from review.finding import Finding
from review.policy.fallback import fallback_of, paths_by_specialist, without
from review.policy.scores import unexplained
from review.prompt.render import show_prose
from review.record import Decision, Review
from review.value import digest


def doubts(review: Review, passing: int) -> tuple[str, ...]:
    """Names each doubt and its state, so that a revision that changed nothing can be seen."""
    answered = review.answered
    findings = [
        finding.key for finding in review.open_findings if finding.ruled("uncertain") and finding.key not in answered
    ]
    low = [
        digest(assessment.specialist, str(assessment.score), *assessment.patches)
        for assessment in _doubted_scores(review, passing)
    ]
    return tuple(sorted(findings + low))


def doubted_once(review: Review) -> list[Finding]:
    """The uncertain warnings that no revision has looked at."""
    return [
        finding for finding in review.open_findings if finding.severity == "warning" and _left_open(finding, round_=1)
    ]


def to_verify(review: Review) -> list[Finding]:
    """Findings that a push may have fixed, that have no ruling, or that an earlier round left uncertain."""
    answered = review.answered
    return [
        finding
        for finding in review.open_findings
        if finding.recheck
        or (finding.key not in answered and (finding.awaits_ruling or _left_open(finding, review.revisions)))
    ]


def _left_open(finding: Finding, round_: int) -> bool:
    return finding.ruling is not None and finding.ruling.kind == "uncertain" and finding.ruling.round < round_


def reopen_doubts(review: Review, passing: int) -> Review:
    """Starts a revision of what is in doubt.

    An unexplained score goes back to its specialist; an uncertain finding goes back to the verifier.
    """
    low = _doubted_scores(review, passing)
    return review.but(
        revisions=review.revisions + 1,
        last_doubts=doubts(review, passing),
        standing=fallback_of(review),
        assessments=without(review.assessments, paths_by_specialist(low)),
        follow_ups={
            assessment.specialist: f"You gave {assessment.score}/10 here but showed no finding with a quote that "
            "exists. Look again, with the code around the change. "
            f"Report what is wrong, or else give {passing} or more."
            for assessment in low
        },
    )


def reopen_all(review: Review, decision: Decision) -> Review:
    """Starts a revision that a person asked for.

    Their note goes to every specialist and to the verifier, and what was not read is tried again.
    """
    ask = f"A maintainer has read the review so far and asks for another look:\n{show_prose(decision.note, 2_000)}"
    answered = review.answered
    return review.but(
        revisions=review.revisions + 1,
        last_doubts=(),
        standing=fallback_of(review),
        assessments=(),
        purpose=review.purpose.but(basis=""),
        findings=tuple(finding if _settled(finding, answered) else finding.unruled() for finding in review.findings),
        follow_ups=dict.fromkeys([*review.scores, "verifier"], ask),
    )


def reopen_unread(review: Review) -> Review:
    """Starts a round in which each specialist reads only the files that a budget kept it from reading.

    A file that spans batches is reopened whole, since an assessment does not say which part it is of.
    """
    unpaid = paths_by_specialist(assessment for assessment in review.assessments if assessment.lacked_money)
    return review.but(
        revisions=review.revisions + 1,
        assessments=without(review.assessments, unpaid),
        purpose=review.purpose.but(basis="") if review.purpose.failure else review.purpose,
        follow_ups={},
    )


def _doubted_scores(review: Review, passing: int) -> list[Assessment]:
    answered = review.answered
    return [assessment for assessment in unexplained(review, passing) if not {*assessment.keys} <= answered]


def _settled(finding: Finding, answered: set[str]) -> bool:
    # With its ruling cleared, a suggestion would be lost if the verifier could not be paid.
    slight = finding.severity == "suggestion" and not finding.lowered
    return bool(slight or finding.static or finding.fixed_in or finding.dismissal or finding.key in answered)
