"""What the fixer is shown: the findings, the code around them, and the fixes that are already offered."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from agents.inputs import ReviewInputs
from agents.quotes import changed_file
from review.finding import Finding
from review.fixes.plan import Fix
from review.prompt.render import show_hunk_near, show_lines, show_path, show_prose, show_test

IMPORT = re.compile(r"(import|from|use|using|#include|require|package)\b|(const|var|let) .*require\(")
MAX_IMPORT_LINES = 100
MIN_REACH, MAX_REACH = 15, 100
"""How many lines are shown on either side of a finding. Between the two, its function decides."""


async def task(inputs: ReviewInputs, findings: Sequence[Finding], offered: Sequence[Fix], failed: Sequence[Fix]) -> str:
    """The fixer's prompt. `offered` are the review's other fixes, of which those in the same files are shown."""
    paths = list(dict.fromkeys(finding.path for finding in findings))
    sections = [f"You are the fixer. The finding{'s' * (len(findings) > 1)}:", *map(_show_finding, findings)]
    for path in paths:
        sections += await _show_file(inputs, path, [finding for finding in findings if finding.path == path])
    for fix in offered:
        if any(part.path in paths for part in fix.splices) or any(finding.path in paths for finding in fix.findings):
            sections.append(_show_fix("Already offered, for:", fix))
    for fix in failed:
        if any(finding.id in fix.ids for finding in findings):
            sections.append(_show_fix("Not applied, since the test did not pass with it. It was tried for:", fix))
    if len(findings) == 1 and (only := findings[0]).side == "new":
        sections.append(f"Replace:\n{show_lines(await inputs.source.read(only.path) or '', only.line, only.end_line)}")
    return "\n\n".join(dict.fromkeys(sections))


def _show_finding(finding: Finding) -> str:
    lines = f"{'removed ' * (finding.side == 'old')}lines={finding.line}-{finding.end_line}"
    parts = [
        f'<finding id="{finding.id}" path={show_path(finding.path)} {lines}>',
        show_prose("\n".join([finding.title, finding.message, *finding.other_failures]), 3_000),
    ]
    ruling = finding.ruling
    if ruling and ruling.reason and finding.ruled("confirmed"):
        parts += ["Confirmed because:", show_prose(ruling.reason, 600)]
    if ruling and ruling.evidence_path and ruling.evidence not in finding.quote:
        parts += [f"The evidence, in {show_path(ruling.evidence_path)}:", show_prose(ruling.evidence, 600)]
    if finding.side == "old":
        parts += ["The change removed:", show_prose(finding.quote, 1_000)]
    if (proof := finding.proof) and proof.fails:
        parts += ["This test must pass with the fix:", *show_test(proof)]
        if proof.fixed and proof.fails_with_fix:
            parts += ["With the fix that was tried:", show_prose(proof.fixed.detail, 1_500)]
    return "\n".join([*parts, "</finding>"])


def _show_fix(heading: str, fix: Fix) -> str:
    rows = [heading]
    rows += [show_prose(f"{finding.id}: {finding.title}", 200) for finding in fix.findings]
    for splice in fix.splices:
        place = f"lines {splice.start + 1}-{splice.end}" if splice.end > splice.start else f"below line {splice.start}"
        rows += [f"{show_path(splice.path)}, {place}:", *(f"+{line}" for line in splice.new or ["[deleted]"])]
    return "\n".join(rows)


async def _show_file(inputs: ReviewInputs, path: str, findings: Sequence[Finding]) -> list[str]:
    file, text = await changed_file(inputs.source, path), await inputs.source.read(path) or ""
    outline = await inputs.outlines.of(path, "new")
    numbers, hunks = set(list(_import_lines(text))[:MAX_IMPORT_LINES]), []
    for finding in findings:
        first, last = finding.line, finding.end_line
        if finding.side == "old" and file:
            first = last = file.gaps.get(finding.line, 0)
        numbers.update(range(max(first - MIN_REACH, 1), last + MIN_REACH + 1))
        if block := outline.holder(first):
            numbers.update(range(max(block.first, first - MAX_REACH), min(block.last, last + MAX_REACH) + 1))
        if file and file.hunks and "\n-" in (hunk := show_hunk_near(file, finding.line, finding.side, reach=12)):
            hunks.append(f"What the change did in {show_path(path)} (`-` marks removed lines):\n{hunk}")
    runs = ([number for _, number in run] for _, run in groupby(enumerate(sorted(numbers)), lambda n: n[1] - n[0]))
    code = "\n…\n".join(show_lines(text, run[0], run[-1]) for run in runs) if text else "[deleted, or empty]"
    return [f"{show_path(path)}:\n{code}", *hunks]


def _import_lines(text: str) -> Iterator[int]:
    """The numbers of the lines of each import, to its closing bracket."""
    depth = 0
    for number, line in enumerate(text.split("\n"), 1):
        if depth > 0 or IMPORT.match(line):
            depth = max(depth + sum(map(line.count, "({")) - sum(map(line.count, ")}")), 0)
            yield number
