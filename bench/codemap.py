"""The code map beside code-review-graph, on Django 5.2: `python -m bench.codemap --peer PATH`.

Times are CPU seconds, children included. Memory is the peak of all of a command's processes together.
"""

import argparse
import json
import os
import resource
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

import psutil

from bench.releases import release
from bench.rig import check
from tests.tester import MAIN

TERCET = sys.executable, MAIN, "map"
EDITED, SYMBOL, NEW_CALLER = "django/utils/text.py", "slugify", "slug_of_edit"
EDITS = 3


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str


class Figures(NamedTuple):
    build: float
    memory: float
    size: float
    answer: float


def measure(folder, *command):
    """Runs with a home of its own, and with no keys or settings."""
    env = {"PATH": os.environ["PATH"], "HOME": folder / "home", "TERCET_HOME": folder / "index", "LANG": "C.UTF-8"}
    before, peak = resource.getrusage(resource.RUSAGE_CHILDREN), 0
    with TemporaryFile("w+") as output:
        process = psutil.Popen(command, cwd=folder / "code", env=env, stdout=output, stderr=output)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(
                    peak, sum(member.memory_info().rss for member in (process, *process.children(recursive=True)))
                )
            time.sleep(0.25)
        output.seek(0)
        text = output.read()
    if process.returncode:
        sys.exit(f"{command[0]} failed:\n{text[-2000:]}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Cost(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, peak / 1e6, text)


def checkout(folder):
    shutil.copytree(release("Django", "5.2"), folder / "code")
    (folder / "home").mkdir()
    identity = "-c", "user.name=author", "-c", "user.email=author@example.com", "-c", "gc.auto=0"
    for command in (["init", "-q"], ["add", "-A"], [*identity, "commit", "-qm", "Release"]):
        measure(folder, "git", *command)
    return folder


def size(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def answer_after_edit(folder, *commands):
    """The median of a few edits. The answer must name the caller that the edit adds."""
    times = []
    for number in range(EDITS):
        with (folder / "code" / EDITED).open("a") as file:
            file.write(f"\n\ndef {NEW_CALLER}{number}(title):\n    return {SYMBOL}(title)\n")
        costs = [measure(folder, *command) for command in commands]
        assert f"{NEW_CALLER}{number}" in costs[-1].output, costs[-1].output[:2000]
        times.append(sum(cost.seconds for cost in costs))
    return sorted(times)[EDITS // 2]


def theirs(folder, peer):
    build = measure(folder, peer, "build")
    stored = size(folder / "code/.code-review-graph")
    query = peer, "query", "callers_of", f"{(folder / 'code' / EDITED).resolve()}::{SYMBOL}"
    print(f"The peer builds in {build.seconds:.1f} s and {build.megabytes:.0f} MB, and stores {stored:.0f} MB")
    return Figures(build.seconds, build.megabytes, stored, answer_after_edit(folder, (peer, "update"), query))


def ours(folder):
    build = measure(folder, *TERCET, "build")
    stored = size(folder / "index")
    query = *TERCET, "callers", f"{EDITED}::{SYMBOL}", "--json"
    return Figures(build.seconds, build.megabytes, stored, answer_after_edit(folder, query))


def cost_of_copies(folder, copies):
    """Each copy differs by a comment, since equal files are parsed only once."""
    source = release("Django", "5.2") / "django"
    for number in range(copies):
        for file in source.rglob("*.py"):
            (copy := folder / "code" / f"copy{number}" / file.relative_to(source)).parent.mkdir(
                parents=True, exist_ok=True
            )
            copy.write_bytes(file.read_bytes() + b"\n# %d\n" % number)
    cost = measure(folder, *TERCET, "build", "--json")
    print(f"{json.loads(cost.output)['files']:,} files: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB")
    return cost.seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, required=True, help="code-review-graph's executable")
    peer = parser.parse_args().peer.absolute()
    if not os.access(peer, os.X_OK):
        parser.error(f"{peer} is not a program. Install code-review-graph in an environment of its own.")
    with TemporaryDirectory() as scratch:
        print("peer  ", other := theirs(checkout(Path(scratch, "peer")), peer))
        print("tercet", own := ours(checkout(Path(scratch, "tercet"))))
        growth = cost_of_copies(Path(scratch, "ten"), 10) / cost_of_copies(Path(scratch, "one"), 1)
    met = [
        check("cold build, share of the peer's CPU", own.build / other.build, at_most=0.0667),
        check("index, share of the peer's size", own.size / other.size, at_most=0.1),
        check("memory in MB", own.memory, at_most=500),
        check("answer after an edit, share of the peer's CPU", own.answer / other.answer, at_most=0.1),
        check("cost of ten times the code", growth, at_most=12),
    ]
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
