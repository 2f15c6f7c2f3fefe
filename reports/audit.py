"""The plain words of an audit's coverage and measures. Nothing here is escaped yet."""

from typing import Any

from review.audit import Audit, Evidence, Measure

MAX_EVIDENCE = 5
"""The most pieces of evidence shown for each measure. The JSON has them all."""


def coverage(audit: Audit) -> list[str]:
    return [
        f"{name.capitalize()}: {share.read:,} of {share.of:,} ({int(share.percent)}%)"
        + ("" if share.gate is None else f", {'short of' if share.short else 'meets'} the {share.gate:g}% gate")
        for name, share in audit.coverage.items()
    ]


def heading(measure: Measure) -> str:
    return f"{measure.name}: {len(measure.evidence):,}, grade {measure.grade}"


def evidence(measure: Measure) -> list[str]:
    rest = len(measure.evidence) - MAX_EVIDENCE
    return [*map(_place, measure.evidence[:MAX_EVIDENCE]), *([f"and {rest:,} more"] if rest > 0 else [])]


def document(audit: Audit) -> dict[str, Any]:
    return {
        "focus": list(audit.focus),
        "shortfall": audit.shortfall,
        "coverage": {
            name.replace("-", "_").replace(" ", "_"): {
                "read": share.read,
                "of": share.of,
                "percent": round(share.percent, 1),
                "gate": share.gate,
            }
            for name, share in audit.coverage.items()
        },
        "measures": [
            {
                "name": measure.name,
                "count": len(measure.evidence),
                "grade": measure.grade,
                "evidence": [{"path": item.path, "line": item.line, "note": item.note} for item in measure.evidence],
            }
            for measure in audit.measures
        ],
    }


def _place(item: Evidence) -> str:
    return f"{item.path}:{item.line} {item.note}".strip()
