"""The cheaper model writes fixes for confirmed findings, several in a call. Code places and checks each edit."""

import asyncio
from collections.abc import Sequence

from pydantic import BaseModel, Field

from agents.calls.caller import CallPurpose
from agents.calls.query import NoAnswer, Query
from agents.context import AgentContext
from agents.editable import EditableFiles
from agents.fixer_task import task
from agents.prompts import prompt
from checks.secrets import MASK_MARK
from integrations.models.conversation import Request
from review.finding import Finding
from review.fixes.document import InvalidFix, Splice
from review.fixes.indentation import indented
from review.fixes.plan import Fix, FixPlan, share_lines
from review.prompt.encoded import LEFT_OUT
from review.value import LineHint, Text

MAX_FINDINGS = 8
"""The most findings in one call, but for those that share lines with them."""


class ProposedEdit(BaseModel):
    path: Text
    line: LineHint = 0
    old: Text
    new: Text
    reindents: bool = False


class Proposal(BaseModel):
    findings: list[Text] = Field(default_factory=list)
    edits: list[ProposedEdit] = Field(default_factory=list)


class Proposals(BaseModel):
    fixes: list[Proposal] = Field(default_factory=list)
    replacement: Text | None = None


def fixable(finding: Finding) -> bool:
    """Whether to ask for a fix. Masked lines get none, since the fix would write the mask into the file.

    An uncertain finding gets one if its test fails, since only a fix may show that the test can pass.
    """
    is_due = finding.ruled("confirmed") or (finding.proof is not None and finding.proof.fails)
    return is_due and not (finding.certain or finding.fix_tried or _is_masked(finding.quote))


def groups(findings: Sequence[Finding]) -> list[list[Finding]]:
    """The findings of each call, worst first. Those that share lines stay together, and suggestions come last."""
    found: list[list[Finding]] = []
    for finding in sorted(findings, key=lambda finding: (finding.severity == "suggestion", finding.order)):
        group = next((group for group in found if any(share_lines(finding, other) for other in group)), None)
        if group is None and found and len(found[-1]) < MAX_FINDINGS:
            alike = (found[-1][0].severity == "suggestion") == (finding.severity == "suggestion")
            group = found[-1] if alike else None
        if group is None:
            found.append(group := [])
        group.append(finding)
    return found


async def fix(
    context: AgentContext,
    files: EditableFiles,
    plan: FixPlan,
    group: Sequence[Finding],
    round_: int,
    failed: Sequence[Fix] = (),
) -> FixPlan:
    """The plan with the fixes that the model wrote for these findings, and that hold.

    `failed` are earlier fixes that did not make their findings' tests pass.
    """

    async def in_parts(*parts: Sequence[Finding]) -> FixPlan:
        grown = plan
        for part in parts:
            grown = await fix(context, files, grown, part, round_, failed)
        return grown

    text = await task(context.inputs, group, plan.fixes, failed)
    if len(text) > context.batch_size and len(group) > 1:
        return await in_parts(group[: len(group) // 2], group[len(group) // 2 :])

    async def accept(answer: Proposals) -> tuple[FixPlan, list[str]]:
        await files.open(_path(edit) for proposal in answer.fixes for edit in proposal.edits)
        return await asyncio.to_thread(_accept, plan, group, answer)

    async def validate(answer: Proposals) -> str | None:
        _, faults = await accept(answer)
        return " ".join(faults) or None

    request = Request(model=context.fix_model.name, system=prompt("fixer"), form=Proposals, task=text, effort="low")
    query = Query(request, Proposals, context.toolbox(), validate)
    try:
        answer = (await query.ask(context.caller, CallPurpose("fixer", round_, context.fix_model))).answer
    except NoAnswer:
        return plan
    if answer.replacement and not answer.fixes and len(group) > 1:
        # A bare replacement does not say which finding it is for.
        return await in_parts(*([finding] for finding in group))
    accepted, _ = await accept(answer)
    return accepted


def _accept(plan: FixPlan, group: Sequence[Finding], answer: Proposals) -> tuple[FixPlan, list[str]]:
    """The plan with each fix of the answer that holds, and what is wrong with the others."""
    faults = []
    if answer.replacement is not None and len(group) == 1 and not answer.fixes:
        try:
            splice = plan.replacing(group[0], _unmasked(answer.replacement))
            plan = plan.adding(group, [indented(plan.document(splice.path), splice)])
        except InvalidFix as invalid:
            faults.append(f"The replacement: {invalid}")
    earlier = plan.fixes
    # Of two fixes that overlap the first stays, so the worst finding goes first.
    for proposal in sorted(
        answer.fixes, key=lambda proposal: [finding.id not in proposal.findings for finding in group]
    ):
        named = [finding for finding in group if finding.id in proposal.findings or len(group) == 1]
        revised = [fix for fix in earlier if fix in plan.fixes and not fix.ids.isdisjoint(proposal.findings)]
        try:
            splices = [_place(plan, edit) for edit in proposal.edits] or [s for fix in revised for s in fix.splices]
            if splices and not named:
                raise InvalidFix("`findings` must hold the ids of the findings that it fixes.")
            if splices:
                plan = plan.without(revised).adding([*(f for fix in revised for f in fix.findings), *named], splices)
        except InvalidFix as invalid:
            faults.append(f"The fix for {[finding.id for finding in named]}: {invalid}")
    return plan, faults


def _place(plan: FixPlan, edit: ProposedEdit) -> Splice:
    document = plan.document(_path(edit))
    splice = document.find(_unmasked(edit.old), _unmasked(edit.new), edit.line)
    return indented(document, splice, reindents=edit.reindents)


def _path(edit: ProposedEdit) -> str:
    return edit.path.removeprefix("./")


def _unmasked(code: str) -> str:
    if _is_masked(code):
        raise InvalidFix("it holds a secret, or a note in place of data that was left out.")
    return code


def _is_masked(code: str) -> bool:
    return MASK_MARK in code or LEFT_OUT in code
