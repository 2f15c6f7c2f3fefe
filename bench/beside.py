"""Whether a daemon that prepares a huge change holds up one-line changes to the same repository.

Arguments: names from `bench/shapes.py`.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from statistics import median
from threading import Event

import httpx

from bench import shapes
from bench.rig import check, rig
from tests.tester import eventually

DEFAULT = ("large_files", "lint_hits", "secrets")
numbers = count()


def status(tercet, pull):
    rows = tercet.sql("SELECT status FROM reviews WHERE change_key = %s", str(pull.number))
    return rows[0][0] if rows else None


def ended(tercet, pull):
    return status(tercet, pull) in ("done", "awaiting_human")


def one_line(tercet, repo):
    """The seconds from opening a one-line change to its verdict."""
    pull = repo.open_pull({"fee.py": f"FEE = {next(numbers)}\n"})
    began = time.monotonic()
    eventually(lambda: ended(tercet, pull), 300)
    took = time.monotonic() - began
    pull.close()
    return took


def longest_silence(address, stop):
    """The longest that the daemon's event loop left a request unanswered."""
    longest = 0
    with httpx.Client(timeout=300, trust_env=False) as client:
        while not stop.wait(0.05):
            longest = max(longest, client.get(f"{address}/healthz").elapsed.total_seconds())
    return longest


def beside(shape):
    before, edits = shape(10 * shapes.SMALL[shape])
    with rig(TERCET_REPOS="acme/shop", TERCET_POLL_SECONDS=0.1) as (tercet, github, _, _):
        repo = github.create("acme/shop", before)
        address = tercet.address(tercet.launch("serve"))
        alone = median([one_line(tercet, repo) for _ in range(6)][1:])
        huge, waits, stop = repo.open_pull(edits), [], Event()
        eventually(lambda: status(tercet, huge) not in (None, "queued"))
        began = time.monotonic()
        with ThreadPoolExecutor() as thread:
            silence = thread.submit(longest_silence, address, stop)
            try:
                while not ended(tercet, huge):
                    assert status(tercet, huge) != "failed"
                    waits.append(one_line(tercet, repo))
            finally:
                stop.set()
        took = time.monotonic() - began
    print(f"{shape.__name__} took {took:.1f} s. The event loop was silent for at most {silence.result():.2f} s.")
    print(f"A one-line change took {alone:.2f} s alone, and beside it {' '.join(f'{wait:.1f}' for wait in waits)}")
    return check("  the slowest one-line change, against one alone", max(waits) / alone, at_most=3)


def main(*names):
    return all([beside(getattr(shapes, name)) for name in names or DEFAULT])  # noqa: C419


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
