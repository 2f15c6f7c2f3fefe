"""What a review takes over from the one before it, so that nothing is read, said or asked twice.

None of it may make the review laxer than a fresh one, except a person's decision about exactly this code.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import PurePosixPath

from review.assessment import Assessment
from review.diff import FileDiff
from review.finding import Finding, Ruling
from review.findings.locate import Placement
from review.findings.proofs import fails_by_the_change, still_fails
from review.paths import is_doc, is_test
from review.policy.questions import about_rules
from review.record import Decision, Review


def stale_paths(prior: Review, review: Review) -> set[str]:
    """The files of either review on which the earlier work has lost its basis."""
    before, now = ({(file.path, file.basis, file.readable) for file in side.files} for side in (prior, review))
    left = {file.path for file in prior.files if file.readable} - {file.path for file in review.files}
    if not (review.change.whole or all(map(is_doc, left))):
        # The rest may have passed because of it, as a query does with its migration, without naming it.
        return {path for path, *_ in before | now}
    return {path for path, *_ in before ^ now}


def paths_behind(finding: Finding, review: Review) -> set[str]:
    """The files to read again to learn whether a finding would still be reported. It may be outside all of them."""
    if any(file.path == finding.path for file in review.files):
        return {finding.path}
    claimants = [assessment for assessment in review.assessments if finding.id in assessment.claims]
    return {path for assessment in claimants or review.assessments for path in assessment.patches}


def inherit(prior: Review, review: Review, sound: Sequence[Assessment], stale: Collection[str]) -> Review:
    """Takes over people's decisions, and the `sound` assessments of the files that are not `stale`."""
    # What could not be read is tried again at the next real push.
    settled = {file.path for file in prior.files if file.state == "reviewed" or (prior.model and not stale)}
    settled = set() if review.requested or prior.model != review.model else settled - {*stale}
    still_open = {finding.id for finding in review.open_findings}
    parts = (
        assessment.only(settled if assessment in sound else ())
        for assessment in prior.assessments
        if assessment.specialist in review.scores
    )
    return review.but(
        # A specialist is told to leave known findings out of its new score, so the old one stays while they do.
        assessments=tuple(part for part in parts if part.patches or still_open & part.claims.keys()),
        inherited=tuple(_decisions(prior, review)),
        since=prior.change.head,
    )


def _decisions(prior: Review, review: Review) -> Iterator[Decision]:
    broken_rules = {key for question in about_rules(prior.rules_fault) for key in question.keys}
    for decision in prior.all_decisions:
        if decision.answer == "request-changes" and not review.lifts_refusals:
            yield decision.but(patch=decision.patch or prior.patch)
        elif decision.answer == "approve" and prior.change.target == review.change.target:
            # That question is about the whole change, though its key names no code.
            lapsed = broken_rules if decision.patch != review.patch else set()
            yield decision.but(covers=tuple(key for key in decision.covers if key not in lapsed))


def carry(finding: Finding, moved: Finding | None, review: Review, *, doubted: bool) -> Finding:
    """An open or dismissed finding as it stands now. `moved` is the same finding where its quote is, if anywhere."""
    if moved and still_in_change(finding, moved):
        # A line that has grown still holds the old quote, but it is not the line that a person dismissed.
        if not (finding.dismissal and _code(moved.quote) != _code(finding.quote)):
            return moved.but(recheck="stayed" if doubted and _serious(finding) and not still_fails(finding) else None)
        return moved.but(recheck="edited", quote=finding.quote)
    # An edit to the quoted lines may or may not have fixed them. A change that leaves them alone is not at fault.
    edited = not moved and any(file.path == finding.path for file in review.files)
    lost = finding.but(carried=True, place="outside", fix=None, fix_tried=False)
    if (finding.dismissal and (edited or not finding.is_waived)) or (edited and _serious(finding)):
        return lost.but(recheck="edited")
    if fails_by_the_change(finding):
        return lost.but(recheck="edited")  # Its code has moved, and taken the flaw along.
    return lost.but(fixed_in=review.change.head, recheck=None, place=finding.place)


def rechecked(finding: Finding, ruling: Ruling | None, evidence: Placement | None, head: str) -> Finding:
    """What the verifier's second look does to a carried finding. Only evidence of a fix, or an edit, closes it."""
    edited, finding = finding.recheck == "edited", finding.but(recheck=None)
    if ruling is None:
        return finding.unruled() if edited else finding
    if ruling.kind == "refuted" or (edited and (evidence is None or evidence.side == "old")):
        return finding.but(fixed_in=head, fixed_by=None if edited else ruling)
    worst = finding.ruling.but(lookups=ruling.lookups) if finding.ruling and finding.ruled("confirmed") else ruling
    if edited and evidence:
        return finding.but(**evidence._asdict(), ruling=worst, site="")
    return finding.but(ruling=worst)


def waived_to_recheck(review: Review) -> list[Finding]:
    """The waived findings that a push may have fixed. They hold nothing back, so one look is enough."""
    doubted = (finding for finding in review.findings if finding.is_waived and finding.recheck and not finding.static)
    return [] if review.revisions else [finding for finding in doubted if not still_fails(finding)]


def still_in_change(finding: Finding, moved: Finding) -> bool:
    return moved.side == finding.side and (moved.place == "changed" or finding.place != "changed")


def may_be_fixed(finding: Finding, prior: Review, pushed: Sequence[FileDiff], stale: Collection[str]) -> bool:
    """Whether a push could have fixed the finding, though its quoted lines are still there."""
    if not paths_behind(finding, prior).isdisjoint(stale):
        return True
    return any(finding.path == file.old_path or _may_fix(file, finding) for file in pushed)


def _code(quote: str) -> list[str]:
    return re.sub(r"(?m)\s(#|//|--)\s.*$", "", quote).split()


def _serious(finding: Finding) -> bool:
    return (finding.is_open or finding.is_waived) and finding.severity != "suggestion"


def _may_fix(file: FileDiff, finding: Finding) -> bool:
    """Whether a push to another file could be the fix: the finding names that file, or calls what it changes."""
    if file.path == finding.path or (finding.specialist == "tests" and is_test(file.path)):
        return True
    if PurePosixPath(file.path).name in finding.message:
        return True
    named = set(re.findall(r"(\w{4,})\(", finding.quote)) | set(re.findall(r"`(\w{4,})", finding.message))
    named.add(PurePosixPath(finding.path).stem)
    return any(named.intersection(re.findall(r"\w{4,}", line.text)) for line in file.lines())
