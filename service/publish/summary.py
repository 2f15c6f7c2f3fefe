"""The summary: one comment on each pull request, edited in place."""

from integrations.forge import Comment, Discussion
from reports.pull_request import markers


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
