"""The sandbox as the reviews of one process share it: one run at a time, in environments that are known to work."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from proofs.bubblewrap import Command, Limits, Unavailable
from proofs.environments import UNUSABLE, Environment
from proofs.files import packed
from proofs.process import run_sandboxed
from proofs.results import run_of

MAX_WAITING = 16
"""The most reviews that may be at the sandbox or waiting for it."""


class Sandbox:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._turn, self._waiting = asyncio.Lock(), 0
        self._working: set[str] = set()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        if self._waiting >= MAX_WAITING:
            raise Unavailable("The sandbox was busy with other reviews.")
        self._waiting += 1
        try:
            async with self._turn:
                yield
        finally:
            self._waiting -= 1

    async def try_alone(self) -> None:
        """Raises `Unavailable` unless the sandbox starts."""
        await run_sandboxed(Command(["true"]), packed(None, {"empty": b""}), Limits())

    async def try_out(self, environment: Environment) -> None:
        """Raises `Unavailable` unless a trivial test runs, and its failure is recognised."""
        if environment.stamp in self._working:
            return
        runner = environment.runner
        name = runner.file_name(runner.sample)
        finished = await run_sandboxed(
            environment.command(name), packed(None, {name: runner.sample.encode()}), Limits()
        )
        if (run := run_of(finished, runner.read)).outcome != "failed":
            cure = "Check that the folder works, and that every user may read what is in it."
            raise Unavailable(UNUSABLE, f"A trivial test in {environment.folder} gave: {run.detail[:600]}\n{cure}")
        self._working.add(environment.stamp)
