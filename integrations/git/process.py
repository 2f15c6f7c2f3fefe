"""Git as a child process that never prompts and never outlives its caller."""

import asyncio
import os
import signal
import subprocess
from asyncio.subprocess import PIPE, Process
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from integrations.text import decode_narrow
from review.errors import BadInput, TercetError

# These say where git and its settings are, and how to reach a server. Other GIT_* variables are dropped.
INHERITED = ("GIT_EXEC_PATH", "GIT_CONFIG_", "GIT_SSL_", "GIT_PROXY_", "GIT_HTTP_PROXY_", "GIT_CEILING_DIRECTORIES")
ENVIRONMENT = {
    "LC_ALL": "C",
    "GIT_ASKPASS": "",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
}
SETTINGS = {"core.hooksPath": os.devnull, "core.fsmonitor": "false"}
NOT_FOUND = "git was not found. Install it, and make sure that it is on PATH."


class Result(NamedTuple):
    code: int
    output: bytes
    errors: str
    cut_short: bool

    @property
    def reason(self) -> str:
        """The line of git's complaint that says most."""
        lines = self.errors.strip().split("\n")
        line = next((line for line in lines if line.startswith(("fatal: ", "error: "))), lines[0])
        return line.removeprefix("fatal: ").removeprefix("error: ").rstrip(". \r")[:300] or f"exit code {self.code}"


@dataclass(frozen=True)
class Git:
    folder: Path
    env: Mapping[str, str] = field(default_factory=dict)
    settings: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Passed by environment, where other users cannot read them."""
    keep_open: tuple[int, ...] = ()

    def configured(self, settings: Mapping[str, str]) -> "Git":
        return replace(self, settings={**self.settings, **settings})

    async def output(self, *args: str, stdin: bytes = b"") -> bytes:
        result = await self.run(*args, stdin=stdin)
        if result.code:
            raise TercetError(f"git {args[0]} failed: {result.reason}.")
        return result.output

    async def run(self, *args: str | bytes, stdin: bytes = b"", limit: int | None = None) -> Result:
        """Runs git to its end, or stops it as soon as it has written more than `limit` bytes."""
        process = await self.start(*args)
        assert process.stdin
        assert process.stderr
        errors = asyncio.create_task(process.stderr.read())
        try:
            process.stdin.write(stdin)
            process.stdin.close()
            output = await _read(process, limit)
            cut_short = limit is not None and len(output) > limit
            if not cut_short:
                await process.wait()
        finally:
            await stop(process)
            complaint = await errors
        return Result(await process.wait(), output, decode_narrow(complaint), cut_short)

    async def start(self, *args: str | bytes, stderr: int = PIPE) -> Process:
        try:
            return await asyncio.create_subprocess_exec(
                *("git", "-C", self.folder, *args),
                env=self._environment(),
                stdin=PIPE,
                stdout=PIPE,
                stderr=stderr,
                pass_fds=self.keep_open,
                start_new_session=True,
            )
        except FileNotFoundError:
            raise BadInput(NOT_FOUND) from None

    def start_blocking(self, *args: str | bytes, stderr: int = PIPE) -> subprocess.Popen[bytes]:
        try:
            return subprocess.Popen(
                ("git", "-C", self.folder, *args), env=self._environment(), stdin=PIPE, stdout=PIPE, stderr=stderr
            )
        except FileNotFoundError:
            raise BadInput(NOT_FOUND) from None

    def _environment(self) -> dict[str, str]:
        env = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k.startswith(INHERITED)}
        env |= {**ENVIRONMENT, **self.env}
        count = int(inherited) if (inherited := env.get("GIT_CONFIG_COUNT", "")).isdecimal() else 0
        for key, value in {**SETTINGS, **self.settings}.items():
            env |= {f"GIT_CONFIG_KEY_{count}": key, f"GIT_CONFIG_VALUE_{count}": value}
            count += 1
        return env | {"GIT_CONFIG_COUNT": str(count)}


async def stop(process: Process) -> None:
    """Kill git and its own children, such as the one that speaks HTTP."""
    if process.returncode is None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    # asyncio reports the exit only once the pipes are drained.
    await _read(process, None)
    await process.wait()


async def _read(process: Process, limit: int | None) -> bytes:
    assert process.stdout
    output = bytearray()
    while (limit is None or len(output) <= limit) and (chunk := await process.stdout.read(1 << 20)):
        output += chunk
    return bytes(output)
