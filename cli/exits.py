"""The exit codes, which scripts rely on."""

from enum import StrEnum
from typing import Annotated

from typer import Option

CHANGES_REQUESTED, BAD_USAGE, NEEDS_HUMAN, UNFINISHED, INTERRUPTED = 1, 2, 3, 4, 130


class FailOn(StrEnum):
    any = "any"
    request_changes = "request-changes"
    needs_human = "needs-human"
    never = "never"


FailOnOption = Annotated[FailOn, Option(case_sensitive=False, help="The verdicts that give a failing exit code.")]


def exit_code(verdict: str | None, fail_on: FailOn) -> int:
    if verdict == "REQUEST_CHANGES" and fail_on in (FailOn.any, FailOn.request_changes):
        return CHANGES_REQUESTED
    if verdict == "NEEDS_HUMAN" and fail_on in (FailOn.any, FailOn.needs_human):
        return NEEDS_HUMAN
    return 0
