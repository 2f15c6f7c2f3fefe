"""A review as a Code Quality report: one JSON array of Code Climate issues."""

from reports import escape, finding_text
from reports.formats.alerts import Alert, Kind, alerts
from reports.formats.fingerprints import fingerprints, rule_id
from reports.formats.json_review import Json
from review.finding import Finding, Severity
from review.record import Review
from review.value import digest

FINDING_SEVERITIES: dict[Severity, str] = {"critical": "critical", "warning": "major", "suggestion": "minor"}
ALERT_SEVERITIES: dict[Kind, str] = {
    "unfinished": "blocker",
    "needs-human": "blocker",
    "unread": "major",
    "requirement": "major",
    "notice": "info",
}


def issues(review: Review) -> list[Json]:
    """The alerts and the open findings. The format has no other place to say that a review is incomplete."""
    by_id = fingerprints(review.open_findings)
    # Every issue needs a path, even one about the whole change.
    anywhere = review.files[0].path if review.files else "."
    found = [
        *(_alert(alert, alert.path or anywhere) for alert in alerts(review)),
        *(_finding(finding, by_id[finding.id]) for finding in review.open_findings),
    ]
    return list({issue["fingerprint"]: issue for issue in found}.values())


def _alert(alert: Alert, path: str) -> Json:
    text = f"Needs a person: {alert.text}" if alert.kind == "needs-human" else alert.text
    return {
        "type": "issue",
        "check_name": f"tercet/{alert.kind}",
        "description": escape.flat(text),
        "severity": ALERT_SEVERITIES[alert.kind],
        "fingerprint": digest(alert.kind, alert.subject),
        "location": {"path": path, "lines": {"begin": 1, "end": 1}},
    }


def _finding(finding: Finding, fingerprint: str) -> Json:
    # Removed lines have no number in the file as it now is.
    begin, end = (finding.line, finding.end_line) if finding.side == "new" else (1, 1)
    return {
        "type": "issue",
        "check_name": rule_id(finding),
        "description": escape.flat(f"{finding.title.rstrip('.')}. {finding_text.body(finding)}"),
        "severity": FINDING_SEVERITIES[finding.weight],
        "fingerprint": fingerprint,
        "location": {"path": finding.path, "lines": {"begin": begin, "end": end}},
    }
