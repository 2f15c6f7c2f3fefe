"""Runs `tercet` as its users do."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

import psycopg
import pytest
from typer.testing import CliRunner

from cli.app import run
from tests.forked import Forked

MAIN = Path(__file__).parent.parent / "main.py"


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)


class Tercet:
    """Commands run in this process, which spares each the seconds that the SDKs take to load. `start` forks one."""

    def __init__(self, folder, **env):
        self.folder, self.env, self._processes = folder, env, []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop_all()

    def __call__(self, *arguments, stdin=None, cwd=None, **env):
        """Runs a command. Keywords are environment variables; an empty one counts as not set."""
        with (
            pytest.MonkeyPatch.context() as patch,
            chdir(cwd or self.folder),
            CliRunner().isolation(input=stdin) as streams,
        ):
            for name, value in self._variables(env).items():
                patch.setenv(name, value)
            with pytest.raises(SystemExit) as ended:
                run([str(argument) for argument in arguments])
            sys.stdout.flush()
            sys.stderr.flush()
            return Result(ended.value.code or 0, *(stream.getvalue().decode() for stream in streams[:2]))

    def review(self, *arguments, **options):
        return self("review", *arguments, "--format", "json", **options).json

    def poll(self, **env):
        """One run of the daemon, from start to stop."""
        result = self("serve", "--once", **env)
        assert result.code == 0, result.err
        return result

    def show(self, pull):
        return self("show", f"{pull.repo.name}#{pull.number}", "--format", "json").json

    def start(self, *arguments, **env):
        """Starts a process that has the SDKs loaded already. Its `log` is the file that takes its output."""
        return self._begin(Forked, arguments, env)

    def launch(self, *arguments, **env):
        """Like `start`, but in a new interpreter: for measuring, and for what depends on how Python starts."""
        return self._begin(_new_interpreter, arguments, env)

    def address(self, process):
        started = eventually(lambda: re.search(r'"listen": "(.+?)"', process.log.read_text()))
        return f"http://{started[1]}"

    def sql(self, query, *values):
        with psycopg.connect(self.env["TERCET_DATABASE_URL"], autocommit=True) as database:
            cursor = database.execute(query, values or None)
            return cursor.fetchall() if cursor.description else None

    def wake(self):
        """Ends every backoff, as if its time had passed."""
        self.sql("UPDATE holds SET until = now()")
        self.sql("UPDATE procrastinate_jobs SET scheduled_at = now() WHERE status = 'todo'")

    def stop_all(self):
        for process in self._processes:
            process.kill()
            process.wait()

    def _begin(self, new_process, arguments, env):
        log = self.folder / f"process-{len(self._processes)}.log"
        log.write_bytes(b"")
        process = new_process([*map(str, arguments)], os.environ | self._variables(env), self.folder, log)
        process.log = log
        self._processes.append(process)
        return process

    def _variables(self, env):
        return {name: str(value) for name, value in (self.env | env).items()}


def _new_interpreter(arguments, env, cwd, log):
    with log.open("ab") as output:
        return subprocess.Popen([sys.executable, MAIN, *arguments], env=env, cwd=cwd, stdout=output, stderr=output)


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value
