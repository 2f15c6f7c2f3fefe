from review.assessment import Assessment
from review.change import Change
from review.diff import FileDiff, Hunk, Line
from review.finding import Finding, Ruling
from review.record import FileState, Review

NAMES = ("security", "quality", "tests")


def found(specialist, severity="warning", ruling="confirmed", **fields):
    plain = {"id": f"{specialist}-{severity}", "path": "a.py", "line": 2, "end_line": 2, "title": "It fails"}
    plain |= {"message": "", "quote": "return fetch(prices)"}
    return Finding(specialist=specialist, severity=severity, ruling=ruling and Ruling(kind=ruling), **plain | fields)


def reviewed(scores, findings=(), state="reviewed", sensitive=False):
    """A score of None is a specialist that failed."""
    assessments = [
        Assessment(
            specialist=name,
            patches={"a.py": "patch"},
            score=score,
            failure="it refused" if score is None else None,
            claims={each.id: each.severity for each in findings if each.specialist == name},
        )
        for name, score in zip(NAMES, scores, strict=True)
    ]
    files = [FileState(path="a.py", state=state, sensitive=sensitive)]
    return Review(change=Change(repository="shop", head="h"), assessments=assessments, findings=findings, files=files)


def added(path, texts):
    lines = tuple(Line("+", None, n, text) for n, text in enumerate(texts, 1))
    return FileDiff(path, "added", (Hunk(lines),), fingerprint=repr(lines))
