"""What one review costs beyond start-up. Its process first reviews a tiny change, which loads all that is needed.

Linux only: the peaks of memory come from /proc.
"""

import gc
import json
import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile, mkdtemp
from typing import NamedTuple

import psutil

ROOT = Path(__file__).parent.parent


class Cost(NamedTuple):
    cpu: float
    """In seconds, with that of child processes."""
    megabytes: float
    """The most that the peaks of the process and its living children added up to."""
    review: dict


def cost(rig, warm_up, change, *arguments):
    output = Path(mkdtemp(dir=rig.folder), "review.json")
    options = ["--base", "main", "--head", "change", "--format", "json", "--output", output, *arguments]
    command = [sys.executable, "-m", "bench.warm", warm_up.path, change.path, *options]
    env = {"PATH": os.environ["PATH"], "HOME": rig.folder, "PYTHONPATH": ROOT} | rig.settings()
    with (
        TemporaryFile() as errors,
        subprocess.Popen(command, cwd=rig.folder, env=env, stdout=subprocess.PIPE, stderr=errors) as process,
    ):
        resting = peak = int(process.stdout.readline() or 0)
        while process.poll() is None:
            peak = max(peak, _peak_of_family(process.pid))
            time.sleep(0.03)
        errors.seek(0)
        assert process.returncode == 0, errors.read().decode()[-2_000:]
        return Cost(float(process.stdout.read()), (peak - resting) / 1e3, json.loads(output.read_text()))


def _peak_of_family(pid):
    total = 0
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        total = _peak(pid)
        for child in parent.children(recursive=True):
            with suppress(psutil.Error):
                # Until it has loaded its program, a child reports its parent's memory.
                total += _peak(child.pid) if child.cmdline() != child.parent().cmdline() else 0
    return total


def _peak(pid):
    """The most memory that it has held, in kilobytes, or 0 once the process has ended."""
    with suppress(OSError, TypeError):
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])
    return 0


def main(warm_up, change, *options):
    from cli.app import run
    from cli.exits import BAD_USAGE, UNFINISHED

    def review(path):
        try:
            run(["review", path, *options])
        except SystemExit as ended:
            if ended.code in (BAD_USAGE, UNFINISHED):
                raise
        return sum(os.times()[:4])

    review(warm_up)
    gc.collect()
    Path("/proc/self/clear_refs").write_text("5")
    print(_peak(os.getpid()), flush=True)
    began = sum(os.times()[:4])
    print(review(change) - began)


if __name__ == "__main__":
    main(*sys.argv[1:])
