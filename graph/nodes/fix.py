"""The node that keeps the earlier fixes that still apply, and writes fixes for the other confirmed findings."""

import asyncio

from agents import fixer
from agents.editable import EditableFiles
from checks.edits import breakage
from graph.context import Context
from graph.step import Noted, step
from review.errors import Outage
from review.finding import Finding
from review.fixes.carry_over import earlier_fixes, has_fix
from review.fixes.plan import Plan, unfixed
from review.record import Review


@step
async def fix(review: Review, context: Context) -> Noted:
    files = EditableFiles(context.inputs)
    plan = await _still_applying(review, context, files)
    review = review.with_findings(map(unfixed, filter(has_fix, review.findings))).with_findings(plan.findings())
    if not context.agents or not (wanting := await _wanting(review, context, files)):
        return review, "nothing to fix"
    try:
        # One call after another, so that each sees the fixes before it, and the worst findings get the money.
        for group in fixer.groups(wanting):
            plan = await fixer.fix(context.agents, files, plan, group, review.revisions)
            review = review.with_findings([*(finding.but(fix_tried=True) for finding in group), *plan.findings()])
    except Outage as outage:
        if outage.service == "database":
            raise
        # The verdict stands without fixes, so it does not wait for their model.
        notice = f"No {'more ' * bool(plan.fixes)}fixes could be written. {outage}"
        return review.but(notices=(*review.notices, notice)), "the model is down"
    written = sum(any(finding.id in each.ids for each in plan.fixes) for finding in wanting)
    return review, f"{written} of {len(wanting)} written"


async def _still_applying(review: Review, context: Context, files: EditableFiles) -> Plan:
    plan, earlier = Plan(files.documents, breakage), list(earlier_fixes(review, context.prior))
    await files.open(path for each in earlier for path in each.paths)
    for carrier, findings in earlier:
        plan = await asyncio.to_thread(plan.keeping, findings, carrier)
    return plan


async def _wanting(review: Review, context: Context, files: EditableFiles) -> list[Finding]:
    """The findings to ask about. One in a deleted file may have its fix in another."""
    findings = [
        finding for finding in review.open_findings if context.inputs.source.browsable and fixer.fixable(finding)
    ]
    await files.open(finding.path for finding in findings)
    deleted = {file.path for file in await context.inputs.source.diff() if file.status == "deleted"} if findings else ()
    return [finding for finding in findings if finding.path in files.documents or finding.path in deleted]
