"""Follows the static checks' findings from one review to the next."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence

from review.change import Change
from review.finding import Finding, Hit, Leak
from review.rules import Rules

_JOINER = "+"


def follow_checks(
    earlier: Sequence[Finding], current: Sequence[Finding], change: Change, rules: Rules
) -> list[Finding]:
    """Matches the static checks' earlier findings to their current ones.

    The checks run afresh, so a hit that remains keeps its identity, and one that is gone is fixed. A leaked secret is
    the exception: it has been published, whatever becomes of the line or its commit.
    """
    waiting = {finding.id: finding for finding in sorted(earlier, key=lambda finding: finding.line)}
    followed = dict(enumerate(current))
    unmatched = dict(followed)
    for key in (_same_secret_and_file, _same_secret, _same_code_and_place, _same_code, _same_mask):
        twins = defaultdict[Hashable, deque[Finding]](deque)
        for finding in waiting.values():
            # A secret is never known by its code, which another in its place would share.
            if finding.static and bool(finding.leak) == (key in (_same_secret_and_file, _same_secret)):
                twins[key(finding)].append(finding)
        for position, finding in list(unmatched.items()):
            if (wanted := key(finding)) and twins[wanted]:
                was = waiting.pop(twins[wanted].popleft().id)
                followed[position] = unmatched.pop(position).but(id=was.id, carried=True, dismissal=was.dismissal)
    gone = [_gone(finding, change, rules) for finding in waiting.values() if finding.is_open or finding.dismissal]
    # A secret that is known already needs no second, weaker finding.
    known = {finding.leak.identity for finding in gone if finding.leak and not finding.fixed_in}
    for position, finding in unmatched.items():
        if finding.severity == "suggestion" and finding.leak and finding.leak.identity in known:
            del followed[position]
    return [*followed.values(), *gone]


def followed_by_checks(leads: Iterable[Hit]) -> Callable[[Finding], bool]:
    """Picks the findings for `follow_checks`: the checks' own, and a model's about a secret that is gone."""
    present = {lead.leak.identity for lead in leads if lead.leak}

    def is_followed(finding: Finding) -> bool:
        if finding.static or not finding.leak:
            return finding.static
        return finding.side == "old" or not present.issuperset(finding.leak.identity.split(_JOINER))

    return is_followed


def with_leaks(findings: Iterable[Finding], leads: Iterable[Hit]) -> list[Finding]:
    """A model's findings, with each of the security specialist's tied to the possible secrets on its lines."""
    by_line = defaultdict[tuple[str, int], list[Leak]](list)
    for lead in leads:
        for line in range(lead.line, lead.end_line + 1):
            by_line[lead.path, line] += [lead.leak] if lead.leak and lead.severity != "suggestion" else []

    def tied(finding: Finding) -> Finding:
        leaks = [leak for line in range(finding.line, finding.end_line + 1) for leak in by_line[finding.path, line]]
        if not leaks or (finding.specialist, finding.side) != ("security", "new"):
            return finding
        return finding.but(leak=leaks[0].but(identity=_JOINER.join(sorted({leak.identity for leak in leaks}))))

    return [tied(finding) for finding in findings]


def about_secret(finding: Finding) -> bool:
    return bool(finding.leak) or (finding.static and (finding.check or "").startswith("secret/"))


def _gone(finding: Finding, change: Change, rules: Rules) -> Finding:
    """An open or dismissed finding whose hit is gone. A dismissed one stays, or another would take its id."""
    finding = finding.but(carried=True)
    if not about_secret(finding):
        is_wrong = finding.dismissal and not finding.is_waived
        return finding.but(place="outside", recheck="edited") if is_wrong else finding.but(fixed_in=change.head)
    allowed = rules.allows_secret(finding.path, finding.leak.fingerprint if finding.leak else "")
    # An audit reads a folder, whose files need never have been committed.
    leaked = finding.ruled("confirmed") and finding.severity != "suggestion" and not (allowed or change.whole)
    if leaked or finding.dismissal:
        return finding.but(place="outside", side="old", recheck=None, fix=None)
    return finding.but(fixed_in=change.head, recheck=None)


def _same_secret_and_file(finding: Finding) -> Hashable:
    return finding.leak and (_same_secret(finding), finding.path)


def _same_secret(finding: Finding) -> Hashable:
    return finding.leak and (finding.leak.identity, finding.severity)


def _same_code_and_place(finding: Finding) -> Hashable:
    return finding.check, finding.path, "".join(finding.quote.split()), finding.within


def _same_code(finding: Finding) -> Hashable:
    """A key by which an open finding follows its code through the file. A dismissal stays where it was given."""
    return None if finding.dismissal and finding.within else _same_code_and_place(finding.but(within=""))


def _same_mask(finding: Finding) -> Hashable:
    """A key for a finding that was stored without its `leak`: the one mask in its quote, which holds a short hash."""
    mask = finding.quote.partition("[masked ")[2].partition("]")[0]
    return about_secret(finding) and " " in mask and finding.quote.count("[masked ") == 1 and (finding.path, mask)
