"""Which fixes a review takes over from an earlier one, or from its own earlier round."""

from collections.abc import Iterator
from typing import NamedTuple

from review.finding import Finding
from review.record import Review


class EarlierFix(NamedTuple):
    carrier: Finding
    findings: list[Finding]
    """Those that it was written for and that are still open."""

    @property
    def paths(self) -> set[str]:
        return {edit.path for edit in self.carrier.edits} or {self.carrier.path}


def earlier_fixes(review: Review, prior: Review | None) -> Iterator[EarlierFix]:
    """The fixes whose findings are as they were. A dismissed finding leaves its fix to those that shared it."""
    earlier = {finding.id: finding for finding in prior.findings} if prior else {}

    def is_unchanged(finding: Finding) -> bool:
        was = earlier.get(finding.id) if finding.carried else None
        same_fix = was is not None and _fix_of(was) == _fix_of(finding)
        return finding.fix_tried and not (was and same_fix and was.quote != finding.quote)

    unchanged = [finding for finding in review.open_findings if is_unchanged(finding)]
    for carrier in sorted(review.findings, key=lambda finding: finding.order):
        if (carrier.fix is not None or carrier.edits) and is_unchanged(carrier) and not carrier.fixed_in:
            findings = [carrier] * carrier.is_open + [other for other in unchanged if other.shares_fix == carrier.id]
            if findings:
                yield EarlierFix(carrier, findings)


def has_fix(finding: Finding) -> bool:
    return finding.fix is not None or bool(finding.edits or finding.shares_fix)


def _fix_of(finding: Finding) -> object:
    return finding.fix, finding.edits, finding.shares_fix
