"""How time and memory grow from a 5,000-line change to a 50,000-line one, and how soon a limit is named."""

import sys

from bench.rig import check, module
from bench.single import bench
from review.diff import MAX_DIFF_BYTES, MAX_FILE_BYTES, MAX_FILES

SHAPES = {"files of 50 lines": lambda lines: lines // 50, "five files": lambda lines: 5}
BASE = {"README.md": "A shop.\n"}


def edited(rig, lines, files):
    """One line of each function is replaced, which changes two."""
    before = {f"fees/{n // 20}/fee_{n}.py": module(f"fee_{n}", lines // files // 2) for n in range(files)}
    return rig.change(before, {path: text.replace("amount, 2", "amount, 4") for path, text in before.items()})


def growth(rig, floor, shape, files):
    small, large = (rig.approved(edited(rig, lines, files(lines))) for lines in (5_000, 50_000))
    print(f"In {shape}: {small.cpu:.1f} s and {small.megabytes:.0f} MB, then", end=" ")
    print(f"{large.cpu:.1f} s and {large.megabytes:.0f} MB")
    # Start-up is most of a small review, and would hide quadratic work.
    cpu = (large.cpu - floor.cpu) / (small.cpu - floor.cpu)
    memory = (large.megabytes - floor.megabytes) / (small.megabytes - floor.megabytes)
    return check("growth of CPU", cpu, at_most=12) & check("growth of memory", memory, at_most=12)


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


def main():
    with bench() as rig:
        floor = min((rig.approved(edited(rig, 2, 1)) for _ in range(3)), key=lambda each: each.cpu)
        print(f"A two-line review, left out of the growth: {floor.cpu:.1f} s of CPU and {floor.megabytes:.0f} MB")
        met = [growth(rig, floor, *each) for each in SHAPES.items()]
        return all(met + [refusal(rig, floor, *each) for each in past_limits()])


if __name__ == "__main__":
    sys.exit(not main())
