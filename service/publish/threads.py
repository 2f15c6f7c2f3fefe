"""Keeps each finding's thread true to what has become of the finding."""

from collections.abc import Iterable

from integrations.forge import Discussion, Feature, InlineComment
from reports.pull_request import comments, markers, notes
from review.finding import Finding
from review.record import Review
from service.publish.optional import optional


async def refresh_open(discussion: Discussion, review: Review, lacks: frozenset[Feature]) -> None:
    """Rewrites a first comment whose finding has since been confirmed, or has gained or lost a fix."""
    for comment, finding in await _unclosed(discussion, review.open_findings):
        if comment.body not in (comments.inline(finding, one_click=either) for either in (True, False)):
            with optional("update a finding's comment"):
                await discussion.edit_inline(comment, _opening(finding, comment, review, lacks))


async def reopen(discussion: Discussion, review: Review, lacks: frozenset[Feature]) -> None:
    """Opens the thread of a finding whose dismissal has been undone. The mark of that is in its first comment."""
    if not (findings := {finding.id: finding for finding in review.open_findings}):
        return
    login = await discussion.login()
    due = [
        (comment, finding)
        for comment in await discussion.inline_comments()
        if comment.author == login and comment.reply_to is None and markers.closes_thread(comment.body)
        if (finding := findings.get(markers.finding_id(comment.body) or ""))
    ]
    if due and "threads" not in lacks:
        with optional("open threads again"):
            await discussion.unresolve_threads([comment.id for comment, _ in due])
    for comment, finding in due:
        with optional("mark a thread as open"):
            await discussion.edit_inline(comment, _opening(finding, comment, review, lacks))


async def close_settled(discussion: Discussion, review: Review, lacks: frozenset[Feature]) -> None:
    """Closes the thread of a finding that is no longer open. It does so once, so one that is reopened stays open."""
    due = await _unclosed(discussion, [finding for finding in review.findings if not finding.is_open])
    if due and "threads" not in lacks:
        with optional("resolve threads"):
            await discussion.resolve_threads([comment.id for comment, _ in due])
    # The mark comes last, so that a crash before it leaves the thread to be closed again.
    for comment, finding in due:
        with optional("mark a thread as closed"):
            if "threads" in lacks:
                await discussion.edit_inline(comment, notes.settled(comment.body, finding, review))
            elif not (finding.dismissal or (finding.ruling and finding.ruling.objector)):
                await discussion.reply(comment.id, notes.closing(finding, review))
            else:
                await discussion.edit_inline(comment, f"{comment.body}\n\n{markers.CLOSED}")


def _opening(finding: Finding, comment: InlineComment, review: Review, lacks: frozenset[Feature]) -> str:
    # A suggestion replaces the lines that its comment was written about, which a push may have changed.
    return comments.inline(finding, one_click="suggestions" not in lacks and comment.commit == review.change.head)


async def _unclosed(discussion: Discussion, findings: Iterable[Finding]) -> list[tuple[InlineComment, Finding]]:
    by_id = {finding.id: finding for finding in findings}
    if not by_id:
        return []
    login = await discussion.login()
    ours = [comment for comment in await discussion.inline_comments() if comment.author == login]
    closed = {comment.reply_to or comment.id for comment in ours if markers.closes_thread(comment.body)}
    return [
        (comment, finding)
        for comment in ours
        if comment.reply_to is None and comment.id not in closed
        if (finding := by_id.get(markers.finding_id(comment.body) or ""))
    ]
