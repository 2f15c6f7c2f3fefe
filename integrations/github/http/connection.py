"""PyGithub's connection, made to hold back a write that has become stale."""

import math
import time
from collections.abc import Iterator
from typing import Any, cast
from urllib.parse import urlsplit

from github.Requester import HTTPSRequestsConnectionClass, RequestsResponse

TIMEOUT_SECONDS = 30


class Stale(Exception):
    """The write was not sent, because the right to it may have passed on since it was checked."""


class Connection(HTTPSRequestsConnectionClass):
    """It retries nothing, since a write that failed may have been stored."""

    def __init__(self, api_url: str) -> None:
        url = urlsplit(api_url)
        super().__init__(url.hostname or "", url.port or {"http": 80}.get(url.scheme), timeout=TIMEOUT_SECONDS)
        self.protocol = url.scheme
        self.deadline = math.inf
        """For the next request to leave by, on the monotonic clock."""

    def getresponse(self) -> RequestsResponse:
        _ensure_before(self.deadline)
        if isinstance(self.input, str):
            self.input = cast(Any, _Body(self.input.encode(), self.deadline))
        return super().getresponse()


class _Body:
    """Looks at the clock once the connection is open and only the socket is left to pass."""

    def __init__(self, data: bytes, deadline: float) -> None:
        self._data, self._deadline = data, deadline

    def __len__(self) -> int:
        return len(self._data)

    def __iter__(self) -> Iterator[bytes]:
        _ensure_before(self._deadline)
        yield self._data


def _ensure_before(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise Stale
