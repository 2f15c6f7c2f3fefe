"""What the verifier is shown: the findings, and the code around them."""

import asyncio
from collections.abc import Sequence

from agents.context import AgentContext, widened
from agents.quotes import changed_file
from review.finding import Finding
from review.prompt.excerpts import show_around
from review.prompt.render import show_lines, show_path, show_prose, show_test
from review.prompt.statements import show_other_files, show_statements
from review.record import Review

RECHECK = {
    "stayed": "Reported before the push of {head}, which may have mended it elsewhere. Refute it only if that is so, "
    "quoting the code that mends it. These lines are as they were:",
    "edited": "Reported before the push of {head}. Refute it if that push mends it. If the flaw remains, confirm it "
    "and quote the lines that now hold it. These lines have been edited or removed:",
}
RESEMBLES = "This was reported on these lines before. Set `differs` if the finding above is another failure:"
TESTED = {
    "proven": "This test was run. It passes before the change, and fails after it:",
    "reproduced": "This test was run. It fails after the change and can pass once that is fixed, but it does not pass "
    "before the change, so the flaw may be an old one:",
}
TEST_IS_NO_RULING = (
    "The test shows what the code does, not that this is wrong. Judge whether real use gets there, and whether the "
    "test expects what the change means to alter."
)
REACH = 30
"""The lines that are shown on either side of a finding."""


async def show_task(context: AgentContext, review: Review, group: Sequence[Finding]) -> str:
    """The verifier's prompt for a group of findings."""
    paths = list(dict.fromkeys(finding.path for finding in group))
    sections = [
        "You are the verifier." + (f" Round {review.revisions + 1}." if review.revisions else ""),
        context.guidance(paths),
        review.memory.lessons,
        review.follow_ups.get("verifier", ""),
        show_statements(review, context.batch_size // 4),
        show_other_files(review, paths),
    ]
    for path in paths:
        here = [finding for finding in group if finding.path == path]
        sections += await show_code(context, review, here, context.batch_size // 2 * len(here) // len(group))
        sections += [show_finding(review, finding) for finding in here]
    return "\n\n".join(filter(None, sections))


async def show_code(context: AgentContext, review: Review, findings: Sequence[Finding], room: int) -> list[str]:
    """The change around the findings of one file, and more of the file for those that it does not hold."""
    path = findings[0].path
    file, text = await changed_file(context.source, path), await context.source.read(path)
    code, shown = [], set[int | None]()
    if file and file.hunks:
        [whole] = await widened(context.inputs, [file])
        excerpt = await asyncio.to_thread(show_around, whole, findings, REACH, room)
        code.append(f"The change to {show_path(path)}:\n{excerpt}")
        shown = {line.new for line in whole.lines()}
    reach = 40 * review.revisions or 15
    for finding in findings:
        unseen = finding.place == "outside" and not finding.recheck and finding.line not in shown
        if text and (review.revisions or unseen):
            lines = show_lines(text, finding.line - reach, finding.end_line + reach)
            code.append(f"More of {show_path(path)}:\n{lines[: room // len(findings)]}")
    return list(dict.fromkeys(code))


def show_finding(review: Review, finding: Finding) -> str:
    path = show_path(finding.path)
    marks = " removed" * (finding.side == "old") + " untouched" * (finding.place != "changed" and not finding.recheck)
    parts = [
        f'<finding id="{finding.id}" path={path} line={finding.line} severity={finding.severity}{marks}>',
        show_prose(f"{finding.title}\n{finding.message}", 3_000),
    ]
    if finding.side == "old" and not finding.recheck:
        parts += ["It is about these removed lines, which the diff does not number:", show_prose(finding.quote, 1_000)]
    if others := finding.other_failures:
        parts += [
            "Also reported here. Refute the finding only if these are wrong too:",
            show_prose("\n".join(others), 600),
        ]
    if finding.resembles and (earlier := review.finding(finding.resembles)):
        parts += [RESEMBLES, show_prose(f"{earlier.title}\n{earlier.message}", 600)]
    if finding.proof and finding.proof.shows_flaw:
        parts += [TESTED[finding.proof.state], *show_test(finding.proof), TEST_IS_NO_RULING]
    if finding.recheck:
        parts += [RECHECK[finding.recheck].format(head=review.change.head[:7]), show_prose(finding.quote, 1_000)]
    elif finding.ruling and finding.ruled("uncertain"):
        parts += ["Left open last round. Settle it now:", show_prose(finding.ruling.reason, 1_000)]
    return "\n".join([*parts, "</finding>"])
