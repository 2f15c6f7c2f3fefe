"""What `tercet doctor` found."""

from collections.abc import Sequence
from typing import Literal

from rich.text import Text

from reports.escape import visible
from review.english import count
from review.value import Value

STYLES = {"ok": "green", "failed": "bold red", "skipped": "dim"}


class Check(Value):
    name: str
    status: Literal["ok", "failed", "skipped"]
    detail: str
    """For a failure, its cause and what to do."""


def healthy(checks: Sequence[Check]) -> bool:
    return all(check.status != "failed" for check in checks)


def document(checks: Sequence[Check]) -> dict[str, object]:
    return {"ok": healthy(checks), "checks": [check.model_dump() for check in checks]}


def line(check: Check) -> Text:
    detail = "\n         ".join(map(visible, check.detail.split("\n")))
    return Text.assemble((f"{check.status:<9}", STYLES[check.status]), (f"{visible(check.name)}: ", "bold"), detail)


def conclusion(checks: Sequence[Check]) -> str:
    failed = sum(check.status == "failed" for check in checks)
    return f"{count(failed, 'check')} failed." if failed else "No check failed."
