"""Hits that need no model's judgement, as confirmed findings."""

from collections.abc import Iterable, Mapping, Sequence

from review.diff import FileDiff
from review.finding import Finding, Hit, Ruling
from review.findings.duplicates import finding_id
from review.findings.locate import Placement, at_lines


def as_findings(hits: Iterable[Hit], masked_diff: Sequence[FileDiff]) -> list[Finding]:
    files = {file.path: file for file in masked_diff}
    return [
        Finding(
            id=finding_id(hit.path, hit.line, hit.specialist, hit.check + (hit.leak.fingerprint if hit.leak else "")),
            specialist=hit.specialist,
            severity=hit.severity if hit.strength == "certain" else "warning",
            path=hit.path,
            title=hit.title,
            message=hit.message,
            check=hit.check,
            certain=hit.strength == "certain",
            ruling=Ruling(kind="confirmed", reason=f"Found by the static check {hit.check}."),
            leak=hit.leak,
            **_placement(hit, files)._asdict(),
        )
        for hit in hits
    ]


def _placement(hit: Hit, files: Mapping[str, FileDiff]) -> Placement:
    if hit.quote is not None:
        return Placement(hit.line, hit.end_line, hit.quote, hit.side, "outside")
    return at_lines(files[hit.path], hit.line, hit.end_line, hit.side)
