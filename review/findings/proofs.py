"""Which findings get a test, and what a test does to its finding. One that passes does nothing: code can forge that.

A finding whose test still fails stays open. Any step that can close or replace a finding must ask here first: following
it to a new head (`fails_by_the_change`), merging (`is_proved`), and the verifier's rulings (`keep_failing_open`).
"""

from collections.abc import Iterable, Sequence

from review.finding import Finding, Ruling
from review.proof import Proof
from review.record import Review
from review.usage import Call

STILL_FAILS = "The test that showed this flaw still fails."
COST_SHARE = 1 / 3
"""What the prover may add to the cost of a review."""
BUDGET_SHARE = 0.05
"""What it may spend in any case when a review reuses earlier work, and so may cost next to nothing."""


def to_prove(review: Review) -> list[Finding]:
    """The serious findings that the verifier has confirmed or left uncertain, worst first."""
    return [
        finding
        for finding in review.open_findings
        if finding.severity != "suggestion" and not (finding.proof or finding.certain)
        if finding.ruled("confirmed") or finding.ruled("uncertain")
    ]


def to_reconsider(review: Review) -> list[Finding]:
    """The uncertain findings with a failing test that the verifier has not seen."""
    answered = review.answered
    return [
        finding
        for finding in review.open_findings
        if finding.ruled("uncertain") and finding.key not in answered
        if finding.proof and finding.proof.fails and not finding.proof.weighed
    ]


def affords_another(review: Review, calls: Sequence[Call], budget: float, *, tried: int) -> bool:
    """Whether the prover is likely to stay within its share, if the next finding costs as much as those `tried`."""
    proving = sum(call.usage.cost_usd for call in calls if call.role == "prover")
    share = (sum(call.usage.cost_usd for call in calls) - proving) * COST_SHARE
    if review.since or any(call.replayed for call in calls):
        share = max(share, budget * BUDGET_SHARE)
    return not tried or proving * (tried + 1) / tried <= share


def for_new_head(finding: Finding) -> Proof | None:
    """What a later review keeps of a finding's proof: the test, to be run again, or else why there is none."""
    if not (proof := finding.proof) or not proof.test:
        return None if proof and proof.temporary else proof
    upheld = (proof.upheld or proof.shows_flaw) and finding.ruled("confirmed")
    withheld = proof.fixed if proof.fails_with_fix else None
    return Proof(test=proof.test, file=proof.file, fixed=withheld, upheld=upheld, weighed=proof.weighed)


def still_fails(finding: Finding) -> bool:
    return finding.proof is not None and finding.proof.still_fails


def fails_by_the_change(finding: Finding) -> bool:
    """Whether its test still fails, and the base is not to blame, wherever the code at fault has gone."""
    return finding.proof is not None and finding.proof.still_fails and not finding.proof.fails_on_base


def is_proved(finding: Finding) -> bool:
    """Whether both the verifier and a failing test stand behind it, so that no mere report may take its place."""
    return still_fails(finding) or (
        finding.ruled("confirmed") and finding.proof is not None and finding.proof.shows_flaw
    )


def keep_failing_open(before: Iterable[Finding], review: Review) -> Review:
    """Undoes each ruling that would close or soften a finding of `before` whose test still fails."""
    held = []
    for was in filter(still_fails, before):
        now = review.finding(was.id)
        if now and (now.fixed_in or now.severity != was.severity or not now.ruled("confirmed")):
            ruling = was.ruling if was.ruled("confirmed") else Ruling(kind="confirmed", reason=STILL_FAILS)
            held.append(now.but(fixed_in=None, fixed_by=None, severity=was.severity, ruling=ruling))
    return review.with_findings(held)
