"""A review as SARIF 2.1.0."""

from collections import Counter
from collections.abc import Sequence
from importlib.metadata import version
from urllib.parse import quote

from reports import wording
from reports.formats.json_review import Json
from review.finding import Finding, Severity
from review.fix import as_diff
from review.record import Review
from review.value import digest

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
LEVELS: dict[Severity, str] = {"critical": "error", "warning": "warning", "suggestion": "note"}


def log(review: Review) -> Json:
    findings, change = review.open_findings, review.change
    fingerprints = _fingerprints(findings)
    run = {
        "tool": {
            "driver": {
                "name": "Tercet",
                "version": version("tercet"),
                "rules": list({_rule_id(finding): _rule(finding) for finding in findings}.values()),
            }
        },
        "invocations": [_invocation(review)],
        # `upload-sarif` refuses a run without the list. Code scanning closes no alert for one that did not succeed.
        "results": [_result(finding, fingerprints[finding.id]) for finding in findings],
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
        repository = change.url.rpartition("/pull/")[0] or change.url
        run["versionControlProvenance"] = [{"repositoryUri": repository, "revisionId": change.head}]
    return {"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}


def _ended(review: Review) -> bool:
    return review.status in ("done", "awaiting_human", "skipped")


def _invocation(review: Review) -> Json:
    errors = [] if _ended(review) else [_notification("error", f"{wording.headline(review)}. {review.reason}".strip())]
    errors += [
        _notification("error", f"The {name} specialist did not finish: {why}") for name, why in review.failures.items()
    ]
    errors += [
        _notification("error", f"Not read: {file.reason}") | {"locations": [_location(file.path)]}
        for file in review.files
        if file.state == "unreviewed"
    ]
    waiting = [review.reason] if review.current_verdict == "NEEDS_HUMAN" else []
    errors[:0] = [_notification("error", review.shortfall)] if review.shortfall else []
    unmet = [f"Requirement not met: {wording.requirement(stated)}" for stated in review.purpose.unmet]
    remarks = (*waiting, *wording.caveats(review), *wording.notices(review), *unmet)
    warnings = [_notification("warning", text) for text in remarks]
    return {"executionSuccessful": not errors, "toolExecutionNotifications": errors + warnings}


def _notification(level: str, text: str) -> Json:
    return {"level": level, "message": _message(text)}


def _message(text: str) -> Json:
    """A message with links escaped: even in plain text, viewers make a link of `[words](target)`."""
    return {"text": text.replace("[", r"\[").replace("]", r"\]") if "](" in text else text}


def _rule_id(finding: Finding) -> str:
    return finding.check or (finding.imported[0] if finding.foreign else finding.specialist)


def _rule(finding: Finding) -> Json:
    name = _rule_id(finding)
    about = f"Found by the {name} specialist" if name == finding.specialist else f"Found by {name}"
    return {"id": name, "shortDescription": {"text": about}, "properties": {"tags": [finding.specialist]}}


def _result(finding: Finding, fingerprint: str) -> Json:
    region = {"startLine": finding.line, "endLine": finding.end_line, "snippet": {"text": finding.quote}}
    return {
        "ruleId": _rule_id(finding),
        "level": LEVELS[finding.weight],
        "message": _message(f"{finding.title.rstrip('.')}.\n\n{wording.account(finding)}"),
        # Removed lines have no number in the file as it now is.
        "locations": [_location(finding.path, region if finding.side == "new" else None)],
        "partialFingerprints": {"tercet/v1": fingerprint},
        "properties": {"id": finding.id, "specialist": finding.specialist, "imported": list(finding.imported)}
        | ({"patch": as_diff(finding.edits)} if finding.edits else {}),
    }


def _location(path: str, region: Json | None = None) -> Json:
    artifact = {"artifactLocation": {"uri": quote(path), "uriBaseId": "%SRCROOT%"}}
    return {"physicalLocation": artifact | ({"region": region} if region else {})}


def _fingerprints(findings: Sequence[Finding]) -> dict[str, str]:
    """Each finding's fingerprint by id, made of its path and code.

    Findings on equal code are told apart by their order in the file.
    """
    seen: Counter[str] = Counter()
    fingerprints = {}
    for finding in sorted(findings, key=lambda finding: (finding.line, _rule_id(finding))):
        code = digest(finding.path, finding.side, "".join(finding.quote.split()))
        seen[code] += 1
        fingerprints[finding.id] = f"{code}:{seen[code]}"
    return fingerprints
