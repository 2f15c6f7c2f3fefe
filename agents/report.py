"""The form of a specialist's answer."""

from typing import Literal

from pydantic import BaseModel, Field

from agents.tools import Toolbox
from review.intent import Requirement, RequirementsCheck
from review.policy.requirements import passed_over, requirements_basis
from review.record import Review
from review.value import AnyCase, LineHint, Text

MAX_REQUIREMENTS = 12


class Claim(BaseModel):
    path: Text
    line: LineHint
    quote: Text
    severity: AnyCase[Literal["critical", "warning", "suggestion"]]
    title: Text
    message: Text


class Stated(BaseModel):
    text: Text
    source: Text = ""
    reason: Text = ""
    state: AnyCase[Literal["met", "not_met", "not_checkable"]]


class Report(BaseModel):
    findings: list[Claim]
    score: int = Field(ge=0, le=10, strict=True)
    overview: Text = ""
    requirements: list[Stated] = []


def requirements_check(review: Review, report: Report, toolbox: Toolbox | None) -> RequirementsCheck:
    issues = {f"#{issue.number}" for issue in review.intent.issues}
    requirements = [
        Requirement(
            text=" ".join(stated.text.split())[:300],
            source=stated.source.strip() if stated.source.strip() in issues else "description",
            state=stated.state,
            reason=stated.reason.strip()[:500],
        )
        for stated in report.requirements
        if stated.text.strip()
    ]
    requirements += passed_over(review.purpose, requirements)
    kept = sorted(requirements, key=lambda requirement: requirement.state != "not_met")[:MAX_REQUIREMENTS]
    return RequirementsCheck(
        requirements=tuple(dict.fromkeys(requirement for requirement in requirements if requirement in kept)),
        basis=requirements_basis(review),
        lookups=toolbox.lookups if toolbox else (),
    )
