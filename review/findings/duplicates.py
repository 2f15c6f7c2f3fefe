"""Findings about one thing become one finding."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from review.assessment import Assessment
from review.finding import RANK, Absorbed, Finding, Leak, Severity
from review.findings.proofs import is_proved, still_fails
from review.record import Review
from review.value import digest

MAX_EDITED_DISTANCE = 15
"""How far from its old lines a finding is looked for, once those lines have been edited."""
PLACE = {"path", "line", "end_line", "quote", "side", "place", "site", "within"}
STOP_WORDS = frozenset(
    """and any are because but call can change code could does for from function has have instead into its line may
    new not now should that the then this use used uses value when which will with without would""".split()  # noqa: SIM905
)


def finding_id(path: str, line: int, specialist: str, title: str) -> str:
    return digest(path, str(line), specialist, title, length=8)


def merge(known: Sequence[Finding], reported: Iterable[Finding]) -> tuple[list[Finding], dict[str, str]]:
    """All findings, and the id that each reported one goes by from now on. A known finding keeps its id."""
    index = _Index(known)
    ids = {}
    for finding in sorted(reported, key=lambda finding: finding.order):
        neighbours = index.near(finding)
        twin = next((other for other in neighbours if _is_duplicate(other, finding)), None)
        if twin and twin.recheck == "edited" and still_fails(twin):
            kept = twin.but(**finding.model_dump(include=PLACE), recheck=None)
        elif twin and twin.recheck == "edited":
            kept = finding.but(id=twin.id, carried=True, dismissal=twin.dismissal, proof=twin.proof)
        elif twin:
            kept = _absorb(twin, finding)
        else:
            earlier = next((other for other in neighbours if _may_be_reworded(other, finding)), None)
            kept = _with_free_id(finding.but(resembles=earlier.id) if earlier else finding, index.findings)
        index.put(kept)
        ids[finding.id] = kept.id
    return list(index.findings.values()), ids


class _Index:
    """Findings by line and by secret, so that each new one is compared with a few."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings: dict[str, Finding] = {}
        self._age: dict[str, int] = {}
        self._by_line = defaultdict[tuple[str, int], dict[Leak | None, set[str]]](dict)
        for finding in findings:
            self.put(finding)
        self._still_failing = [id_ for id_, finding in self.findings.items() if still_fails(finding)]
        """Their tests show that the flaws are somewhere, even once their lines are gone."""

    def put(self, finding: Finding) -> None:
        self.findings[finding.id] = finding
        self._age.setdefault(finding.id, len(self._age))
        reach = MAX_EDITED_DISTANCE if finding.recheck == "edited" else 0
        for line in range(finding.line - reach, finding.end_line + reach + 1):
            self._by_line[finding.path, line].setdefault(finding.leak, set()).add(finding.id)

    def near(self, new: Finding) -> list[Finding]:
        """The findings on the same lines that are not about another secret, oldest first."""
        ids = {id_ for id_ in self._still_failing if self.findings[id_].recheck == "edited"}
        for line in range(new.line, new.end_line + 1):
            here = self._by_line.get((new.path, line), {})
            ids.update(*(here.get(leak, ()) for leak in ((new.leak, None) if new.leak else here)))
        found = (self.findings[id_] for id_ in sorted(ids, key=self._age.__getitem__))
        return [known for known in found if known.side == new.side and not known.fixed_in]


def merge_rewordings(review: Review, different: Collection[str]) -> Review:
    """Merges each verified finding into the earlier one that it resembles, unless the verifier found it `different`."""
    findings = {finding.id: finding for finding in review.findings}
    ids = {}
    for new in review.open_findings:
        earlier = findings.get(new.resembles or "")
        # Only a ruling can put a finding under a dismissal.
        is_apart = new.id in different or (earlier and _would_displace_proved(earlier, new))
        if earlier and not is_apart and (earlier.is_open or (earlier.dismissal and new.ruling)):
            kept = _absorb(earlier, findings.pop(new.id))
            findings[kept.id] = kept.but(ruling=new.ruling) if new.ruled("confirmed") and not new.lowered else kept
            ids[new.id] = kept.id
        elif earlier:
            findings[new.id] = new.but(resembles=None)
    assessments = tuple(with_merged_ids(assessment, ids) for assessment in review.assessments)
    return review.but(findings=tuple(findings.values()), assessments=assessments)


def merge_twins(review: Review, twins: Mapping[str, str]) -> Review:
    """Merge the findings that the verifier holds to be the same, if it has confirmed both."""
    findings = {finding.id: finding for finding in review.findings}
    ids: dict[str, str] = {}
    for one, other in twins.items():
        pair = [finding for id_, finding in findings.items() if id_ in (ids.get(one, one), ids.get(other, other))]
        if len(pair) == 2 and all(finding.ruled("confirmed") for finding in pair):
            kept, gone = pair
            if gone.carried or not kept.is_open:
                continue
            findings[kept.id] = _absorb(kept, findings.pop(gone.id))
            ids = {old: kept.id if new == gone.id else new for old, new in ids.items()} | {gone.id: kept.id}
    assessments = tuple(with_merged_ids(assessment, ids) for assessment in review.assessments)
    return review.but(findings=tuple(findings.values()), assessments=assessments)


