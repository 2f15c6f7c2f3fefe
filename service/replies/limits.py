"""When a comment gets no model: it needs none, or a cap is reached. Each reason is given once."""

import re
from collections.abc import Sequence

from reports.pull_request import answers
from review.usage import CHANGE_BUDGET
from service.replies.request import ReplyRequest
from service.settings import Settings
from service.store.replies import PAID, EarlierReply, Outcome, ReplyResult

MAX_IN_ONE_EXCHANGE = 5
"""For one person, in one thread, at one head. It is what stops a bot that has an ordinary account."""
_ACKNOWLEDGEMENT = re.compile(r"(?:(?:thanks|thank you|thx|done|fixed|ok|okay|good catch|will do|👍|🙏)[\s.,!]*)+")


def without_model(request: ReplyRequest, history: Sequence[EarlierReply], settings: Settings) -> ReplyResult | None:
    """How a comment is settled at no cost. None if a model is to read it."""
    if not settings.max_replies:
        return _once(history, "change_capped", answers.TURNED_OFF if request.asked else "")
    if _ACKNOWLEDGEMENT.fullmatch(request.comment.body.strip().lower()):
        return ReplyResult("acknowledged")
    if not settings.has_model:
        return _once(history, "no_model", answers.NO_MODEL)
    paid = [earlier for earlier in history if earlier.outcome in PAID]
    if len(paid) >= settings.max_replies:
        return _once(history, "change_capped", answers.change_capped(settings.max_replies))
    if sum(earlier.same_exchange for earlier in paid) >= MAX_IN_ONE_EXCHANGE:
        exchange = [earlier for earlier in history if earlier.same_exchange]
        return _once(exchange, "thread_capped", answers.thread_capped(MAX_IN_ONE_EXCHANGE))
    return None


def out_of_money(cause: str, history: Sequence[EarlierReply]) -> ReplyResult:
    """The result when the budget that `cause` names is spent. The change's stays spent, so that is said only once."""
    if cause.startswith(CHANGE_BUDGET):
        return _once(history, "unpaid", answers.unpaid(cause, "TERCET_PULL_REQUEST_BUDGET_USD"))
    return ReplyResult("failed", answers.unpaid(cause, "TERCET_REPLY_BUDGET_USD"))


def _once(history: Sequence[EarlierReply], outcome: Outcome, text: str) -> ReplyResult:
    is_due = text and all(earlier.outcome != outcome for earlier in history)
    return ReplyResult(outcome, text) if is_due else ReplyResult("dropped")
