"""Moves one job's heavy work to a process of its own, so that the jobs beside it keep the interpreter.

A thread is not enough: a parser or a regular expression holds the interpreter's lock until it returns.
"""

import asyncio
import gc
import multiprocessing
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import TypeVar

INLINE_CHARS = 300_000
"""How much a job may work through before a process repays its start."""
SWITCH_SECONDS = 0.0002

T = TypeVar("T")


def offload(chars: int, work: Callable[[], T]) -> T:
    """Runs `work`, which reads about that many characters. This blocks: call it in a thread.

    `work` and its result must pickle, and it may run twice, so it must change and log nothing. Raises
    `ChildProcessError` if the job has ended meanwhile.
    """
    child = _child.get()
    return child.run(chars, work) if child else work()


def share_interpreter(jobs: int) -> None:
    """Keeps the running event loop quick while that many jobs work in threads."""
    # After each system call the loop waits this long for a busy thread, and a small review makes thousands.
    sys.setswitchinterval(SWITCH_SECONDS)
    # The default pool is sized by the cores, so a few large jobs could fill it.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(8 * jobs))


@contextmanager
def offloading() -> Iterator[None]:
    """Gives the job in this block a process when it needs one. Outside such a block, `offload` just calls."""
    child = _Child()
    token = _child.set(child)
    try:
        yield
    finally:
        _child.reset(token)
        child.close()


class _Child:
    def __init__(self) -> None:
        self._chars, self._closed = 0, False
        self._process: BaseProcess | None = None
        self._pipe: Connection | None = None
        self._turn = threading.Lock()

    def run(self, chars: int, work: Callable[[], T]) -> T:
        self._chars += chars
        if self._chars > INLINE_CHARS:
            with self._turn:
                answer = [] if self._closed else self._ask(work)
            if self._closed:
                raise ChildProcessError("the job has ended")
            if answer:
                return answer[0]
        # What failed in the process is done here, so that it fails with its own error or is not lost.
        return work()

    def close(self) -> None:
        self._closed = True
        if process := self._process:
            process.kill()
        with self._turn:
            self._stop()

    def _ask(self, work: Callable[[], T]) -> list[T]:
        try:
            pipe = self._pipe or self._start()
            if self._closed:
                return []
            pipe.send(work)
            return list(pipe.recv())
        except (EOFError, OSError):
            self._stop()
            return []

    def _start(self) -> Connection:
        # A fork would copy the locks of the other threads.
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        with theirs:
            process = context.Process(target=_serve, args=(theirs,), daemon=True)
            process.start()
        self._process = process
        return self._pipe

    def _stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
        if self._pipe:
            self._pipe.close()
        self._process = self._pipe = None


_child: ContextVar[_Child | None] = ContextVar("child", default=None)


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(200_000)
    # The pipe ends when the daemon does, however it dies.
    with suppress(EOFError, OSError):
        while True:
            work, answer = pipe.recv(), []
            # A parser's panic is no `Exception`, and a traceback could quote the code.
            with suppress(BaseException):
                answer.append(work())
            pipe.send(answer)
