"""The summary: one comment on each pull request, edited in place."""

from collections.abc import Mapping

from integrations.github.discussion import Discussion
from integrations.github.payloads import Comment
from reports import comments, markers
from review.record import Review
from review.rules import Rules


async def find(discussion: Discussion) -> Comment | None:
    login = await discussion.login()
    ours = (each for each in await discussion.comments() if each.author == login and markers.is_summary(each.body))
    return next(ours, None)


async def post(
    discussion: Discussion, review: Review, rules: Rules, links: Mapping[str, str], earlier: Comment | None
) -> None:
    body = comments.summary(review, links, rules)
    if earlier is None:
        await discussion.post_comment(body)
    elif earlier.body.strip() != body.strip():
        await discussion.edit_comment(earlier, body)
