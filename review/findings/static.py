"""Follows the static checks' findings from one review to the next."""

from collections.abc import Sequence

from review.finding import Finding


def follow_checks(earlier: Sequence[Finding], current: Sequence[Finding], head: str) -> list[Finding]:
    """Matches the static checks' earlier findings to their current ones.

    The checks run afresh, so a hit that is gone is fixed, and one that remains keeps its identity.
    """
    waiting: dict[tuple[str | None, ...], list[Finding]] = {}
    for finding in sorted(earlier, key=lambda finding: finding.line):
        waiting.setdefault(_identity(finding), []).append(finding)
    followed = []
    for finding in current:
        twins = waiting.get(_identity(finding))
        was = twins.pop(0) if twins else None
        followed.append(finding.but(id=was.id, carried=True, dismissal=was.dismissal) if was else finding)
    gone = [finding for twins in waiting.values() for finding in twins if finding.is_open]
    return followed + [finding.but(carried=True, fixed_in=head) for finding in gone]


def _identity(finding: Finding) -> tuple[str | None, ...]:
    return finding.check, finding.path, "".join(finding.quote.split())
