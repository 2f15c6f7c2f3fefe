"""Runs one command in the sandbox, stops it at a cap, and leaves no process behind."""

import asyncio
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Any, NamedTuple

import psutil

from integrations.tasks import all_of, first_of
from proofs.bubblewrap import MB, READY, Command, Limits, Unavailable, launch_of
from review.english import count

WATCH_SECONDS = 0.1
NAMESPACES = (
    "It needs bubblewrap 0.8 or later, and user namespaces: on Ubuntu an AppArmor profile for bwrap, "
    "and in Docker a seccomp profile that allows them. See docs/proofs.md."
)


class Finished(NamedTuple):
    report: str
    output: str
    stopped: str | None
    """Says which cap it was stopped at."""


async def run_sandboxed(command: Command, files: AsyncGenerator[bytes, None], limits: Limits) -> Finished:
    """Runs the command on `files`, which yields tar archives to unpack inside the sandbox. Raises `Unavailable`."""
    try:
        with launch_of(command, limits) as (arguments, descriptors):
            # The sandbox dies with the thread that starts it, so that must be the event loop's.
            process = await asyncio.create_subprocess_exec(
                *arguments, env={}, pass_fds=descriptors, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True
            )
    except OSError as error:
        raise Unavailable("The sandbox does not start.", f"{error}.") from None
    running = _Running(process, limits)
    await running.finish(files)
    report, output = (bytes(data).decode(errors="replace") for data in (running.report, running.output))
    if running.report.startswith(READY):
        return Finished(report[len(READY) :], output, running.stopped)
    if running.stopped or output.startswith("tar: "):
        cause = f"The code could not be unpacked within {limits.disk // MB} MB and {count(limits.seconds, 'second')}."
        raise Unavailable(cause, output.partition("\n")[0])
    raise Unavailable("The sandbox does not start.", f"{output.strip().rstrip('.')}.\n{NAMESPACES}")


class _Running:
    def __init__(self, process: Process, limits: Limits) -> None:
        self._process, self._limits = process, limits
        self.report, self.output = bytearray(), bytearray()
        self.stopped: str | None = None

    async def finish(self, files: AsyncGenerator[bytes, None]) -> None:
        assert self._process.stdout
        assert self._process.stderr
        streams = (self._read(self._process.stdout, self.report), self._read(self._process.stderr, self.output))
        ended = asyncio.ensure_future(all_of([*streams, self._process.wait()]))
        try:
            await first_of(all_of([self._feed(files), asyncio.shield(ended)]), self._watch())
        finally:
            await self._kill(ended)

    async def _feed(self, files: AsyncGenerator[bytes, None]) -> None:
        assert self._process.stdin
        try:
            async with aclosing(files):
                with suppress(ConnectionError):
                    async for chunk in files:
                        self._process.stdin.write(chunk)
                        await self._process.stdin.drain()
        finally:
            self._process.stdin.close()

    async def _read(self, stream: asyncio.StreamReader, into: bytearray) -> None:
        while chunk := await stream.read(MB):
            if len(into) + len(chunk) > self._limits.output:
                self.stopped = self.stopped or f"It was stopped for writing over {self._limits.output // MB} MB."
            into += chunk[: self._limits.output - len(into)]

    async def _watch(self) -> None:
        """Returns when a cap is reached."""
        try:
            async with asyncio.timeout(self._limits.seconds):
                while not self.stopped:
                    await asyncio.sleep(WATCH_SECONDS)
                    if await asyncio.to_thread(self._memory) > self._limits.memory:
                        self.stopped = f"It was stopped for using over {self._limits.memory // MB:,} MB of memory."
        except TimeoutError:
            self.stopped = f"It was stopped after {count(self._limits.seconds, 'second')}."

    async def _kill(self, ended: asyncio.Future[Any]) -> None:
        """Kills from the inside. Bubblewrap then ends by itself, and only after the last process has."""
        while not ended.done():
            for process in self._inside():
                with suppress(psutil.Error):
                    process.kill()
            await asyncio.wait([ended], timeout=WATCH_SECONDS)

    def _memory(self) -> int:
        total = 0
        for process in self._inside():
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total

    def _inside(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            if self._process.returncode is None:
                return psutil.Process(self._process.pid).children(recursive=True)
        return []
