"""Reads a person's comment, says what kind it is, and writes a short answer. It decides nothing."""

from typing import Literal

from pydantic import BaseModel

from agents.calls.caller import CallPurpose
from agents.calls.query import Query
from agents.context import AgentContext
from agents.prompts import prompt
from agents.verifier_task import show_code
from integrations.models.conversation import Request
from review.conversation import Conversation, Message
from review.finding import Finding
from review.prompt.render import show_path, show_prose
from review.prompt.statements import show_other_files, show_statements
from review.record import Review
from review.value import AnyCase, Text

MAX_LISTED_FINDINGS = 15
MAX_COMMENT_LENGTH, MAX_EARLIER_LENGTH = 4_000, 1_200


class Response(BaseModel):
    kind: AnyCase[Literal["question", "objection", "fix", "thanks", "none"]]
    finding: Text | None = None
    text: Text = ""
    code: Text | None = None


async def respond(context: AgentContext, review: Review, conversation: Conversation) -> Response:
    """Classifies the conversation's last comment, and drafts an answer. Raises `NoAnswer`."""

    async def wordless(response: Response) -> str | None:
        return None if response.text.strip() or response.kind in ("thanks", "none") else "`text` is empty."

    task = await _task(context, review, conversation)
    request = Request(model=context.model.name, system=prompt("replier"), form=Response, task=task)
    query = Query(request, Response, context.toolbox(), wordless)
    return (await query.ask(context.caller, CallPurpose("replier", 0, context.model))).answer


async def _task(context: AgentContext, review: Review, conversation: Conversation) -> str:
    """The replier's prompt.

    The team's lessons and past reviews are left out, since the answer may be public and its asker steers it.
    """
    finding, room = conversation.finding, context.batch_size
    sections = ["You are the replier.", show_statements(review, min(room // 8, 6_000))]
    if finding:
        sections += [
            show_other_files(review, [finding.path]),
            *await show_code(context, review, [finding], min(room // 4, 8_000)),
            f"The thread is about this finding:\n{_show_finding(finding, in_full=True)}",
        ]
    else:
        listed = sorted(review.findings, key=lambda finding: (not finding.is_open, finding.order))[:MAX_LISTED_FINDINGS]
        sections += [
            show_other_files(review, []),
            f"Your verdict is {review.current_verdict or 'not given'}:\n{show_prose(review.reason, 600)}",
            *(f"You asked a person:\n{show_prose(question.text, 400)}" for question in review.questions[:5]),
            *(_show_finding(finding, in_full=False) for finding in listed),
        ]
    share = min(MAX_EARLIER_LENGTH, room // 4 // max(len(conversation.earlier), 1))
    sections += [_show_message(review, message, share) for message in conversation.earlier]
    sections += [
        "The last comment is addressed to you." if conversation.addressed else "The last comment:",
        _show_message(review, conversation.last, MAX_COMMENT_LENGTH),
    ]
    return "\n\n".join(filter(None, sections))


def _show_finding(finding: Finding, *, in_full: bool) -> str:
    place = f"path={show_path(finding.path)} line={finding.line}"
    parts = [
        f'<finding id="{finding.id}" {place} severity={finding.severity} {"open" if finding.is_open else "closed"}>',
        show_prose(f"{finding.title}\n{finding.message}", 3_000 if in_full else 400),
    ]
    details = {
        "It is about these lines:": finding.quote,
        "The verifier said:": finding.ruling and finding.ruling.reason,
        "You suggested, in their place:": finding.fix,
    }
    parts += [f"{label}\n{show_prose(text, 1_000)}" for label, text in details.items() if text and in_full]
    return "\n".join([*parts, "</finding>"])


def _show_message(review: Review, message: Message, limit: int) -> str:
    who = "You" if message.author is None else show_path(message.author)
    role = ", the change's author," if message.author and message.author == review.change.author else ""
    return f"{who}{role} wrote:\n{show_prose(message.text, limit)}"
