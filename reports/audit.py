"""The plain words of an audit's coverage and measures. Nothing here is escaped yet."""

from typing import Any

from review.audit import Audit, Evidence, Measure

SHOWN = 5
"""Pieces of evidence for each measure. The JSON has them all."""


def coverage(audit: Audit) -> list[str]:
    return [
        f"{name.capitalize()}: {each.read:,} of {each.of:,} ({int(each.percent)}%)"
        + ("" if each.gate is None else f", {'short of' if each.short else 'meets'} the {each.gate:g}% gate")
        for name, each in audit.coverage.items()
    ]


def heading(measure: Measure) -> str:
    return f"{measure.name}: {len(measure.evidence):,}, grade {measure.grade}"


def evidence(measure: Measure) -> list[str]:
    rest = len(measure.evidence) - SHOWN
    return [*map(_place, measure.evidence[:SHOWN]), *([f"and {rest:,} more"] if rest > 0 else [])]


def document(audit: Audit) -> dict[str, Any]:
    return {
        "focus": list(audit.focus),
        "shortfall": audit.shortfall,
        "coverage": {
            name.replace("-", "_").replace(" ", "_"): {
                "read": each.read,
                "of": each.of,
                "percent": round(each.percent, 1),
                "gate": each.gate,
            }
            for name, each in audit.coverage.items()
        },
        "measures": [
            {
                "name": each.name,
                "count": len(each.evidence),
                "grade": each.grade,
                "evidence": [{"path": e.path, "line": e.line, "note": e.note} for e in each.evidence],
            }
            for each in audit.measures
        ],
    }


def _place(each: Evidence) -> str:
    return f"{each.path}:{each.line} {each.note}".strip()
