"""Findings, the rulings on them, and the static checks' hits."""

from typing import Literal

from review.fix import Edit
from review.proof import Proof
from review.value import Text, Value, digest

Severity = Literal["critical", "warning", "suggestion"]
RANK: dict[Severity, int] = {"critical": 0, "warning": 1, "suggestion": 2}
"""Sorts the worst first."""


class Leak(Value):
    """Which secret a hit or a finding is about. Its quote is masked, and so cannot tell."""

    fingerprint: str
    """What people see, and put in `allow_secrets`."""
    identity: str
    """Tells any two secrets apart. It is never shown, since it would let a guess at a password be checked."""


class Hit(Value):
    """What a static check saw on a changed line."""

    check: str
    """The rule's name, such as `secret/aws-access-key` or `ruff/S608`."""
    strength: Literal["certain", "precise", "loose"]
    """A certain hit is a finding whatever the model says. The others are leads for a specialist
    to judge; with no model, the precise ones become warnings."""
    specialist: str
    path: Text
    line: int
    end_line: int
    title: Text
    message: Text
    severity: Severity = "warning"
    side: Literal["new", "old"] = "new"
    leak: Leak | None = None
    quote: Text | None = None
    """The masked code, where the diff does not hold it."""


class Lookup(Value):
    """Something that a model looked up."""

    tool: str
    arguments: str
    """As JSON."""
    result: str
    """A hash of the code that it was given."""


class Ruling(Value):
    kind: Literal["confirmed", "refuted", "uncertain", "preexisting"]
    """`preexisting`: the flaw is on untouched lines, and no changed line was shown to cause it."""
    reason: Text = ""
    """For an uncertain finding, the open question."""
    evidence: Text = ""
    """Code that exists and that the ruling rests on."""
    evidence_path: Text | None = None
    basis: str = ""
    """A hash of the definitions that held the finding and the evidence."""
    lowered_from: Severity | None = None
    """The severity that was reported, if the verifier lowered it for `reason`."""
    lookups: tuple[Lookup, ...] = ()
    round: int = 0
    call: str | None = None
    objector: Text | None = None
    """The person whose objection it answers. They have been told of it."""


DismissalKind = Literal["dismissed", "waived"]
"""The finding is wrong; or it is true, but need not be fixed now."""


class Dismissal(Value):
    author: Text
    reason: Text
    kind: DismissalKind = "dismissed"
    lesson: str | None = None
    """The id of the lesson that it taught."""
    severity: Severity = "critical"
    """How severe the finding was when it was dismissed."""

    def covers(self, severity: Severity) -> bool:
        return RANK[severity] >= RANK[self.severity]


class Absorbed(Value):
    """What is kept of a finding that was merged into another."""

    line: int
    end_line: int
    title: Text
    path: Text | None = None
    """Set if it was in another file."""
    adds: bool = False
    """It names another failure of the same code, which the verifier and the author must still hear of."""