def _absorb(kept: Finding, other: Finding) -> Finding:
    """Merges two findings into one, in the words of the worse.

    At equal severity security wins, since it alone escalates.
    """
    specialists = {*kept.specialists, *other.specialists}
    absorbed = kept.absorbed + other.absorbed
    imported = tuple(dict.fromkeys(kept.imported + other.imported))
    is_settled = kept.certain or (is_proved(kept) and not other.ruled("confirmed"))
    if not is_settled and _wording_rank(other) < _wording_rank(kept):
        history = {"id": kept.id, "carried": kept.carried, "revived": kept.revived, "dismissal": kept.dismissal}
        kept, other = other.but(**history, proof=kept.proof or other.proof, resembles=None), kept
    repeats = kept.carried or kept.revived or kept.certain or kept.title.casefold() == other.title.casefold()
    repeats = repeats or kept.check in other.imported
    adds = not (repeats or _alike(kept.title, other.title, kept.quote))
    elsewhere = other.path if other.path != kept.path else None
    absorbed += (Absorbed(line=other.line, end_line=other.end_line, title=other.title, path=elsewhere, adds=adds),)
    also = tuple(sorted(specialists - {kept.specialist}))
    return kept.but(also=also, absorbed=tuple(dict.fromkeys(absorbed)), imported=imported)


def _wording_rank(finding: Finding) -> tuple[int, bool, bool]:
    """A sort key for whose wording a merged finding takes.

    Other tools word a rule and a specialist words this case, so imported findings come last.
    """
    return RANK[finding.severity], finding.specialist != "security", finding.foreign


def with_merged_ids(assessment: Assessment, ids: dict[str, str]) -> Assessment:
    """The assessment with its claims pointing at the findings that they were merged into."""
    claims: dict[str, Severity] = {}
    for claimed, severity in sorted(assessment.claims.items(), key=lambda claim: RANK[claim[1]]):
        claims.setdefault(ids.get(claimed, claimed), severity)
    return assessment.but(claims=claims)


def distinct(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """The findings with unique ids. Where two have the same id, the older keeps it, since its thread is known by it."""
    taken: dict[str, Finding] = {}
    for finding in sorted(findings, key=lambda finding: not finding.carried):
        free = _with_free_id(finding, taken)
        taken[free.id] = free
    return tuple(taken.values())


def _with_free_id(finding: Finding, taken: dict[str, Finding]) -> Finding:
    while finding.id in taken:
        finding = finding.but(id=digest(finding.id, length=8))
    return finding


def _is_duplicate(known: Finding, new: Finding) -> bool:
    """Whether a new finding says what a known one on the same lines does."""
    if (
        _would_displace_proved(known, new)
        or _escapes_dismissal(known, new)
        or (known.leak and known.place == "outside")
    ):
        return False
    if known.certain and new.certain:
        return known.check == new.check
    if {known.check, *known.imported} & {*new.imported}:
        return known.line == new.line and (known.check is not None or known.title == new.title)
    if new.severity == "suggestion":
        # A suggestion that may be a rewording is not worth the risk of saying something twice.
        return _worded_alike(known, new) or _may_be_reworded(known, new)
    if known.recheck == "stayed":
        # The known one may be about to be ruled fixed, and must not take another failure with it.
        return known.title.casefold() == new.title.casefold()
    return _worded_alike(known, new)


def _may_be_reworded(known: Finding, new: Finding) -> bool:
    """Whether a specialist has returned to lines that it was told are reported, or echoes what another said of them."""
    earlier = (known.carried or known.revived) and (known.is_open or known.dismissal)
    told = earlier and known.recheck != "edited" and not known.certain
    comparable = known.severity != "suggestion" or new.severity == "suggestion"
    related = new.specialist in known.specialists or _worded_alike(known, new)
    return bool(told) and comparable and related and not _escapes_dismissal(known, new)


def _would_displace_proved(known: Finding, new: Finding) -> bool:
    """Whether `new` is an unconfirmed, worse claim on the lines of a proved finding.

    A worse claim stays apart until it is confirmed, or its refutation would take the proved finding along.
    """
    return is_proved(known) and RANK[new.severity] < RANK[known.severity] and not new.ruled("confirmed")


def _escapes_dismissal(known: Finding, new: Finding) -> bool:
    if known.dismissal is None:
        return False
    return not known.dismissal.covers(new.severity) or known.within not in ("", new.within)


def _worded_alike(one: Finding, other: Finding) -> bool:
    code = f"{one.quote} {other.quote}"
    return (
        one.title.casefold() == other.title.casefold()
        or _alike(one.title, other.title, code)
        or _alike(f"{one.title} {one.message}", f"{other.title} {other.message}", code)
    )


def _alike(one: str, other: str, code: str) -> bool:
    """Whether two texts share most of their words.

    Two findings on one line both name its identifiers, so those show nothing and are ignored.
    """
    words, others = _stems(one) - _stems(code), _stems(other) - _stems(code)
    return len(words & others) > max(min(len(words), len(others)) / 2, 1)


def _stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"\w{3,}", text.lower()) if word not in STOP_WORDS}
