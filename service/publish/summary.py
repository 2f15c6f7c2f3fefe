"""The summary: one comment on each pull request, edited in place."""

from integrations.forge import Comment, Discussion
from reports.pull_request import banners, markers
from reports.pull_request.banners import Banner
from review.authority import Override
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


async def put_on_top(discussion: Discussion, banner: Banner, purpose: str) -> None:
    """Adds the banner to the summary, if there is one."""
    with optional(purpose):
        if earlier := await find(discussion):
            await post(discussion, banners.add(earlier.body, banner), earlier)


async def announce(discussion: Discussion, head: str) -> None:
    await put_on_top(discussion, banners.reviewing(head), "say that a new head is being reviewed")


async def take_down(discussion: Discussion, kind: banners.Kind, head: str | None = None) -> None:
    """Takes a banner away again. With `head`, only if it is about that one."""
    with optional("take a line off the summary"):
        earlier = await find(discussion)
        if earlier and (shown := banners.find(earlier.body, kind)) and head in (None, shown.head):
            await post(discussion, banners.remove(earlier.body, kind), earlier)


async def show_override(discussion: Discussion, override: Override, *, in_force: bool) -> None:
    """In an outage there may be no summary yet. The banner then begins one."""
    with optional("show an override in the summary"):
        earlier = await find(discussion)
        body = earlier.body if earlier else markers.SUMMARY
        if in_force:
            await post(discussion, banners.add(body, banners.overridden(override)), earlier)
        elif banners.find(body, "override"):
            await post(discussion, banners.add(body, banners.override_ended(override)), earlier)