class Finding(Value):
    id: str
    specialist: str
    severity: Severity
    path: Text
    line: int
    end_line: int
    title: Text
    message: Text
    quote: Text
    """Lines `line` to `end_line` as they stand in the file, with secrets masked."""
    side: Literal["new", "old"] = "new"
    """`old` when the quote is of removed lines, which are numbered as at the merge base."""
    place: Literal["changed", "context", "outside"] = "changed"
    """On changed lines, on a hunk's other lines, or where no inline comment can go."""
    site: str = ""
    """A hash of the definitions that hold its lines."""
    within: str = ""
    """A hash of where it is: its definition's name, or the lines that it stands under."""
    also: tuple[str, ...] = ()
    """The other specialists that reported it."""
    absorbed: tuple[Absorbed, ...] = ()
    check: str | None = None
    imported: tuple[Text, ...] = ()
    """The other tools that reported it, each with its rule, such as `ruff/S608`."""
    certain: bool = False
    leak: Leak | None = None
    ruling: Ruling | None = None
    proof: Proof | None = None
    fix: Text | None = None
    """Replaces lines `line` to `end_line`. The file was parsed with it applied."""
    edits: tuple[Edit, ...] = ()
    """A fix that needs other lines or files, in place of `fix`."""
    shares_fix: str | None = None
    """The id of the finding whose fix is this one's too."""
    fix_tried: bool = False
    call: str | None = None
    """The model call that reported it."""
    carried: bool = False
    """An earlier review of this change reported it."""
    recheck: Literal["stayed", "edited"] | None = None
    """A push may have fixed it, and its quoted lines have either stayed or been edited."""
    fixed_in: str | None = None
    """The head at which it was first seen to be fixed."""
    fixed_by: Ruling | None = None
    """The ruling that called it fixed, though its lines stayed."""
    returned: bool = False
    """It was fixed, and has since been reported again as another finding."""
    revived: bool = False
    """It is a closed finding, opened again under a new id because what closed it has gone."""
    resembles: str | None = None
    """The id of an earlier finding on the same lines, which the verifier may find this to be a rewording of."""
    dismissal: Dismissal | None = None

    def ruled(self, kind: str) -> bool:
        return self.ruling is not None and self.ruling.kind == kind

    def unruled(self) -> "Finding":
        """The finding with no ruling, and as severe as it was reported."""
        return self.but(ruling=None, severity=(self.ruling and self.ruling.lowered_from) or self.severity)

    @property
    def lowered(self) -> bool:
        return self.ruling is not None and self.ruling.lowered_from is not None

    @property
    def is_open(self) -> bool:
        return not (self.fixed_in or self.dismissal or self.ruled("refuted") or self.ruled("preexisting"))

    @property
    def is_dismissed(self) -> bool:
        """Whether a person has said that it is wrong, which stays so whatever becomes of its code."""
        return self.dismissal is not None and self.dismissal.kind == "dismissed"

    @property
    def is_waived(self) -> bool:
        """Whether it is still there, though a person has let it wait."""
        return self.dismissal is not None and self.dismissal.kind == "waived" and not self.fixed_in

    @property
    def static(self) -> bool:
        """Whether a static check reported it, and not a model."""
        return self.check is not None and self.call is None

    @property
    def foreign(self) -> bool:
        """Whether it is in another tool's words, and no check's or model's."""
        return bool(self.imported) and self.check is None and self.call is None

    @property
    def awaits_ruling(self) -> bool:
        """Whether the lack of a ruling holds the change."""
        return self.is_open and self.severity != "suggestion" and self.ruling is None

    @property
    def weight(self) -> Severity:
        """The severity that counts: a warning that stayed uncertain weighs as a suggestion."""
        return "suggestion" if self.severity == "warning" and self.ruled("uncertain") else self.severity

    @property
    def key(self) -> str:
        """The key by which a person's decision refers to this finding, for as long as its code is unchanged."""
        if self.leak and self.certain:
            # That a secret was revoked stays true wherever it stands, and after it is deleted.
            return digest(self.id, self.severity, self.leak.identity)
        # A finding that was stored without a site keeps the key by which its question was asked.
        around = [self.site, self.within, *self.other_failures] if self.site else []
        return digest(self.id, self.severity, *self.quote.split(), *around)

    @property
    def specialists(self) -> tuple[str, ...]:
        return self.specialist, *self.also

    @property
    def other_failures(self) -> list[str]:
        return [other.title.rstrip(".") for other in self.absorbed if other.adds]

    @property
    def label(self) -> str:
        return f"{self.title.rstrip('.')} ({self.where})"

    @property
    def where(self) -> str:
        return f"{self.path}:{self.line}"

    @property
    def order(self) -> tuple[int, bool, str, int]:
        """A sort key that puts the worst first."""
        return RANK[self.weight], self.specialist != "security", self.path, self.line


class Dropped(Value):
    """A claim that never became a finding, kept for the record."""

    specialist: str
    path: Text
    line: int
    title: Text
    quote: Text
    reason: str
