"""Builds a review on the one before it. Whatever is taken over is first checked against what it rested on."""

import asyncio
from collections.abc import Sequence

from agents.quotes import find_quote
from agents.verifier import ruling_basis
from graph.context import Context
from graph.nodes.prove import with_tests_run_again
from review.diff import FileDiff
from review.finding import Finding, Lookup, Ruling
from review.findings import carry_over
from review.findings.duplicates import distinct, with_merged_ids
from review.findings.locate import locate
from review.findings.proofs import fails_by_the_change
from review.findings.static import follow_checks, followed_by_checks
from review.policy.requirements import due_again, requirements_basis, states_requirements, wants_overview
from review.policy.revision import doubts
from review.record import Review
from review.value import digest


async def inherit(prior: Review, review: Review, context: Context) -> Review:
    """Adds what still holds of the `prior` review to `review`, which so far has only the static checks' findings."""
    prior = await with_tests_run_again(prior, review, context.executor)
    return await _Inheritance(prior, review, context, await context.inputs.source.diff()).take()


class _Inheritance:
    def __init__(self, prior: Review, review: Review, context: Context, diff: Sequence[FileDiff]) -> None:
        self._prior, self._review, self._context, self._inputs = prior, review, context, context.inputs
        before, now = ({file.path: file.patch for file in side.files} for side in (prior, review))
        self._pushed = [file for file in diff if before.get(file.path) != now[file.path]]
        self._new_files = [file for file in self._pushed if file.path not in before]
        self._stale = carry_over.stale_paths(prior, review)
        self._new_ids: dict[str, str] = {}
        self._unchanged: dict[Lookup, bool] = {}

    async def take(self) -> Review:
        prior, review = self._prior, self._review
        is_static = followed_by_checks(review.leads)
        findings = [finding for finding in prior.findings if is_static(finding) and finding.fixed_in]
        live = [finding for finding in prior.findings if is_static(finding) and not finding.fixed_in]
        findings += await asyncio.to_thread(follow_checks, live, review.findings, review.change, self._inputs.rules)
        for finding in prior.findings:
            if not is_static(finding):
                findings += await (self._still_fixed(finding) if finding.fixed_in else self._carry(finding))
        prior = prior.but(assessments=[with_merged_ids(assessment, self._new_ids) for assessment in prior.assessments])
        sound = [assessment for assessment in prior.assessments if await self._lookups_unchanged(assessment.lookups)]
        review = review.but(findings=distinct(findings))
        review = carry_over.inherit(prior, review, sound, self._stale)
        review = await self._with_purpose(review)
        # What the earlier review could not settle is not tried again on the same code.
        return review.but(last_doubts=doubts(review, self._inputs.rules.thresholds.passing))

    async def _with_purpose(self, review: Review) -> Review:
        """Takes over the overview, and the requirements' check, or what is left of one that is void."""
        prior, earlier = self._prior, self._prior.purpose
        if wants_overview(review, await self._inputs.source.diff()):
            review = review.but(overview=prior.overview)
        if not states_requirements(review):
            return review
        reusable = not (review.requested or earlier.failure) and prior.model == review.model
        if reusable and earlier.basis == requirements_basis(review) and await self._lookups_unchanged(earlier.lookups):
            return review.but(purpose=earlier)
        return review.but(purpose=due_again(prior, review))

    async def _carry(self, finding: Finding) -> list[Finding]:
        """What an open, dismissed or refuted finding becomes at the new head. Empty if its file must be read again."""
        moved = await self._find(finding)
        if finding.ruled("refuted") or finding.ruled("preexisting"):
            behind = carry_over.paths_behind(finding, self._prior)
            if not moved or behind & self._stale:
                self._stale |= behind
                return []
            return [moved if await self._ruling_holds(moved, finding.ruling) else self._report_again(moved)]
        lenient = finding.ruled("uncertain") or (finding.lowered and finding.is_open)
        if moved and lenient and not await self._ruling_holds(moved, finding.ruling):
            finding, moved = finding.unruled(), moved.unruled()
        return [carry_over.carry(finding, moved, self._review, doubted=await self._is_doubted(finding))]

    async def _is_doubted(self, finding: Finding) -> bool:
        """Whether the finding may have been fixed.

        A fix can come with a push, or from the target, in code that was looked up to report or confirm the flaw.
        """
        if self._review.requested or carry_over.may_be_fixed(finding, self._prior, self._pushed, self._stale):
            return True
        reports = (report for report in self._prior.assessments if report.patches and finding.id in report.claims)
        lookups = [lookup for answer in (*reports, finding.ruling) if answer for lookup in answer.lookups]
        return not await self._lookups_unchanged(lookups)

    async def _still_fixed(self, finding: Finding) -> list[Finding]:
        """A fixed finding, and with it a new one if its code is there and what fixed it may not be."""
        if finding.returned or finding.dismissal or finding.unruled().severity == "suggestion":
            return [finding]
        moved = await self._find(finding)
        if fails_by_the_change(finding):
            back = moved or finding.but(place="outside", recheck="edited")
            return [finding.but(returned=True, proof=None), self._report_again(back)]
        if not (moved and carry_over.still_in_change(finding, moved)) or await self._ruling_holds(
            moved, finding.fixed_by
        ):
            return [finding]
        return [finding.but(returned=True), self._report_again(moved).but(resembles=self._open_on_same_code(moved))]

    def _open_on_same_code(self, finding: Finding) -> str | None:
        """The id of an open finding on that code. A specialist may have reported the flaw's return already."""
        code = finding.path, finding.within, finding.quote
        return next((one.id for one in self._prior.open_findings if (one.path, one.within, one.quote) == code), None)

    def _report_again(self, closed: Finding) -> Finding:
        """A closed finding as a new one, for the verifier to rule on afresh."""
        new_id = self._new_ids[closed.id] = digest(closed.id, self._review.change.head, length=8)
        reopened = closed.unruled().but(fixed_in=None, fixed_by=None, fix=None, fix_tried=False)
        return reopened.but(id=new_id, carried=False, revived=True)

    async def _ruling_holds(self, finding: Finding, ruling: Ruling | None) -> bool:
        """Whether the code that a ruling rested on is unchanged."""
        if ruling is None or self._review.requested or self._prior.model != self._review.model:
            return False
        return ruling.basis == await ruling_basis(self._inputs, finding, ruling) and await self._lookups_unchanged(
            ruling.lookups
        )

    async def _lookups_unchanged(self, lookups: Sequence[Lookup]) -> bool:
        """Whether each lookup would return the same code today."""
        toolbox = self._context.agents.toolbox() if self._context.agents else None
        for lookup in lookups:
            if lookup not in self._unchanged:
                self._unchanged[lookup] = toolbox is not None and await toolbox.is_unchanged(lookup)
            if not self._unchanged[lookup]:
                return False
        return True

    async def _find(self, finding: Finding) -> Finding | None:
        """The finding where its quote is now: in the same definition if it is there, or else where it has moved to."""
        moved = await self._locate(finding, finding.line)
        if not moved or finding.within in ("", moved.within):
            return moved
        outline = await self._inputs.outlines.of(moved.path, finding.side)
        if line := next(outline.lines_at(finding.within, finding.quote.split("\n")[0].strip()), None):
            in_definition = await self._locate(finding, line)
            if in_definition and in_definition.within == finding.within:
                return in_definition
        if moved.site == finding.site and finding.within not in outline.defined_places:
            at_base = await self._inputs.outlines.of(moved.path, "old")
            if moved.within not in at_base.defined_places:
                return moved  # Its definition has only been renamed.
        taken = any(
            (other.path, other.within, other.quote) == (moved.path, moved.within, moved.quote) and not other.fixed_in
            for other in self._prior.findings
        )
        # A person dismissed it where it was.
        return None if finding.dismissal or taken or moved.place != "changed" else moved

    async def _locate(self, finding: Finding, hint: int) -> Finding | None:
        """Looks in the finding's own file or, if that is gone, in the files that are new to the change."""
        source = self._inputs.source
        found = await find_quote(source, finding.path, finding.quote, hint)
        if found and (finding.side, found[1].side) == ("new", "old"):
            found = None  # It is only part of a line that the change removes.
        if not found and await source.read(finding.path) is None:
            elsewhere = ((file.path, locate(finding.quote, hint, file, None)) for file in self._new_files)
            found = next(((path, placement) for path, placement in elsewhere if placement), None)
        if not found:
            return None
        # A doubt that has had its second look is not owed another.
        ruling = finding.ruling and finding.ruling.but(
            round=int(finding.ruled("uncertain") and finding.ruling.round > 0)
        )
        moved = finding.but(path=found[0], carried=True, ruling=ruling, **found[1]._asdict())
        return (await self._inputs.outlines.situate([moved]))[0]
