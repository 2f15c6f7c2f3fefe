"""Closes the thread of a finding that is no longer open. It does so once, so one that is reopened stays open."""

from integrations.forge import Discussion, Feature, InlineComment
from reports.pull_request import markers, notes
from review.finding import Finding
from review.record import Review
from service.publish.optional import optional


async def close_settled(discussion: Discussion, review: Review, lacks: frozenset[Feature]) -> None:
    due = await _unclosed(discussion, review)
    if due and "threads" not in lacks:
        with optional("resolve threads"):
            await discussion.resolve_threads([comment.id for comment, _ in due])
    # The mark comes last, so that a crash before it leaves the thread to be closed again.
    for comment, finding in due:
        with optional("mark a thread as closed"):
            if "threads" in lacks:
                await discussion.edit_inline(comment, notes.settled(comment.body, finding, review))
            elif not finding.dismissal:
                await discussion.reply(comment.id, notes.closing(finding, review))
            else:
                await discussion.edit_inline(comment, f"{comment.body}\n\n{markers.CLOSED}")


async def _unclosed(discussion: Discussion, review: Review) -> list[tuple[InlineComment, Finding]]:
    settled = {finding.id: finding for finding in review.findings if not finding.is_open}
    if not settled:
        return []
    login = await discussion.login()
    ours = [comment for comment in await discussion.inline_comments() if comment.author == login]
    closed = {comment.reply_to or comment.id for comment in ours if markers.closes_thread(comment.body)}
    return [
        (comment, finding)
        for comment in ours
        if comment.reply_to is None and comment.id not in closed
        if (finding := settled.get(markers.finding_id(comment.body) or ""))
    ]
