"""The output of `ocr review --format json`."""

from pydantic import AliasPath, Field

from review.finding import Severity
from review.findings.imported import Claim, Import
from review.value import Value

TOOL = "OpenCodeReview"
SEVERITIES: dict[str, Severity] = {"critical": "critical", "low": "suggestion"}
SPECIALISTS = {"security": "security", "test": "tests"}
SUGGESTION_CATEGORIES = ("style", "documentation")
UNFINISHED = ("failed", "partial", "completed_with_errors")


class _Comment(Value):
    path: str
    content: str
    existing_code: str = ""
    start_line: int = 0
    end_line: int = 0
    category: str = ""
    severity: str = ""


class _Output(Value):
    status: str
    comments: tuple[_Comment, ...] | None
    head: str | None = Field(None, validation_alias=AliasPath("manifest", "input", "resolved_head"))


def read(document: object, file: str) -> Import:
    output = _Output.model_validate(document)
    claims = tuple(map(_claim, output.comments or ()))
    return Import(file=file, tool=TOOL, revision=output.head, complete=output.status not in UNFINISHED, claims=claims)


def _claim(comment: _Comment) -> Claim:
    category = comment.category.lower()
    severity = SEVERITIES.get(comment.severity.lower(), "warning")
    return Claim(
        source=TOOL,
        paths=(comment.path,),
        line=comment.start_line,
        end_line=max(comment.start_line, comment.end_line),
        quote=comment.existing_code,
        message=comment.content,
        severity="suggestion" if category in SUGGESTION_CATEGORIES else severity,
        specialist=SPECIALISTS.get(category, "quality"),
    )
