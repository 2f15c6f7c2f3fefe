"""The node that keeps the earlier fixes that still apply, and writes fixes for the other confirmed findings."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from agents import fixer
from agents.editable import EditableFiles
from checks.breakage import breakage
from graph.context import Context
from graph.step import StepResult, step
from proofs.bubblewrap import Unavailable
from proofs.executor import Executor
from review.errors import Outage
from review.finding import Finding
from review.fixes.carry_over import earlier_fixes, has_fix
from review.fixes.plan import Fix, FixPlan, unfixed
from review.proof import Run
from review.record import Review


@step
async def fix(review: Review, context: Context) -> StepResult:
    """Keeps the earlier fixes that still apply, writes the missing ones, and withholds those whose test fails."""
    files = EditableFiles(context.inputs)
    writer = _FixWriter(review, context, files, await _earlier_plan(review, context, files))
    to_fix = await _findings_to_fix(writer.review, context, files)
    try:
        await writer.write(to_fix)
        if failed := await writer.withhold_failing():
            await writer.write([finding for withheld in failed for finding in withheld.findings], failed)
            await writer.withhold_failing()
    except Outage as outage:
        if outage.service == "database":
            raise
        await writer.withhold_failing()
        # The verdict stands without fixes, so it does not wait for their model.
        notice = f"No {'more ' * bool(writer.plan.fixes)}fixes could be written. {outage}"
        return writer.review.but(notices=tuple(dict.fromkeys([*review.notices, notice]))), "the model is down"
    written = sum(any(finding.id in offered.ids for offered in writer.plan.fixes) for finding in to_fix)
    return writer.review, f"{written} of {len(to_fix)} written" if to_fix else "nothing to fix"


class _FixWriter:
    """A review and the plan of its fixes, which change together."""

    def __init__(self, review: Review, context: Context, files: EditableFiles, plan: FixPlan) -> None:
        self.review = review.with_findings(map(unfixed, filter(has_fix, review.findings)))
        self._context, self._files = context, files
        self._adopt(plan)

    async def write(self, findings: Sequence[Finding], failed: Sequence[Fix] = ()) -> None:
        """Asks for fixes in turn, so that each call sees the earlier ones and the worst findings get the money."""
        if agents := self._context.agents:
            for group in fixer.groups(findings):
                plan = await fixer.fix(agents, self._files, self.plan, group, self.review.revisions, failed)
                self._adopt(plan, tried=group)

    async def withhold_failing(self) -> list[Fix]:
        """Runs each failing test with its finding's fix, and takes the fix from those whose test does not pass."""
        if not (executor := self._context.executor):
            return []
        plan, failed = self.plan, []
        for offered in self.plan.fixes:
            tested = [await self._tested(executor, finding, offered) for finding in offered.findings]
            plan = plan.for_findings(offered, [finding for finding in tested if not _fails_with_fix(finding)])
            if failing := tuple(filter(_fails_with_fix, tested)):
                failed.append(Fix(failing, offered.splices))
        self._adopt(plan, tried=[finding for withheld in failed for finding in withheld.findings])
        # What is left may have passed only together with them.
        return failed and failed + await self.withhold_failing()

    async def _tested(self, executor: Executor, finding: Finding, offered: Fix) -> Finding:
        proof = finding.proof
        if not (proof and proof.fails):
            return finding

        async def run(*fixes: Fix) -> Run:
            return await executor.run(proof.test, finding.path, edited=self.plan.files_with(fixes))

        alone, others = None, self.plan.without([offered]).fixes
        with suppress(Unavailable):
            alone = await run(offered)
            # One flaw may hide another. The fix is then right if the others need it to make the test pass.
            joint = await run(*self.plan.fixes) if others and not alone.passed else None
            if joint and joint.passed and not (await run(*others)).passed:
                return finding.but(proof=proof.but(fixed=joint, needs_other_fixes=True))
        return finding.but(proof=proof.but(fixed=alone, needs_other_fixes=False))

    def _adopt(self, plan: FixPlan, tried: Sequence[Finding] = ()) -> None:
        self.plan = plan
        self.review = self.review.with_findings(
            [*(unfixed(finding).but(fix_tried=True) for finding in tried), *plan.findings()]
        )


def _fails_with_fix(finding: Finding) -> bool:
    return finding.proof is not None and finding.proof.fails_with_fix


async def _earlier_plan(review: Review, context: Context, files: EditableFiles) -> FixPlan:
    plan, earlier = FixPlan(files.documents, breakage), list(earlier_fixes(review, context.prior))
    await files.open(path for earlier_fix in earlier for path in earlier_fix.paths)
    for carrier, findings in earlier:
        plan = await asyncio.to_thread(plan.keeping, findings, carrier)
    return plan


async def _findings_to_fix(review: Review, context: Context, files: EditableFiles) -> list[Finding]:
    """The findings to ask about. One in a deleted file may have its fix in another."""
    may_ask = context.agents and context.inputs.source.browsable
    findings = [finding for finding in review.open_findings if may_ask and fixer.fixable(finding)]
    await files.open(finding.path for finding in findings)
    deleted = {file.path for file in await context.inputs.source.diff() if file.status == "deleted"} if findings else ()
    return [finding for finding in findings if finding.path in files.documents or finding.path in deleted]
