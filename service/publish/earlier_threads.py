"""Knows findings again by their threads, when there is no record of them: in a single run, or after a lost database."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from integrations.forge import Discussion
from reports.pull_request import markers
from reports.pull_request.markers import Thread
from review.finding import Finding
from review.findings.duplicates import with_merged_ids
from review.record import Review
from review.value import digest


async def with_earlier_ids(discussion: Discussion, review: Review) -> Review:
    new = [finding for finding in review.open_findings if not finding.carried]
    if not new:
        return review
    # Anyone can paste a marker, so only our own comments count.
    login = await discussion.login()
    ours = [comment for comment in await discussion.inline_comments() if comment.author == login]
    threads = [thread for comment in ours if comment.reply_to is None and (thread := markers.thread(comment.body))]
    recorded = {finding.id for finding in review.findings if finding.carried}
    ids = _pair(new, [thread for thread in threads if thread.finding not in recorded])
    taken = {thread.finding for thread in threads} - recorded
    for finding in review.findings:
        if finding.id in taken:
            ids.setdefault(finding.id, digest(finding.id, review.change.head, length=8))
    return review.but(
        findings=tuple(finding.but(id=ids.get(finding.id, finding.id)) for finding in review.findings),
        assessments=tuple(with_merged_ids(assessment, ids) for assessment in review.assessments),
        questions=tuple(asked.but(finding=ids.get(asked.finding or "", asked.finding)) for asked in review.questions),
    )


def _pair(findings: Sequence[Finding], threads: Sequence[Thread]) -> dict[str, str]:
    """Maps new ids to old: the best matches first, and one finding to a thread."""
    matches = []
    for finding in findings:
        marks = markers.code_marks(finding)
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
