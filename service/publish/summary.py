"""The summary: one comment on each pull request, edited in place."""

from integrations.forge import Comment, Discussion
from reports.pull_request import markers, progress
from service.publish.optional import optional


async def find(discussion: Discussion) -> Comment | None:
    login = await discussion.login()
    ours = (
        comment
        for comment in await discussion.comments()
        if comment.author == login and markers.is_summary(comment.body)
    )
    return next(ours, None)


async def post(discussion: Discussion, body: str, earlier: Comment | None) -> None:
    if earlier is None:
        await discussion.post_comment(body)
    elif earlier.body.strip() != body.strip():
        await discussion.edit_comment(earlier, body)


async def announce(discussion: Discussion, head: str) -> None:
    """Says on top of the summary, if there is one, that this head is being reviewed."""
    with optional("say that a new head is being reviewed"):
        if earlier := await find(discussion):
            await post(discussion, progress.with_line(earlier.body, head), earlier)


async def retract(discussion: Discussion, head: str | None = None) -> None:
    """Takes that line away again. With `head`, only if it is about that one."""
    with optional("take back that a new head is being reviewed"):
        if (earlier := await find(discussion)) and head in (None, progress.announced_head(earlier.body)):
            await post(discussion, progress.without_line(earlier.body), earlier)
