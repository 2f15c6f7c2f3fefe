"""Runs Python programs in the sandbox as some user: `python -m tests.proofs.contained [UID] < programs.json`."""

import asyncio
import concurrent.futures.thread  # noqa: F401  Another user may be unable to read it later.
import json
import os
import sys

import psutil

from proofs.bubblewrap import MB, Command, Limits
from proofs.files import packed
from proofs.process import run_sandboxed

LIMITS = {"memory": 256 * MB, "processes": 16, "disk": 32 * MB}


async def run(program, seconds, mark):
    command = Command(["/usr/bin/python3", "-I", "program.py", mark])
    files = packed(None, {"program.py": program.encode()})
    finished = await run_sandboxed(command, files, Limits(seconds=seconds, **LIMITS))
    left = [process.pid for process in psutil.process_iter(["cmdline"]) if mark in (process.info["cmdline"] or ())]
    return {"output": finished.output[-2_000:], "size": len(finished.output), "stopped": finished.stopped, "left": left}


if __name__ == "__main__":
    if user := [*map(int, sys.argv[1:])]:
        os.setgroups([])
        os.setgid(*user)
        os.setuid(*user)
    programs = json.load(sys.stdin)
    json.dump({name: asyncio.run(run(*each, f"mark-{os.getpid()}")) for name, each in programs.items()}, sys.stdout)
