"""Parses all that the cache lacks, in worker processes, so that a crash or a hang costs one file's facts."""

import math
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from multiprocessing.connection import Connection, wait

from codemap.facts import Facts
from codemap.index import Index
from codemap.store import pack
from review.errors import TercetError

MAX_SECONDS = 30.0
"""The CPU time for one file. It is not wall time, so that a busy machine loses nothing."""
FILES_PER_WORKER = 50
"""The fewest files that repay the start of a worker."""
FILES_PER_WRITE = 200


def build(index: Index, progress: Callable[[int, int], None] | None = None, max_seconds: float = MAX_SECONDS) -> int:
    """Fills the cache, and returns how many files it parsed. `progress` is told how many are done, and of how many."""
    by_key = {index.key(path): path for path in index.paths if not index.is_absent(path)}
    paths = sorted(by_key[key] for key in index.store.missing(by_key))
    packed: dict[str, bytes] = {}
    parsed = 0
    with closing(workers := _Workers(index, max_seconds)):
        for done, (path, facts) in enumerate(workers.parse(paths), 1):
            if facts:
                packed[index.key(path)] = facts
                parsed += 1
            if done % FILES_PER_WRITE == 0 or done == len(paths):
                index.store.put(packed)
                packed.clear()
            if progress:
                progress(done, len(paths))
    return parsed


class _Workers:
    """Parser processes that each hold one file at a time.

    A pool from the standard library cannot tell which file ended a worker.
    """

    def __init__(self, index: Index, max_seconds: float) -> None:
        self._index, self._max_seconds = index, max_seconds
        self._processes: dict[Connection, multiprocessing.process.BaseProcess] = {}
        self._holding: dict[Connection, str] = {}

    def parse(self, paths: Sequence[str]) -> Iterator[tuple[str, bytes]]:
        """Yields each file's packed facts, which are empty where its language is unusable."""
        waiting = list(paths)
        for _ in range(min(_cores(), math.ceil(len(paths) / FILES_PER_WORKER))):
            self._start()
        while self._processes:
            for pipe in wait(list(self._processes)):
                assert isinstance(pipe, Connection)
                path = self._holding.pop(pipe, None)
                try:
                    facts = pipe.recv_bytes()
                except (EOFError, OSError):
                    if path is None:
                        raise TercetError("A parser could not start. Check the free memory, or reinstall.") from None
                    hung = self._stop(pipe) == -signal.SIGPROF
                    facts = pack(Facts(fault="too slow to parse" if hung else "the parser crashed"))
                    if waiting:
                        self._start()
                else:
                    self._assign_next(pipe, waiting)
                if path is not None:
                    yield path, facts

    def close(self) -> None:
        for pipe in list(self._processes):
            self._stop(pipe)

    def _start(self) -> None:
        from codemap.parsing.worker import work  # A warm cache need not load the parsers.

        # A fork would copy the locks of the caller's other threads.
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        with theirs:
            process = context.Process(target=work, args=(theirs, self._index.registry, self._max_seconds), daemon=True)
            process.start()
        self._processes[ours] = process

    def _assign_next(self, pipe: Connection, waiting: list[str]) -> None:
        if not waiting:
            self._stop(pipe)
            return
        self._holding[pipe] = path = waiting.pop()
        content = self._index.tree.read(path)
        with suppress(OSError):
            pipe.send((path, content))

    def _stop(self, pipe: Connection) -> int | None:
        process = self._processes.pop(pipe)
        process.kill()
        process.join()
        pipe.close()
        return process.exitcode


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
