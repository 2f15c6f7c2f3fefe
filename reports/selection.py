"""Which of a review's findings and files each section of a report lists."""

from collections import defaultdict
from typing import Literal

from review.finding import Dismissal, DismissalKind, Finding
from review.record import Review


def lean_paths(review: Review) -> list[str]:
    lean = {path for assessment in review.assessments if assessment.lean for path in assessment.patches}
    return [file.path for file in review.files if file.state == "reviewed" and file.path in lean]


def shown_findings(review: Review) -> list[Finding]:
    """The open findings. None points to the fix of a finding that is no longer among them."""
    findings = review.open_findings
    ids = {None, *(finding.id for finding in findings)}
    return [finding if finding.shares_fix in ids else finding.but(shares_fix=None) for finding in findings]


def closed(review: Review) -> list[Finding]:
    """The findings that no longer count, but for the suggestions that did not pass verification."""

    def withheld(finding: Finding) -> bool:
        return finding.severity == "suggestion" and (finding.ruled("refuted") or finding.ruled("uncertain"))

    findings = (finding for finding in review.findings if not (finding.is_open or withheld(finding)))
    return sorted(findings, key=lambda finding: finding.order)


def fixed(review: Review) -> list[Finding]:
    """The findings that this head fixed."""
    return [
        finding for finding in closed(review) if finding.fixed_in == review.change.head and not finding.is_dismissed
    ]


def dismissed(review: Review, kind: DismissalKind) -> list[tuple[Finding, Dismissal]]:
    ordered = sorted(review.findings, key=lambda finding: finding.order)
    aside = [finding for finding in ordered if (finding.is_waived if kind == "waived" else finding.is_dismissed)]
    return [(finding, finding.dismissal) for finding in aside if finding.dismissal]


def ruled(review: Review, kind: Literal["refuted", "preexisting"]) -> list[Finding]:
    return [finding for finding in closed(review) if finding.ruled(kind)]


def paths_by_reason(review: Review, state: Literal["excluded", "unreviewed"]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for file in review.files:
        if file.state == state:
            groups[file.reason or "no reason recorded"].append(file.path)
    return dict(groups)
