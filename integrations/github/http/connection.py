"""PyGithub's connection, made to hold back a write that has become stale, and to be cut from another thread."""

import math
import time
from collections.abc import Iterator
from typing import Any, cast
from urllib.parse import urlsplit

from github.Requester import HTTPSRequestsConnectionClass, RequestsResponse

from integrations.blocking import CuttableAdapter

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
        self.cuttable = CuttableAdapter()
        self.session.mount(f"{url.scheme}://", self.cuttable)

    def getresponse(self) -> RequestsResponse:
        self.ensure_in_time()
        if isinstance(self.input, str):
            self.input = cast(Any, _Body(self.input.encode(), self))
        return super().getresponse()

    def ensure_in_time(self) -> None:
        if self.cuttable.is_cut or time.monotonic() > self.deadline:
            raise Stale


class _Body:
    """Looks at the clock once the connection is open and only the socket is left to pass."""

    def __init__(self, data: bytes, connection: Connection) -> None:
        self._data, self._connection = data, connection

    def __len__(self) -> int:
        return len(self._data)

    def __iter__(self) -> Iterator[bytes]:
        self._connection.ensure_in_time()
        yield self._data
