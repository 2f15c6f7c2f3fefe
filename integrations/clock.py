"""A server's time, which may not be this machine's."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime


class ServerClock:
    """It is this machine's until the server has answered."""

    def __init__(self) -> None:
        self._ahead = timedelta()

    def set_by(self, headers: Mapping[str, str]) -> None:
        if stated := stated_time(headers):
            self._ahead = stated - datetime.now(UTC)

    def now(self) -> datetime:
        return datetime.now(UTC) + self._ahead


def stated_time(headers: Mapping[str, str]) -> datetime | None:
    try:
        stated = parsedate_to_datetime(headers.get("date", ""))
    except ValueError:
        return None
    return stated if stated.tzinfo else stated.replace(tzinfo=UTC)
