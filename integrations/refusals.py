"""Reads what a forge says when it refuses a request."""

from collections.abc import Mapping

UNSTATED_WAIT_SECONDS = 60.0
MAX_REASON_LENGTH = 200


def wait_asked(headers: Mapping[str, str]) -> float:
    """The seconds to pause for after a 429."""
    asked = headers.get("retry-after", "")
    return float(asked) if asked.isdecimal() else UNSTATED_WAIT_SECONDS


def quotable(reason: str, token: str | None) -> str:
    """The forge's reason as one short line, without the token."""
    masked = reason.replace(token, "[token]") if token else reason
    return " ".join(masked.split())[:MAX_REASON_LENGTH] or "no reason given"
