"""Which comments are meant for Tercet, and the queueing of their answers."""

import re

from integrations.forge import MARKER_START, IncomingComment
from integrations.markdown import own_words
from integrations.postgres import queue
from integrations.postgres.database import Queries
from review.change import Change
from review.errors import BadInput
from service.actions.permissions import Person
from service.replies.request import ReplyRequest
from service.store import pauses, reviews
from service.store.replies import ReplyRow

_NAME = r"@([\w-]+(?:[./][\w-]+)*)"
_MENTION = re.compile(rf"(?<![\w/.]){_NAME}")
_ADDRESS = re.compile(rf"\A(?:(?:hey|hi|cc|ping)\W+)?{_NAME}|, {_NAME} ?\?\Z", re.IGNORECASE)
_CODE = re.compile(r"(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)")


def is_candidate(comment: IncomingComment, login: str) -> bool:
    """Whether a comment with no command may be meant for Tercet, which comments as `login`."""
    if comment.body.startswith(MARKER_START) or _is_bot(comment):
        return False
    if mentions_tercet(comment, login):
        return True
    is_reply = comment.thread not in (None, comment.id)
    return is_reply and not _ADDRESS.search(_prose(comment))


def mentions_tercet(comment: IncomingComment, login: str) -> bool:
    names = {"tercet", login.lower().removesuffix("[bot]")}
    return "@" in comment.body and not names.isdisjoint(_MENTION.findall(_prose(comment).lower()))


async def request(
    session: Queries,
    repository_id: str,
    change: Change,
    comment: IncomingComment,
    person: Person,
    finding_id: str | None,
    *,
    asked: bool,
) -> None:
    """Queues an answer in the caller's transaction, if one may be owed. Raises `BadInput` to say why there is none."""
    if person.role == "stranger" or _is_bot(comment):
        return
    if await pauses.is_paused(session, repository_id, pauses.WHOLE_REPOSITORY):
        raise BadInput("Tercet's operator has paused this repository, so questions are not answered.")
    review = await reviews.latest(session, repository_id, change.key)
    if review is None:
        raise BadInput("This pull request has not been reviewed yet. Ask again once the summary is there.")
    wanted = ReplyRequest(comment=comment, person=person, finding=finding_id, asked=asked)
    if await ReplyRow(session, repository_id, comment.key).add(change, comment, wanted.model_dump_json()):
        await queue.enqueue_reply(session, repository_id, change.key, review.id, comment.key)


def _is_bot(comment: IncomingComment) -> bool:
    return comment.author.lower().endswith("[bot]")


def _prose(comment: IncomingComment) -> str:
    return _CODE.sub("code", "\n".join(own_words(comment.body))).strip()
