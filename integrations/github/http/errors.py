"""What an unwelcome answer from GitHub means, and what a person can do about it."""

import json
from collections.abc import Mapping
from datetime import datetime

from integrations.forge import Forbidden, NotFound, Rejected
from review.errors import AccessDenied, Outage, TercetError

UNSTATED_WAIT_SECONDS = 60.0
NO_VALID_TOKEN = "GitHub wants a valid token. Set GITHUB_TOKEN to one that has not expired."


def failure(action: str, status: int, headers: Mapping[str, str], text: str, now: datetime) -> TercetError:
    """`now` is GitHub's time."""
    said = _explanation(text)
    if _is_rate_limit(status, headers, said):
        wait = _wait(headers, now)
        return Outage("github", f"GitHub's rate limit is reached. It lifts in about {wait:.0f} s.", wait)
    if status >= 500:
        wait_asked = _wait(headers, now) if "retry-after" in headers else None
        return Outage("github", f"GitHub answered {status} to {action}. Try again later.", wait_asked)
    if status == 401:
        return AccessDenied("github", NO_VALID_TOKEN)
    if status == 403:
        needed = headers.get("x-accepted-github-permissions", "").replace("=", ": ").replace(";", " or")
        cure = f"Give the token the permission {needed}." if needed else "Check what the token may do there."
        return Forbidden(f"GitHub forbids {action} ({said}). {cure}")
    kind = {404: NotFound, 410: NotFound, 422: Rejected}.get(status, TercetError)
    return kind(f"GitHub answered {status} to {action} ({said}).")


def _is_rate_limit(status: int, headers: Mapping[str, str], said: str) -> bool:
    if status == 403:
        return "retry-after" in headers or headers.get("x-ratelimit-remaining") == "0" or "rate limit" in said.lower()
    return status == 429 or (status == 422 and "submitted too quickly" in said)


def _wait(headers: Mapping[str, str], now: datetime) -> float:
    if (asked := headers.get("retry-after", "")).isdecimal():
        return float(asked)
    if headers.get("x-ratelimit-remaining") == "0" and (reset := headers.get("x-ratelimit-reset", "")).isdecimal():
        return max(int(reset) - now.timestamp(), 0) + 1
    return UNSTATED_WAIT_SECONDS


def _explanation(text: str) -> str:
    try:
        body = json.loads(text)
        # `errors` holds strings on some endpoints and objects on others, and may be absent.
        details = [item.get("message", "") if isinstance(item, dict) else item for item in body.get("errors") or ()]
        return " ".join(": ".join(filter(None, [body["message"], *details])).split())[:200]
    except (ValueError, KeyError, AttributeError, TypeError):
        return "no reason given"
