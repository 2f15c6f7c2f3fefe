"""The names by which other tools know a finding again in a later report."""

from collections import Counter
from collections.abc import Sequence

from review.finding import Finding
from review.value import digest


def rule_id(finding: Finding) -> str:
    """The check, the other tool's rule or the specialist that reported it."""
    return finding.check or (finding.imported[0] if finding.foreign else finding.specialist)


def fingerprints(findings: Sequence[Finding]) -> dict[str, str]:
    """Each finding's fingerprint by id, made of its path and code, so that it survives moved lines and new wording.

    Findings on equal code are told apart by their order in the file.
    """
    seen: Counter[str] = Counter()
    by_id = {}
    for finding in sorted(findings, key=lambda finding: (finding.line, rule_id(finding))):
        code = digest(finding.path, finding.side, "".join(finding.quote.split()))
        seen[code] += 1
        by_id[finding.id] = f"{code}:{seen[code]}"
    return by_id
