"""Billed input for two real upgrades, as a multiple of their diffs, and proof that all of each was sent."""

import re
import sys
from collections import defaultdict

from bench.rig import check
from bench.single import DJANGO, FLASK, bench, patch
from tests.fakes.model.billing import tokens

SPECIALISTS = ("security", "quality", "tests")
FEW_TOKENS = 300
MULTIPLES = {"standard": 3.0, "fast": 1.8}


def lines_of(diff):
    """Each line of `git diff` as (path, number, mark and text). A removed line has no number, but is counted."""
    lines, path, number = [], None, None
    for line in diff.split("\n"):
        if line.startswith("diff --git "):
            number = None
        elif header := re.match(r"@@ -\S+ \+(\d+)", line):
            number = int(header[1])
        elif number is None:
            path = line[6:].rstrip("\t") if line.startswith(("--- a/", "+++ b/")) else path
        elif line.startswith("-"):
            lines.append((path, None, line))
        elif line.startswith(("+", " ")):
            lines.append((path, number, line))
            number += 1
    return lines


def lines_sent(calls):
    sent, path = defaultdict(list), None
    for line in (line for call in calls for line in call.shared.partition("<diff>\n")[2].split("\n")):
        if header := re.match(r'=== "(.+?)"', line):
            path = header[1]
        elif code := re.fullmatch(r"(\d*)([-+ ].*)", line):
            sent[path, int(code[1]) if code[1] else None].append(code[2])
    return sent


def unsent(lines, calls):
    """The lines that no call was sent. A line with its secret masked counts as sent."""
    sent, missing = lines_sent(calls), []
    for path, number, text in lines:
        left = sent[path, number]
        match = text if text in left else next((shown for shown in left if is_masked(shown, text)), None)
        if match is None:
            missing.append((path, number, text))
        else:
            left.remove(match)
    return missing


def is_masked(shown, text):
    pieces = re.split(r"\[masked .*?\]", shown)
    return len(pieces) > 1 and re.fullmatch(".+".join(map(re.escape, pieces)), text)


def share_of_facts(call):
    """The size of the map's facts over what they may take: a tenth of the batch, or a few hundred tokens."""
    opening, _, diff = call.shared.partition("<diff>\n")
    _, found, facts = opening.partition("From a static map")
    return tokens(len(found + facts)) / max(tokens(len(diff)) / 10, FEW_TOKENS)


def cost(name, old, new, tier):
    with bench() as rig:
        change, home, calls = rig.upgrade(name, old, new), rig.folder / "home", rig.model.calls
        diff = patch(change)
        lines, size = lines_of(diff), tokens(len(diff))
        spent = rig.approved(change, home, tier)
        changed = sum(text[0] != " " for _, _, text in lines)
        print(f"{name} {old} to {new}, {tier}: {changed:,} changed lines, {size:,} tokens of diff")
        print(f"{len(calls)} calls, ${rig.model.cost():.2f}, {spent.cpu:.1f} s of CPU, {spent.megabytes:.0f} MB")
        missing = [line for role in SPECIALISTS for line in unsent(lines, [c for c in calls if c.role == role])]
        met = [
            check("lines that a specialist was not sent", len(missing), at_most=0),
            check("billed input over the diff", rig.model.billed_input() / size, at_most=MULTIPLES[tier]),
            check("the largest block of map facts over its allowance", max(map(share_of_facts, calls)), at_most=1),
        ]
        for line in missing[:5]:
            print("Not sent:", *line)
        calls.clear()
        rig.approved(change, home, tier)
        return all([*met, check("calls of an identical rerun", len(calls), at_most=0)])


if __name__ == "__main__":
    met = [cost(*upgrade, tier) for upgrade in (FLASK, DJANGO) for tier in MULTIPLES]
    sys.exit(not all(met))
