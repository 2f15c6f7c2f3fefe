"""For benchmarks of `tercet review`: changes in real repositories, and what a process costs."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile, mkdtemp
from typing import NamedTuple

from bench.releases import release
from bench.rig import clear_credentials
from tests.fakes.github.store import Store
from tests.fakes.model import FakeModel
from tests.tester import MAIN

FLASK = ("flask", "3.0.3", "3.1.0")
DJANGO = ("django", "5.1", "5.2")


class Spent(NamedTuple):
    code: int
    output: str
    wall: float
    cpu: float
    """In seconds, with that of its child processes."""
    megabytes: float


def measure(*command, cwd, **env):
    with TemporaryFile() as output:
        began = time.monotonic()
        process = subprocess.Popen(
            command, cwd=cwd, env={"PATH": os.environ["PATH"], "HOME": cwd} | env, stdout=output, stderr=output
        )
        _, status, used = os.wait4(process.pid, 0)
        wall, process.returncode = time.monotonic() - began, os.waitstatus_to_exitcode(status)
        output.seek(0)
        megabytes = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        return Spent(process.returncode, output.read().decode(), wall, used.ru_utime + used.ru_stime, megabytes)


class Bench(NamedTuple):
    folder: Path
    model: FakeModel

    def tercet(self, *arguments, home=None):
        """Runs and measures a real process. With no `home` it is cold: it has no cached answer and no map."""
        return measure(sys.executable, MAIN, *arguments, cwd=self.folder, **self.settings(home))

    def settings(self, home=None):
        return {
            "ANTHROPIC_API_KEY": self.model.key,
            "ANTHROPIC_BASE_URL": self.model.url,
            "GITHUB_API_URL": self.model.url,
            "TERCET_HOME": home or mkdtemp(dir=self.folder),
        }

    def review(self, change, *arguments, home=None):
        return self.tercet("review", change.path, "--base", "main", "--head", "change", *arguments, home=home)

    def approved(self, change, home=None, tier="standard"):
        """Reviews the change with money enough to read it all, and expects an approval."""
        spent = self.review(change, "--budget", "100", "--tier", tier, home=home)
        assert spent.code == 0, spent.output[-2_000:]
        return spent

    def change(self, before, edits):
        """A repository in which the branch `change` makes these edits to `main`."""
        store = Store(Path(mkdtemp(dir=self.folder, suffix=".git")))
        store.commit("refs/heads/change", store.commit("refs/heads/main", None, before), edits)
        return store

    def upgrade(self, name, old, new):
        before, after = (python_files(release(name, version)) for version in (old, new))
        return self.change(before, dict.fromkeys(before) | after)


@contextmanager
def bench():
    clear_credentials()
    with TemporaryDirectory() as folder, FakeModel() as model:
        yield Bench(Path(folder), model)


def python_files(root):
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*.py") if path.is_file()}


def patch(change):
    return change.git("diff", "--find-renames", "main", "change") + "\n"
