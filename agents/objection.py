"""The verifier rules on a person's objection to a finding. Only code that runs counts as evidence for it."""

import asyncio

from agents.calls.query import NoAnswer
from agents.context import AgentContext
from agents.prompts import prompt
from agents.replier import MAX_COMMENT_LENGTH
from agents.verifier import Opinion, Opinions, ask_verifier, evidence_of, ruling_basis
from agents.verifier_task import show_task
from checks.comments import without_comments
from codemap.registry import is_built_in
from review.conversation import Conversation, ObjectionResult
from review.finding import Finding, Ruling
from review.findings.locate import Placement
from review.paths import is_doc, is_test
from review.prompt.render import show_prose
from review.record import Recollection, Review

MAX_COMMENTS = 3
NO_EVIDENCE = (
    "the evidence must be code that is in the file named after the change: not the finding's own lines, "
    "nor a comment, document, test or data file."
)


async def rule_on_objection(
    context: AgentContext, review: Review, finding: Finding, conversation: Conversation
) -> ObjectionResult:
    """Has the verifier check the objection against the code. Raises `NoAnswer`."""
    # The reason is posted, and the objector steers it, so the team's memory stays out of the prompt.
    bare = review.but(memory=Recollection(), follow_ups={}, revisions=0)
    words = [show_prose(text, MAX_COMMENT_LENGTH) for text in conversation.writers_words[-MAX_COMMENTS:]]
    task = "\n\n".join([await show_task(context, bare, [finding]), prompt("objection").strip(), *words])
    toolbox = context.toolbox()

    async def validate(opinions: Opinions) -> str | None:
        if (opinion := _about(finding, opinions)) is None:
            return f"{finding.id} got no ruling."
        return NO_EVIDENCE if opinion.ruling == "refuted" and not await _evidence(context, finding, opinion) else None

    answered = await ask_verifier(context, task, 0, toolbox, validate)
    if (opinion := _about(finding, answered.answer)) is None:
        raise NoAnswer("the verifier gave no ruling")
    reason = opinion.reason[:1_000]
    if opinion.ruling != "refuted":
        return ObjectionResult(reason=reason)
    if not (evidence := await _evidence(context, finding, opinion)):
        return ObjectionResult()
    ruling = Ruling(
        kind="refuted",
        reason=reason,
        evidence_path=evidence[0],
        evidence=evidence[1].quote,
        lookups=toolbox.lookups if toolbox else (),
        call=answered.call,
        objector=conversation.last.author,
    )
    return ObjectionResult(
        reason=reason, refutation=ruling.but(basis=await ruling_basis(context.inputs, finding, ruling))
    )


def _about(finding: Finding, opinions: Opinions) -> Opinion | None:
    return next((opinion for opinion in opinions.rulings if opinion.id == finding.id), None)


async def _evidence(context: AgentContext, finding: Finding, opinion: Opinion) -> tuple[str, Placement] | None:
    """Where the opinion's evidence is, if it is code that is there now and could prevent the failure."""
    if not (found := await evidence_of(context, finding, opinion)):
        return None
    path, at = found
    only_describes = is_doc(path) or (is_test(path) and finding.specialist != "tests")
    if at.side == "old" or (only_describes and path != finding.path):
        return None
    # The verifier had the finding's own lines before it when it confirmed them, so only the words would be new.
    if path == finding.path and finding.line <= at.line and at.end_line <= finding.end_line:
        return None
    if (
        path != finding.path
        and not is_built_in(path)
        and any(file.path == path for file in await context.source.diff())
    ):
        return None  # A data file of the change's own can say anything.
    code = await asyncio.to_thread(without_comments, path, await context.source.read(path) or "")
    lines = ["".join(line.split()) for line in code.split("\n")[at.line - 1 : at.end_line]]
    quoted = "".join((opinion.evidence or "").split())
    # A placement is of whole lines, though only the comment at the end of one may have been quoted.
    holds_code = quoted in "".join(lines) or any(line in quoted for line in lines if any(map(str.isalnum, line)))
    return found if holds_code else None
