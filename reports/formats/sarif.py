"""A review as SARIF 2.1.0."""

import re
from importlib.metadata import version
from urllib.parse import quote

from reports import finding_text
from reports.formats.alerts import Alert, alerts
from reports.formats.fingerprints import fingerprints, rule_id
from reports.formats.json_review import Json
from review.finding import Finding, Severity
from review.fix import as_diff
from review.record import Review

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
LEVELS: dict[Severity, str] = {"critical": "error", "warning": "warning", "suggestion": "note"}


def log(review: Review) -> Json:
    findings, change = review.open_findings, review.change
    by_id = fingerprints(findings)
    run = {
        "tool": {
            "driver": {
                "name": "Tercet",
                "version": version("tercet"),
                "rules": list({rule_id(finding): _rule(finding) for finding in findings}.values()),
            }
        },
        "invocations": [_invocation(review)],
        # `upload-sarif` refuses a run without the list. Code scanning closes no alert for one that did not succeed.
        "results": [_result(finding, by_id[finding.id]) for finding in findings],
        "properties": {
            "review": review.id,
            "head": change.head,
            "status": review.status,
            "verdict": review.current_verdict,
            "reason": review.reason,
            "model": review.model,
            **({"overview": review.overview} if review.overview else {}),
        },
    }
    if change.url:
        repository = re.sub(r"(/-)?/[^/]+/\d+$", "", change.url)
        run["versionControlProvenance"] = [{"repositoryUri": repository, "revisionId": change.head}]
    return {"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}


def _invocation(review: Review) -> Json:
    found = alerts(review)
    return {
        "executionSuccessful": not any(alert.is_error for alert in found),
        "toolExecutionNotifications": [_notification(alert) for alert in found],
    }


def _notification(alert: Alert) -> Json:
    place = {"locations": [_location(alert.path)]} if alert.path else {}
    return {"level": "error" if alert.is_error else "warning", "message": _message(alert.text), **place}


def _message(text: str) -> Json:
    """A message with links escaped: even in plain text, viewers make a link of `[words](target)`."""
    return {"text": text.replace("[", r"\[").replace("]", r"\]") if "](" in text else text}


def _rule(finding: Finding) -> Json:
    name = rule_id(finding)
    about = f"Found by the {name} specialist" if name == finding.specialist else f"Found by {name}"
    return {"id": name, "shortDescription": {"text": about}, "properties": {"tags": [finding.specialist]}}


def _result(finding: Finding, fingerprint: str) -> Json:
    region = {"startLine": finding.line, "endLine": finding.end_line, "snippet": {"text": finding.quote}}
    return {
        "ruleId": rule_id(finding),
        "level": LEVELS[finding.weight],
        "message": _message(f"{finding.title.rstrip('.')}.\n\n{finding_text.body(finding)}"),
        # Removed lines have no number in the file as it now is.
        "locations": [_location(finding.path, region if finding.side == "new" else None)],
        "partialFingerprints": {"tercet/v1": fingerprint},
        "properties": {"id": finding.id, "specialist": finding.specialist, "imported": list(finding.imported)}
        | ({"patch": as_diff(finding.edits)} if finding.edits else {}),
    }


def _location(path: str, region: Json | None = None) -> Json:
    artifact = {"artifactLocation": {"uri": quote(path), "uriBaseId": "%SRCROOT%"}}
    return {"physicalLocation": artifact | ({"region": region} if region else {})}
