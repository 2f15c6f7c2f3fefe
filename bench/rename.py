"""Random renames in a real project, each applied to a copy and then judged by the project's own tests.

    python -m bench.rename click 8.1.8 --with pytest==8.3.5
    python -m bench.rename --folder PATH --check "go vet ./..."

A rename that breaks them counts as listed only if they pass again once the name is changed on listed lines alone.
"""

import argparse
import json
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.releases import release
from reports.commands.map_rename import PROSE
from service.map.load import open_map
from tests.tester import MAIN

NOT_RUN = re.compile(r"(^|/)(docs?|_?examples?|bench\w*|scripts|tools|vendor)/|^setup\.py$")
"""No test would notice a mistake in these."""


def pytest_command(scratch, project, packages):
    """Runs the tests in an environment of their own, which has the project's metadata and imports the copy's code."""
    python = scratch / "venv/bin/python"
    subprocess.run([sys.executable, "-m", "venv", scratch / "venv"], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", project, *packages], check=True)
    return f"PYTHONPATH=src:. {shlex.quote(str(python))} -m pytest -q --tb=short -p no:cacheprovider"


def shuffled_symbols(project, cache, seed):
    with open_map(project, None, cache) as code_map:
        files = [file for file in code_map.index.everything() if not (file.holds_tests or NOT_RUN.search(file.path))]
        symbols = sorted(
            (f"{file.path}::{symbol.qualified}:{symbol.definition.line}", symbol.name)
            for file in files
            for symbol in file.symbols
            if symbol.definition.kind in ("function", "class")
            and re.fullmatch(r"(?!__|(constructor|default|init|main)$)[^\W\d]\w*", symbol.name)
        )
    random.Random(seed).shuffle(symbols)
    return symbols


def failure(check, folder):
    """What the check prints, if it fails."""
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(check, shell=True, cwd=folder, env=env, capture_output=True, text=True, errors="replace")
    return f"{done.stdout}\n{done.stderr}" if done.returncode else None


def repair(folder, place, old, new):
    """Changes the name on a listed line: in quotes or after a dot if it stands there, since others may be namesakes."""
    file, word = folder / place["path"], old.encode()
    lines = file.read_bytes().split(b"\n")
    narrow = rb"\b%s(?=[\"'])" % word if place["reason"] == "a string" else rb"(?<=\.)%s\b" % word
    pattern = narrow if re.search(narrow, line := lines[place["line"] - 1]) else rb"\b%s\b" % word
    lines[place["line"] - 1] = re.sub(pattern, new.encode(), line)
    file.write_bytes(b"\n".join(lines))


def outcome(folder, check, answer, old, new):
    """Repairs the listed lines that a failure points to, or else those of one reason, until the check passes."""
    subprocess.run(["git", "apply"], input=answer["patch"].encode(errors="surrogateescape"), cwd=folder, check=True)
    listed = [place for place in answer["unsure"] if not place["changed"] and place["reason"] not in PROSE]
    result = "passes"
    while printed := failure(check, folder):
        if not listed:
            print(printed[-1500:], file=sys.stderr)
            return "broken"
        named = [p for p in listed if re.search(rf"{re.escape(Path(p['path']).name)}[:(]{p['line']}\b", printed)]
        reasons = {place["reason"] for place in named or listed[:1]}
        for place in named or [place for place in listed if place["reason"] in reasons]:
            repair(folder, place, old, new)
            listed.remove(place)
        result = "listed"
    return result


def try_rename(project, scratch, check, symbol, old):
    new = f"{old}Renamed" if old != old.lower() else f"{old}_renamed"
    command = [sys.executable, MAIN, "map", "rename", symbol, new, "--repo", project, "--home", scratch, "--json"]
    if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
        print(f"refused  {symbol}: {done.stderr.strip()}", flush=True)
        return "refused"
    answer, copy = json.loads(done.stdout), scratch / "copy"
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(project, copy, symlinks=True)
    result = outcome(copy, check, answer, old, new)
    print(f"{result:8} {symbol}: {answer['places']} changed, {len(answer['unsure'])} listed", flush=True)
    return result


def main(options):
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        shutil.copytree(options.folder or release(*options.release), project := scratch / "project", symlinks=True)
        check = options.check or pytest_command(scratch, shutil.copytree(project, scratch / "built"), options.packages)
        if printed := failure(check, project):
            sys.exit(f"The check fails before any rename:\n{printed[-3000:]}")
        symbols = shuffled_symbols(project, scratch / "codemap", options.seed)[: options.count]
        results = Counter(try_rename(project, scratch, check, *symbol) for symbol in symbols)
    print(", ".join(f"{results[result]} {result}" for result in ("passes", "listed", "refused", "broken")))
    return not (results["broken"] or results["refused"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("release", nargs="*", help="a name and a version on PyPI")
    parser.add_argument("--with", dest="packages", nargs="+", default=["pytest"], help="what its tests need")
    parser.add_argument("--folder", type=Path, help="a project in place of a release")
    parser.add_argument("--check", help="a shell command in place of pytest")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=10)
    sys.exit(not main(parser.parse_args()))
