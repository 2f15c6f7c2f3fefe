"""Closes the thread of a fixed or dismissed finding. It does so once, so a thread that a person reopens stays open."""

from integrations.github import threads
from integrations.github.discussion import Discussion
from integrations.github.payloads import InlineComment
from reports.pull_request import markers, notes
from review.finding import Finding
from review.record import Review
from service.publish.optional import optional


async def close_settled(discussion: Discussion, review: Review) -> None:
    if not (due := await _unclosed(discussion, review)):
        return
    with optional("resolve threads"):
        unresolved = await threads.unresolved(discussion.at)
        for first in due.keys() & unresolved.keys():
            await threads.resolve(discussion.at, unresolved[first])
    # The mark comes last, so that a crash before it leaves the thread to be closed again.
    for comment, finding in due.values():
        with optional("mark a thread as closed"):
            if finding.fixed_in and not finding.dismissal:
                await discussion.reply(comment.id, notes.fixed(finding.fixed_in))
            else:
                await discussion.edit_inline(comment, f"{comment.body}\n\n{markers.CLOSED}")


async def _unclosed(discussion: Discussion, review: Review) -> dict[int, tuple[InlineComment, Finding]]:
    settled = {each.id: each for each in review.findings if each.fixed_in or each.dismissal}
    if not settled:
        return {}
    login = await discussion.login()
    ours = [each for each in await discussion.inline_comments() if each.author == login]
    closed = {each.reply_to or each.id for each in ours if markers.closes_thread(each.body)}
    return {
        each.id: (each, finding)
        for each in ours
        if each.reply_to is None and each.id not in closed
        if (finding := settled.get(markers.finding_id(each.body) or ""))
    }
