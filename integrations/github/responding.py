"""The place of one remark: its thread, and the ways to answer it."""

from integrations.github.comment_feed import IncomingComment
from integrations.github.discussion import Discussion
from integrations.github.forge import GitHubForge
from integrations.github.http.errors import NotFound
from integrations.github.payloads import Comment


async def own_opening(forge: GitHubForge, remark: IncomingComment) -> str:
    """The comment that began the remark's thread, if this token wrote it."""
    if remark.thread in (None, remark.id):
        return ""
    try:
        first = await forge.github.call(
            "GET", f"/repos/{forge.repository.name}/pulls/comments/{remark.thread}", Comment
        )
    except NotFound:
        return ""
    return first.body if first.author == await forge.github.login() else ""


async def thumbs_up(discussion: Discussion, remark: IncomingComment) -> None:
    """GitHub keeps one, however often it is sent."""
    url = f"{discussion.at.repo}/{remark.feed}/comments/{remark.id}/reactions"
    await discussion.at.write("POST", url, {"content": "+1"})


async def reply_once(discussion: Discussion, remark: IncomingComment, marker: str, text: str) -> None:
    """A write that failed may have been stored, so look for the marker first."""
    login = await discussion.login()
    written = await discussion.inline_comments() if remark.thread else await discussion.comments()
    if any(each.author == login and each.body.startswith(marker) for each in written):
        return
    body = f"{marker}\n\n{text}"
    await (discussion.reply(remark.thread, body) if remark.thread else discussion.post_comment(body))
