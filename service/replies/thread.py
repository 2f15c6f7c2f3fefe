"""The place on the forge where a comment stands: what was said there before it, and where its answer goes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from checks.secrets import mask
from integrations.forge import MARKER_START, Comment, Discussion, IncomingComment, InlineComment
from reports.pull_request import answers, markers
from review.conversation import Message
from review.finding import Finding

MAX_MESSAGES = 10
_HIDDEN = re.compile(r"<!--.{0,2000}?-->", re.DOTALL)


@dataclass(frozen=True)
class Thread:
    discussion: Discussion
    comment: IncomingComment
    login: str
    inline: Sequence[InlineComment]
    conversation: Sequence[Comment]
    reply_to: int | None
    """The thread that takes the answer. None if it goes into the conversation."""

    @classmethod
    async def read(cls, discussion: Discussion, comment: IncomingComment, *, can_reply: bool) -> "Thread":
        reply_to = comment.thread if can_reply else None
        conversation = () if reply_to else await discussion.comments()
        return cls(
            discussion, comment, await discussion.login(), await discussion.inline_comments(), conversation, reply_to
        )

    def earlier(self, *, with_opening: bool) -> list[Message]:
        """The comments before this one, each with Tercet's answer to it, wherever that was posted.

        Later ones are left out, so that a second attempt asks the model the same, and finds its answer cached.
        """
        thread, messages = self.comment.thread, []
        here = (
            [posted for posted in self.inline if thread in (posted.id, posted.reply_to)]
            if thread
            else self.conversation
        )
        given = self._answers()
        for posted in takewhile(lambda posted: posted.id != self.comment.id, here):
            if not self._is_ours(posted):
                messages.append(Message(author=posted.author or "ghost", text=visible_text(posted.body)))
                if answer := given.get(f"{'pulls' if thread else 'issues'}-{posted.id}"):
                    messages.append(Message(author=None, text=visible_text(answer)))
            elif (with_opening and markers.finding_id(posted.body)) or (not thread and self._answers_a_thread(posted)):
                messages.append(Message(author=None, text=visible_text(posted.body)))
        return messages[-MAX_MESSAGES:]

    def address_of(self, finding: Finding) -> str | None:
        opening = (
            posted for posted in self.inline if self._is_ours(posted) and markers.finding_id(posted.body) == finding.id
        )
        return next((posted.url for posted in opening), None)

    async def post_once(self, body: str) -> None:
        """Posts the answer unless it is there. A write that failed, or whose worker died, may have been stored."""
        if self.comment.key not in self._answers():
            await (self.discussion.reply(self.reply_to, body) if self.reply_to else self.discussion.post_comment(body))

    def _answers(self) -> dict[str | None, str]:
        ours = filter(self._is_ours, [*self.inline, *self.conversation])
        return {answers.answered_comment(posted.body): posted.body for posted in ours}

    def _is_ours(self, comment: Comment) -> bool:
        return comment.author == self.login and comment.body.startswith(MARKER_START)

    @staticmethod
    def _answers_a_thread(comment: Comment) -> bool:
        return (answers.answered_comment(comment.body) or "").startswith("pulls-")


def visible_text(body: str) -> str:
    """A comment as a model may see it: masked, and without what is hidden from the people who read it."""
    return mask(_HIDDEN.sub("", body)).strip()
