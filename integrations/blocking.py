"""Lets a task give up on a request that an SDK makes with `requests`, which blocks."""

import socket
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

from requests.adapters import HTTPAdapter

Result = TypeVar("Result")


def in_thread(work: Callable[[], Result]) -> Future[Result]:
    """Starts the work in a thread of its own. Python would wait at its exit for a thread of a pool."""
    result: Future[Result] = Future()
    result.set_running_or_notify_cancel()

    def run() -> None:
        try:
            result.set_result(work())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, name="request", daemon=True).start()
    return result


class CuttableAdapter(HTTPAdapter):
    """Makes one request at a time, which another thread can end. A timeout bounds only the wait for each byte."""

    is_cut = False
    _socket: socket.socket | None = None

    def cut(self) -> None:
        """Ends it for good, and frees the thread that waits on it."""
        self.is_cut = True
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **kwargs)
        waits_on = self._waits_on
        if "ConnectionCls" not in vars(pool):

            class Watched(pool.ConnectionCls):  # type: ignore[misc]
                def getresponse(self) -> Any:
                    waits_on(self.sock)
                    return super().getresponse()

            pool.ConnectionCls = Watched
        return pool

    def _waits_on(self, opened: socket.socket) -> None:
        self._socket = opened
        if self.is_cut:
            self.cut()
