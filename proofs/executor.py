"""Runs the tests of one review on its head, its base, or its head with a fix. A run is made once, and then cached."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext
from pathlib import Path, PurePosixPath
from typing import Protocol

from checks.secrets import Secret
from checks.sensitive_values import mask_all
from integrations.git.objects import Unreadable
from proofs.bubblewrap import Unavailable
from proofs.environments import Environment, open_environment
from proofs.files import harness, packed
from proofs.process import run_sandboxed
from proofs.results import run_of
from proofs.runners import PYTEST, Runner
from proofs.sandbox import Sandbox
from proofs.tree import node_packages, secrets_in
from review.proof import Proof, Run
from review.source import Source
from review.value import clipped, digest

MAX_SLOW_RUNS = 10
"""All runs of a review together get as long as this many may each take."""
MAX_DETAIL_LENGTH = 1_500
MAX_LINE_LENGTH = 300


class RunCache(Protocol):
    async def cached_run(self, key: str) -> Run | None: ...

    async def keep_run(self, key: str, run: Run) -> None: ...


class Executor:
    def __init__(
        self,
        shared: Sandbox,
        folders: Sequence[Path],
        source: Source,
        runs: RunCache,
        *,
        refusal: str | None = None,
        aside: Callable[[], AbstractContextManager[object]] = nullcontext,
    ) -> None:
        """With a `refusal`, nothing is run. Within `aside`, other reviews may have this one's worker."""
        self._sandbox, self._folders, self._source, self._cache = shared, folders, source, runs
        self._refusal, self._aside = refusal, aside
        self._seconds: float = shared.limits.seconds * MAX_SLOW_RUNS
        self._secrets: list[Secret] | None = None
        self._packages: list[str] | None = None

    async def runner_for(self, path: str) -> Runner:
        """The runner for a finding in this file, once it is known to work. Raises `Unavailable`."""
        environment = await self._environment(path)
        async with self._turn():
            await self._sandbox.try_out(environment)
        return environment.runner

    async def compare(self, proof: Proof, path: str) -> Proof:
        """The proof with its test run on the head and, if it fails there, on the base. Raises `Unavailable`."""
        proof = proof.but(head=await self.run(proof.test, path))
        return proof.but(base=await self.run(proof.test, path, before=True)) if proof.fails else proof

    async def run(self, test: str, path: str, *, before: bool = False, edited: Mapping[str, bytes] = {}) -> Run:
        """Runs the test of a finding in `path`, with any `edited` files in place. Raises `Unavailable`."""
        environment, archive = await self._environment(path), self._source.archive(before=before)
        assert archive
        name, paths = environment.runner.file_name(test), [path, *(file.path for file in await self._source.diff())]
        files = {**edited, name: test.encode()}
        key = digest(environment.stamp, archive.id, repr([files, paths, harness()]), length=40)
        if known := await self._cache.cached_run(key):
            return known
        command = environment.command(name, await self._own_packages(environment))
        async with self._turn():
            await self._sandbox.try_out(environment)
            try:
                finished = await run_sandboxed(command, packed(archive, files, paths), self._sandbox.limits)
            except Unreadable:
                raise Unavailable("Git cannot give all files of the code, as in a partial clone.") from None
        run = run_of(finished, environment.runner.read)
        # The base may hold other secrets, and how a test fails there is shown to nobody.
        detail = "" if before else environment.without_host_paths(run.detail)
        run = run.but(detail=detail and await self._displayable(detail))
        # What a busy machine stopped may end in time on another day.
        if not finished.stopped:
            await self._cache.keep_run(key, run)
        return run

    async def _environment(self, path: str) -> Environment:
        if self._refusal:
            raise Unavailable(self._refusal)
        ending = PurePosixPath(path).suffix.lower()
        obstacle = Unavailable(f"There is no test environment for {f'`{ending}`' if ending else 'such'} files.")
        for folder in self._folders:
            try:
                if ending in (found := await asyncio.to_thread(open_environment, folder)).runner.endings:
                    return found
            except Unavailable as error:
                obstacle = error
        raise obstacle

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[None]:
        """Waits for the sandbox, and charges the time in it to the review, however the run ends."""
        if self._seconds <= 0:
            raise Unavailable("The review's tests had used up their time.")
        with self._aside():
            async with self._sandbox.turn():
                began = time.monotonic()
                try:
                    yield
                finally:
                    self._seconds -= time.monotonic() - began

    async def _own_packages(self, environment: Environment) -> list[str]:
        if environment.runner is PYTEST:
            return []
        if self._packages is None:
            self._packages = await asyncio.to_thread(node_packages, self._source)
        return self._packages

    async def _displayable(self, detail: str) -> str:
        """A failure as it may be stored and shown."""
        if self._secrets is None:
            self._secrets = await asyncio.to_thread(secrets_in, self._source)
        return await asyncio.to_thread(_masked, detail, self._secrets)


def _masked(detail: str, secrets: Sequence[Secret]) -> str:
    for secret in secrets:
        detail = detail.replace(secret.value, secret.mask)
    detail = re.sub(r"(?<= at )0x[0-9a-f]+", "0x…", mask_all(detail, "failure.py"))
    return clipped("\n".join(clipped(line, MAX_LINE_LENGTH) for line in detail.split("\n")), MAX_DETAIL_LENGTH)
