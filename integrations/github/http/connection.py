"""PyGithub's connection, made to hold back a write that has become stale, and to be cut from another thread."""

import math
import socket
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, cast
from urllib.parse import urlsplit

from github.Requester import HTTPSRequestsConnectionClass, RequestsResponse
from requests.adapters import HTTPAdapter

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
        self._is_cut = False
        self._socket: socket.socket | None = None
        self.session.mount(f"{url.scheme}://", _Adapter(self))

    def getresponse(self) -> RequestsResponse:
        self.ensure_in_time()
        if isinstance(self.input, str):
            self.input = cast(Any, _Body(self.input.encode(), self))
        return super().getresponse()

    def cut(self) -> None:
        """Ends it for good, and frees the thread that waits on it. A timeout bounds only the wait for each byte."""
        self._is_cut = True
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def waits_on(self, opened: socket.socket) -> None:
        self._socket = opened
        if self._is_cut:
            self.cut()

    def ensure_in_time(self) -> None:
        if self._is_cut or time.monotonic() > self.deadline:
            raise Stale


class _Adapter(HTTPAdapter):
    """Tells a connection which socket its answer comes on."""

    def __init__(self, connection: Connection) -> None:
        super().__init__()
        self._connection = connection

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **kwargs)
        waits_on = self._connection.waits_on
        if "ConnectionCls" not in vars(pool):

            class Watched(pool.ConnectionCls):  # type: ignore[misc]
                def getresponse(self) -> Any:
                    waits_on(self.sock)
                    return super().getresponse()

            pool.ConnectionCls = Watched
        return pool


class _Body:
    """Looks at the clock once the connection is open and only the socket is left to pass."""

    def __init__(self, data: bytes, connection: Connection) -> None:
        self._data, self._connection = data, connection

    def __len__(self) -> int:
        return len(self._data)

    def __iter__(self) -> Iterator[bytes]:
        self._connection.ensure_in_time()
        yield self._data
