"""The fixes of one review. Every fix enters through `FixPlan.adding`, so no two of them ever overlap."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

from review.finding import RANK, Finding
from review.fixes.document import Document, InvalidFix, Splice, split
from review.fixes.paths import is_guarded

MAX_FIX_LENGTH = 8_000
"""In characters, of the old and the new lines together."""

Breakage = Callable[[str, str, str], str | None]
"""Given a path, and its text before and after an edit, says what the edit breaks."""


@dataclass(frozen=True)
class Fix:
    findings: tuple[Finding, ...]
    splices: tuple[Splice, ...]

    @cached_property
    def ids(self) -> frozenset[str]:
        return frozenset(finding.id for finding in self.findings)

    @cached_property
    def carrier(self) -> Finding:
        """The finding that shows it: the worst, and among equals one that can offer it with one click."""
        return min(self.findings, key=lambda finding: (RANK[finding.severity], not self._lies_within(finding)))

    @property
    def is_suggestion(self) -> bool:
        return self._lies_within(self.carrier)

    @property
    def footprint(self) -> Sequence[Splice]:
        """The lines that applying it rewrites. A suggestion rewrites all of its finding's."""
        return [lines_of(self.carrier)] if self.is_suggestion else self.splices

    def meets(self, other: "Fix") -> bool:
        """Whether the two must be one. A diff needs a line of context that no other fix changes."""
        clash = Splice.overlaps if self.is_suggestion and other.is_suggestion else Splice.touches
        return any(clash(ours, theirs) for ours in self.footprint for theirs in other.footprint) or any(
            share_lines(ours, theirs) for ours in self.findings for theirs in other.findings
        )

    def _lies_within(self, finding: Finding) -> bool:
        own = lines_of(finding)
        return (finding.side == "new" and finding.place != "outside") and all(
            splice.path == own.path and own.start <= splice.start and splice.end <= own.end for splice in self.splices
        )


