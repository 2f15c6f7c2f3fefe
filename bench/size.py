"""How CPU and memory grow when a change grows tenfold, and how soon a limit is named.

Arguments: names from `bench/shapes.py`, or `limits`. With none, everything runs.
"""

import sys

from bench.rig import check
from bench.shapes import BASE, SMALL, edited
from bench.single import bench
from bench.warm import cost
from review.diff import MAX_DIFF_BYTES, MAX_FILE_BYTES, MAX_FILES

MODES = {"no model": ("--model", "none"), "a model": ("--budget", "1000")}
"""The budget is enough to read every line."""


def growth(rig, shape, mode):
    warm_up, *changes = (rig.change(*shape(size)) for size in (10, SMALL[shape], 10 * SMALL[shape]))
    small, large = (cost(rig, warm_up, change, *MODES[mode]) for change in changes)
    rig.model.calls.clear()
    print(f"{shape.__name__}, with {mode}:", end=" ")
    print(
        ", then ".join(
            f"{spent.cpu:.2f} s, {spent.megabytes:.0f} MB, {len(spent.review['findings'])} findings"
            for spent in (small, large)
        )
    )
    cpu, memory = large.cpu / small.cpu, large.megabytes / small.megabytes
    return check("  growth of CPU", cpu, at_most=12) & check("  growth of memory", memory, at_most=12)


def past_limits():
    """What the answer must name, the base, and the change."""
    line = "total = total + 1\n"
    yield "5,000 files", BASE, {f"{n}.py": line for n in range(MAX_FILES + 1)}
    yield "2 MB", BASE, {"big.py": line * (MAX_FILE_BYTES // len(line) + 1)}
    yield "256 KB", {".tercet.yml": "# A rule.\n" * 30_000}, {"small.py": line}
    megabyte = line * (10**6 // len(line) + 1)
    yield "50 MB", BASE, {f"{n}.py": f"# {n}\n{megabyte}" for n in range(MAX_DIFF_BYTES // 10**6 + 1)}


def refusal(rig, floor, limit, before, edits):
    rig.model.calls.clear()
    spent = rig.review(rig.change(before, edits))
    assert spent.code, spent.output
    assert limit in " ".join(spent.output.split()), spent.output
    assert not rig.model.calls
    return check(f"CPU past {limit}, over that of a two-line review", spent.cpu / floor.cpu, at_most=1)


def main(*names):
    with bench() as rig:
        shapes = [shape for shape in SMALL if shape.__name__ in names or not names]
        met = [growth(rig, shape, mode) for shape in shapes for mode in MODES]
        if "limits" in names or not names:
            floor = min((rig.approved(rig.change(*edited(2, 1))) for _ in range(3)), key=lambda spent: spent.cpu)
            met += [refusal(rig, floor, *limit) for limit in past_limits()]
        return bool(met) and all(met)


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
