"""A single run has no record of the one before it, so it knows its findings again by their threads."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from integrations.github.discussion import Discussion
from reports.pull_request import oneshot
from reports.pull_request.oneshot import Thread
from review.finding import Finding
from review.findings.duplicates import renamed
from review.record import Review
from review.value import digest


async def with_earlier_ids(discussion: Discussion, review: Review) -> Review:
    # Anyone can paste a marker, so only our own comments count.
    login = await discussion.login()
    ours = [each for each in await discussion.inline_comments() if each.author == login and each.reply_to is None]
    threads = [thread for each in ours if (thread := oneshot.thread(each.body))]
    ids = _pair(review.open_findings, threads)
    taken = {thread.finding for thread in threads}
    for finding in review.findings:
        if finding.id in taken:
            ids.setdefault(finding.id, digest(finding.id, review.change.head, length=8))
    return review.but(
        findings=tuple(each.but(id=ids.get(each.id, each.id)) for each in review.findings),
        assessments=tuple(renamed(each, ids) for each in review.assessments),
        questions=tuple(each.but(finding=ids.get(each.finding or "", each.finding)) for each in review.questions),
    )


def _pair(findings: Sequence[Finding], threads: Sequence[Thread]) -> dict[str, str]:
    """The best matches first, and one finding to a thread."""
    matches = []
    for finding in findings:
        marks = oneshot.marks(finding)
        for thread in threads:
            shared = len(marks & thread.marks) / len(marks | thread.marks)
            # A suggestion's thread must not stand in for something worse on the same line.
            worse = thread.severity == "suggestion" != finding.severity
            if (shared and not worse) or finding.id == thread.finding:
                worded = SequenceMatcher(None, finding.title, thread.heading).ratio()
                matches.append((shared, finding.id == thread.finding, worded, finding.id, thread.finding))
    ids: dict[str, str] = {}
    for *_, new, old in sorted(matches, reverse=True):
        if new not in ids and old not in ids.values():
            ids[new] = old
    return ids