@dataclass(frozen=True)
class FixPlan:
    documents: Mapping[str, Document]
    """The files that may be edited."""
    breakage: Breakage
    fixes: tuple[Fix, ...] = ()

    def document(self, path: str) -> Document:
        if path not in self.documents:
            raise InvalidFix(f"{path} does not exist, or is no file that a fix may edit.")
        return self.documents[path]

    def adding(self, findings: Sequence[Finding], splices: Iterable[Splice]) -> "FixPlan":
        """The plan with one more fix, joined with those that it meets. Raises `InvalidFix`."""
        trimmed = (self.document(splice.path).trimmed(splice) for splice in splices)
        fix, others = _joined(findings, filter(None, trimmed)), list(self.fixes)
        if not fix.splices:
            raise InvalidFix("it changes nothing.")
        while met := next((other for other in others if fix.meets(other)), None):
            others.remove(met)
            try:
                fix = _joined([*met.findings, *fix.findings], [*met.splices, *fix.splices])
            except InvalidFix:
                raise InvalidFix(f"it overlaps the fix for {met.carrier.id}. Give one fix for both.") from None
        self._check_lines(fix)
        self._check_syntax(fix, others)
        return replace(self, fixes=(*others, fix))

    def keeping(self, findings: Sequence[Finding], earlier: Finding) -> "FixPlan":
        """The plan with the fix that an `earlier` finding holds, if that still applies."""
        with suppress(InvalidFix):
            if earlier.fix is not None:
                # Unlike a model's answer, a stored fix has no final newline: one at its end is an empty line.
                return self.adding(findings, [self.replacing(earlier, earlier.fix and f"{earlier.fix}\n")])
            return self.adding(findings, [self.document(edit.path).follow(edit) for edit in earlier.edits])
        return self

    def without(self, fixes: Sequence[Fix]) -> "FixPlan":
        return replace(self, fixes=tuple(fix for fix in self.fixes if fix not in fixes))

    def for_findings(self, fix: Fix, findings: Sequence[Finding]) -> "FixPlan":
        """The plan with a fix offered for these findings alone. Without one of them it may no longer fit."""
        if len(findings) == len(fix.findings):
            return replace(self, fixes=tuple(Fix((*findings,), fix.splices) if f is fix else f for f in self.fixes))
        with suppress(InvalidFix):
            if findings:
                return self.without([fix]).adding(findings, fix.splices)
        return self.without([fix])

    def files_with(self, fixes: Sequence[Fix]) -> dict[str, bytes]:
        """The files that these fixes edit, as they would be stored."""
        splices = [splice for fix in fixes for splice in fix.splices]
        return {splice.path: self.documents[splice.path].stored_with(splices) for splice in splices}

    def replacing(self, finding: Finding, code: str) -> Splice:
        """The splice that puts `code` in place of a finding's own lines."""
        own = lines_of(finding)
        if finding.side == "old" or self.document(own.path).lines[own.start : own.end] != finding.quote.split("\n"):
            raise InvalidFix("its lines are not in the file as they are quoted, so the fix needs `edits`.")
        return own._replace(new=tuple(split(code)))

    def findings(self) -> Iterator[Finding]:
        """The findings that have a fix, each with its part in it."""
        for fix in self.fixes:
            yield self.carrier(fix)
            for finding in fix.findings:
                if finding is not fix.carrier:
                    yield unfixed(finding).but(shares_fix=fix.carrier.id, fix_tried=True)

    def carrier(self, fix: Fix) -> Finding:
        """The finding that shows a fix, with the fix on it."""
        finding = unfixed(fix.carrier).but(fix_tried=True)
        if fix.is_suggestion:
            document = self.documents[finding.path]
            lines = document.applied(fix.splices)
            return finding.but(
                fix="\n".join(lines[finding.line - 1 : finding.end_line + len(lines) - len(document.lines)])
            )
        taken = [splice for planned in self.fixes for splice in planned.footprint]
        edits = (self.documents[own.path].edit(own, {*taken} - {own}) for own in fix.splices)
        return finding.but(edits=tuple(edits))

    def _check_lines(self, fix: Fix) -> None:
        size = 0
        for splice in fix.splices:
            document = self.documents[splice.path]
            size += sum(map(len, [*document.lines[splice.start : splice.end], *splice.new]))
            if is_guarded(splice.path) and all(finding.path != splice.path for finding in fix.findings):
                raise InvalidFix(f"{splice.path} steers reviews or CI, or holds secrets, and has no such finding.")
            if document.ascii_only and not "".join(splice.new).isascii():
                raise InvalidFix(f"{splice.path} is not UTF-8, so the new lines must be ASCII.")
        if size > MAX_FIX_LENGTH:
            raise InvalidFix("it is too long.")
        for splice in fix.footprint:
            # Git cannot place a hunk without the line below it.
            shown = range(splice.start, splice.end + (not fix.is_suggestion))
            if not self.documents[splice.path].hidden.isdisjoint(shown):
                raise InvalidFix("it edits a line that is masked or left out, or the line above one.")

    def _check_syntax(self, fix: Fix, others: Sequence[Fix]) -> None:
        for path in dict.fromkeys(splice.path for splice in fix.splices):
            document = self.documents[path]
            beside = [splice for other in others for splice in other.splices if splice.path == path]
            for applied, splices in {"it": (), "it and the other fixes": beside}.items():
                after = "\n".join(document.applied([*fix.splices, *splices]))
                if broken := self.breakage(path, "\n".join(document.lines), after):
                    raise InvalidFix(f"with {applied} applied, {path} does not parse: {broken}")
                if not beside:
                    break


def lines_of(finding: Finding) -> Splice:
    return Splice(finding.path, finding.line - 1, finding.end_line)


def share_lines(one: Finding, other: Finding) -> bool:
    return one.side == other.side and lines_of(one).overlaps(lines_of(other))


def unfixed(finding: Finding) -> Finding:
    return finding.but(fix=None, edits=(), shares_fix=None, fix_tried=False)


def _joined(findings: Iterable[Finding], splices: Iterable[Splice]) -> Fix:
    """One fix of them all. The same splice twice, as of an import that two fixes need, is made once."""
    ordered = sorted(set(splices))
    if any(one.overlaps(other) for one, other in combinations(ordered, 2)):
        raise InvalidFix("two of its edits overlap.")
    merged: list[Splice] = []
    for splice in ordered:
        if merged and merged[-1].touches(splice):
            merged[-1] = merged[-1]._replace(end=splice.end, new=merged[-1].new + splice.new)
        else:
            merged.append(splice)
    return Fix(tuple({finding.id: finding for finding in findings}.values()), tuple(merged))
