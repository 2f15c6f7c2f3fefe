"""Holds one review against its case's labels."""

from collections import Counter
from collections.abc import Sequence

from agents.context import AgentContext
from agents.inputs import ReviewInputs
from agents.judge import same_bug
from integrations.tasks import all_of
from review.diff import FileDiff
from review.evaluation import Case, Claim, Defect, Result, claims, lost_at, near, pair_by_lines, posted
from review.record import Review


async def score(case: Case, review: Review, inputs: ReviewInputs, judge: AgentContext | None, seconds: float) -> Result:
    """Matches by meaning where there is a judge and a label says `what`, and else by lines. Raises `NoAnswer`."""
    found = [claim for claim in claims(review, inputs.rules.max_comments) if judge or claim.path]

    async def match(defect: Defect, by_lines: Claim | None) -> tuple[Claim | None, list[Claim]]:
        """The claim that stands for the defect, and all that may mean it."""
        if not (judge and defect.what and found):
            return by_lines, near(defect, found)
        meant = await same_bug(judge, defect, found)
        return next(iter(meant), None), meant

    matches = await all_of(map(match, case.labels, pair_by_lines(case.labels, found)))
    diff = await inputs.source.diff()
    stages = [
        lost_at(claim, shown=_was_shown(defect, review, diff))
        for defect, (claim, _) in zip(case.labels, matches, strict=True)
    ]
    states = {finding.label: finding.proof.state for finding in review.open_findings if finding.proof}
    catch = matches[0][0] if case.kind == "bug" else None
    result = Result(
        case=case,
        review=review.id,
        verdict=review.verdict,
        lost_at=stages[0] if case.kind == "bug" else None,
        comments=min(len(review.open_findings), inputs.rules.max_comments),
        proofs=Counter(states.values()),
        proof=states.get(catch.comment) if catch else None,
        usage=review.usage,
        seconds=round(seconds, 2),
    )
    if case.kind != "reviewed":
        return result
    return result.but(defects_lost_at=stages, posted=posted(found, [claim for _, meant in matches for claim in meant]))


def _was_shown(defect: Defect, review: Review, diff: Sequence[FileDiff]) -> bool:
    read = any(file.path == defect.path and file.state == "reviewed" for file in review.files)
    lines = (line.new for file in diff if file.path == defect.path for line in file.lines() if line.new)
    return bool(review.model) and read and any(line in defect.lines for line in lines)
