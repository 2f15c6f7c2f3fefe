"""The audit trail, as people read it."""

from collections.abc import Sequence
from datetime import UTC, datetime

from pydantic import JsonValue

from reports import escape
from review.usage import Call
from review.value import Value


class Event(Value):
    at: datetime
    kind: str
    actor: str | None
    """The person, if it was one."""
    detail: dict[str, JsonValue]


def listing(events: Sequence[Event]) -> str:
    lines = (f"  {event.at.astimezone(UTC):%Y-%m-%d %H:%M:%S}  {event.kind:<10}  {summary(event)}" for event in events)
    return "\n".join(["Audit trail (UTC)", *map(str.rstrip, lines)])


def summary(event: Event) -> str:
    if event.kind == "call":
        call = Call.model_validate(event.detail)
        cost = "replayed" if call.replayed else f"{'about ' * call.estimated}${call.usage.cost_usd:.4f}"
        parts = [call.role, call.model, cost, *([f"for comment {call.comment}"] if call.comment else [])]
    else:
        parts = [_shown(value) for name, value in event.detail.items() if value and name not in ("head", "round")]
    return escape.flat(" · ".join([f"by {event.actor}", *parts] if event.actor else parts))


def _shown(value: JsonValue) -> str:
    """One detail as text. A list is of the findings that were open when a change ended."""
    if isinstance(value, list):
        return "still open: " + "; ".join(str(finding["title"]) for finding in value if isinstance(finding, dict))
    return str(value)
