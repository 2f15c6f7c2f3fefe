"""Counts the lines of Tercet that run, which shows how work grows however busy the machine is."""

import sys
import threading
from collections import Counter
from contextlib import contextmanager
from functools import cache
from pathlib import Path

PACKAGES = ("agents", "checks", "cli", "codemap", "graph", "integrations", "memory", "reports", "review", "service")
FOLDERS = tuple(f"{Path(__file__).parent.parent / name}/" for name in PACKAGES)


@contextmanager
def steps():
    """Yields a count for each function, on this thread and on those that start meanwhile."""
    counts = Counter()

    @cache
    def tracer_of(path, name):
        function = path, name

        def count(frame, event, argument):
            counts[function] += 1
            return count

        return count if path.startswith(FOLDERS) else None

    def enter(frame, event, argument):
        code = frame.f_code
        return tracer_of(code.co_filename, code.co_qualname)

    ours, theirs = sys.gettrace(), threading.gettrace()
    sys.settrace(enter)
    threading.settrace(enter)
    try:
        yield counts
    finally:
        sys.settrace(ours)
        threading.settrace(theirs)


def outgrowing(small, large, factor, least=5_000):
    """The busy functions whose steps grew by well over `factor`, with both counts."""
    return {
        f"{Path(path).name} {name}": (small[path, name], taken)
        for (path, name), taken in large.items()
        if taken > least and taken > 2 * factor * small[path, name]
    }
