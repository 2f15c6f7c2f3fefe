"""What a review inherits from the one before it, so that nothing is read, said or asked twice."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from review.diff import FileDiff
from review.finding import Finding, Ruling
from review.findings.locate import Placement
from review.paths import is_test
from review.record import Review


def pushed_paths(prior: Review, review: Review) -> set[str]:
    """The files whose own diff is not what it was."""
    before = {file.path: file.patch for file in prior.files}
    return {file.path for file in review.files if before.get(file.path) != file.patch}


def inherit(prior: Review, review: Review) -> Review:
    """Take over people's decisions, and the assessments of files whose patch and rules are unchanged."""
    before = {file.path: file for file in prior.files}
    rebased = prior.patch == review.patch
    settled = {
        file.path
        for file in review.files
        if (was := before.get(file.path))
        and (was.patch, was.rules, was.readable) == (file.patch, file.rules, file.readable)
        and (was.state == "reviewed" or (rebased and prior.model))
    }
    if review.requested or prior.model != review.model:
        settled = set()
    kept = ("approve",) if review.requested else ("approve", "request-changes")
    return review.but(
        assessments=tuple(
            part
            for assessment in prior.assessments
            if assessment.specialist in review.scores and (part := assessment.only(settled)).patches
        ),
        inherited=tuple(decision for decision in prior.all_decisions if decision.answer in kept),
        since=prior.change.head,
    )


def carry(
    finding: Finding, found: tuple[str, Placement] | None, review: Review, pushed: Sequence[FileDiff]
) -> Finding | None:
    """A model's earlier finding as it stands now. `found` is where its quote is, and `pushed` what has changed."""
    touched = any(finding.path in (file.path, file.old_path) for file in pushed)
    if finding.ruled("refuted") or finding.ruled("preexisting"):
        if touched or review.requested or not found:
            return None
    elif not (found and _still_in_change(finding, found[1])):
        edited = not found and any(file.path == finding.path for file in review.files)
        return _with_quote_gone(finding, review, edited=edited)
    assert found
    path, placement = found
    doubted = touched or review.requested or any(_may_fix(file, finding) for file in pushed)
    ruling = finding.ruling and finding.ruling.but(round=0)
    moved = finding.but(path=path, carried=True, ruling=ruling, **placement._asdict())
    return moved.but(recheck="stayed" if doubted and _serious(finding) else None)


def rechecked(finding: Finding, ruling: Ruling | None, evidence: Placement | None, head: str) -> Finding:
    """What the verifier's second look does to a carried finding. Only evidence of a fix, or an edit, closes it."""
    edited, finding = finding.recheck == "edited", finding.but(recheck=None)
    if ruling is None:
        return finding.but(ruling=None) if edited else finding
    if ruling.kind == "refuted" or (edited and (evidence is None or evidence.side == "old")):
        return finding.but(fixed_in=head)
    if edited and evidence:
        return finding.but(**evidence._asdict(), ruling=finding.ruling or ruling)
    return finding.but(ruling=finding.ruling or ruling)


def _with_quote_gone(finding: Finding, review: Review, *, edited: bool) -> Finding:
    """Marks a finding whose quote is gone as fixed, or as due for a recheck.

    An edit to the quoted lines may or may not have fixed them. A change that leaves them alone is not at fault.
    """
    lost = finding.but(carried=True, place="outside", fix=None, fix_tried=False)
    if finding.dismissal or (edited and _serious(finding)):
        return lost.but(recheck="edited")
    return lost.but(fixed_in=review.change.head, recheck=None)


def _still_in_change(finding: Finding, now: Placement) -> bool:
    return now.side == finding.side and (now.place == "changed" or finding.place != "changed")


def _serious(finding: Finding) -> bool:
    return finding.is_open and finding.severity != "suggestion"


def _may_fix(file: FileDiff, finding: Finding) -> bool:
    """Whether a push to another file could be the fix: the finding names that file, or calls what it changes."""
    if finding.specialist == "tests" and is_test(file.path):
        return True
    if PurePosixPath(file.path).name in finding.message:
        return True
    named = set(re.findall(r"(\w{4,})\(", finding.quote)) | set(re.findall(r"`(\w{4,})", finding.message))
    named.add(PurePosixPath(finding.path).stem)
    return any(named.intersection(re.findall(r"\w{4,}", line.text)) for line in file.lines())
