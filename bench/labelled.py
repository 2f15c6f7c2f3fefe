"""Whether any stage loses a real bug between the diff and its comment. The cases are those of `tercet eval`."""

import argparse
import subprocess
import sys
from pathlib import Path

from bench.cost import SPECIALISTS, lines_sent
from bench.rig import check, rig
from service.oneshot.evaluation.files import find_clone, read_cases
from tests.fakes.github.store import git_environment
from tests.fakes.model import finding, report


def git(clone, *arguments):
    command = ["git", "-C", clone, *arguments]
    return subprocess.run(command, env=git_environment(), capture_output=True, check=True).stdout


def changed_files(clone, case):
    """Before and after, with None where there is no such file."""
    before, after = {}, {}
    fields = git(clone, "diff", "--raw", "-z", "--no-renames", "--no-abbrev", case.base, case.head).split(b"\0")
    for header, path in zip(fields[::2], fields[1::2], strict=False):
        old_mode, new_mode, old, new, _ = header.decode().removeprefix(":").split()
        for files, mode, blob in ((before, old_mode, old), (after, new_mode, new)):
            files[path.decode()] = git(clone, "cat-file", "blob", blob) if mode.startswith("100") else None
    return before, after


def follow(case, clones, tercet, github, model):
    """Whether the bug was shown, and whether it was posted on its lines."""
    before, after = changed_files(find_clone(clones, case.repo), case)
    pull = github.create(f"cases/{case.id}", before).open_pull(after)
    numbers = range(case.line, (case.end_line or case.line) + 1)
    text = after[case.path].decode().split("\n")
    title = f"The bug of {case.id}"
    quote = "\n".join(text[number - 1] for number in numbers)
    bug = finding(case.path, quote, line=case.line, title=title, message=case.what or title)
    # Only the diff's own lines can be sent, and a label may span the gap between two hunks.
    labelled = [number for number in numbers if ("RIGHT", number) in pull.anchors(case.path, pull.head)]

    def sees(calls):
        sent = lines_sent(calls)
        return bool(labelled) and all(sent[case.path, number] for number in labelled)

    model.calls.clear()
    model.on("quality", lambda call: {"score": 5, "findings": [bug]} if sees([call]) else report())
    tercet("review", f"{pull.repo.name}#{pull.number}", "--post")
    shown = all(sees([call for call in model.calls if call.role == role]) for role in SPECIALISTS)
    places = [(c.path, c.side, c.start_line or c.line, c.line) for c in pull.inline if title in c.body]
    posted = [(path, side, first in numbers, last in numbers) for path, side, first, last in places]
    print(f"{case.id}: {len(labelled)} of lines {numbers[0]}-{numbers[-1]} in the diff,", end=" ")
    print("all shown," if shown else "NOT SHOWN,", "posted on", [f"{first}-{last}" for *_, first, last in places])
    return shown, posted == [(case.path, "RIGHT", True, True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("clones", type=Path)
    given = parser.parse_args()
    bugs = [case for case in read_cases(given.cases) if case.kind == "bug"]
    with rig() as (tercet, github, model, _):
        shown, posted = zip(*(follow(case, given.clones, tercet, github, model) for case in bugs), strict=True)
    met = check("bugs whose lines reached every specialist", sum(shown), at_least=len(bugs))
    return check("bugs posted once, on their lines", sum(posted), at_least=len(bugs)) and met


if __name__ == "__main__":
    sys.exit(not main())
