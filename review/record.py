"""A review: everything that is known about one change at one head."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from secrets import token_hex
from typing import Literal

from pydantic import Field

from review.assessment import Assessment, Fallback
from review.audit import Audit
from review.authority import Authority, Override
from review.change import Change
from review.dependency import DependencyChange
from review.finding import Dismissal, Dropped, Finding, Hit, Ruling
from review.impact import Reach
from review.intent import Intent, Recheck, RequirementsCheck
from review.usage import Call, Usage
from review.value import Text, Value, digest

Status = Literal["queued", "running", "awaiting_human", "done", "skipped", "superseded", "failed"]
Verdict = Literal["APPROVE", "REQUEST_CHANGES", "NEEDS_HUMAN"]
Answer = Literal["approve", "request-changes", "revise", "continue"]

_WAITING = "Waiting."
"""Opens the reason of a review that an outage holds back. Stored reviews have it too, so it must not change."""


def now() -> datetime:
    return datetime.now(UTC)


def outage_reason(cause: str) -> str:
    """The reason of a review that waits for a service or a budget."""
    return f"{_WAITING} {cause}"


class FileState(Value):
    path: Text
    state: Literal["reviewed", "excluded", "unreviewed"]
    reason: Text | None = None
    """The rule that excluded it, or the cause that it was not read."""
    diff: str = ""
    """A hash of its diff alone."""
    patch: str = ""
    """A hash of its diff, and of the definitions that hold it. People sign off on this."""
    rules: str = ""
    """A hash of what the team's rules tell the specialists about this file."""
    basis: str = ""
    """A hash of all that its assessments rest on, but for their lookups."""
    readable: bool = True
    """False when it is excluded, or when no further round could read it."""
    sensitive: bool = False


class Question(Value):
    """One thing that a person is asked to settle."""

    kind: Literal[
        "security", "uncertain", "unruled", "unexplained", "unread", "callers", "sensitive", "rules", "requirement"
    ]
    text: Text
    why: Text
    """Why Tercet does not settle it alone."""
    finding: str | None = None
    paths: tuple[Text, ...] = ()
    keys: tuple[str, ...] = ()
    """The same for as long as the code in question is unchanged."""
    cost_usd: float | None = None
    """About what it would cost to read the rest, when only money is lacking. A person may then say to continue."""


class Decision(Value):
    """A person's answer to an escalation."""

    answer: Answer
    author: Text
    note: Text = ""
    round: int = 0
    patch: str = ""
    """The whole change that was decided on. Empty if its review had not read it yet."""
    covers: tuple[str, ...] = ()
    """The keys of the questions and findings that the person saw."""
    at: datetime = Field(default_factory=now)

    def is_about(self, patch: str) -> bool:
        return self.patch in ("", patch)

    @property
    def is_final(self) -> bool:
        """Whether it settles the questions. The other answers only ask for more work."""
        return self.answer in ("approve", "request-changes")


class Recollection(Value):
    """The memory that one review sees, fixed when it starts."""

    window: Text = ""
    lessons: Text = ""


class Step(Value):
    node: str
    round: int
    seconds: float
    note: Text = ""


class Review(Value):
    id: str = Field(default_factory=lambda: token_hex(5))
    change: Change
    created_at: datetime = Field(default_factory=now)
    status: Status = "queued"
    graph: int | None = None
    """The version of the graph that its checkpoints belong to."""
    verdict: Verdict | None = None
    reason: Text = ""
    """A sentence or two of plain text."""
    model: str | None = None
    """None when no model read the change."""
    intent: Intent = Field(default_factory=Intent)
    overview: Text = ""
    """What the change does and where to start reading it. Empty for a tiny change."""
    purpose: RequirementsCheck = Field(default_factory=RequirementsCheck)
    dependencies: tuple[DependencyChange, ...] = ()
    scores: dict[str, int | None] = Field(default_factory=dict)
    """None for a specialist that had nothing to judge, or that failed."""
    findings: tuple[Finding, ...] = ()
    """The refuted ones too."""
    dropped: tuple[Dropped, ...] = ()
    leads: tuple[Hit, ...] = ()
    reach: Reach = Field(default_factory=Reach)
    files: tuple[FileState, ...] = ()
    assessments: tuple[Assessment, ...] = ()
    revisions: int = 0
    last_doubts: tuple[str, ...] = ()
    """What the latest revision set out to settle."""
    follow_ups: dict[str, Text] = Field(default_factory=dict)
    """What the latest revision asks of a specialist or the verifier, by role."""
    standing: Fallback | None = None
    """Set only while a revision is under way."""
    unread_cost_usd: float | None = None
    """About what it would cost to read what a budget left unread."""
    questions: tuple[Question, ...] = ()
    """Open while the verdict is NEEDS_HUMAN, most urgent first."""
    decisions: tuple[Decision, ...] = ()
    inherited: tuple[Decision, ...] = ()
    """Decisions on earlier heads. Each holds for the code that it was about."""
    since: str | None = None
    """The head of the earlier review that this one builds on."""
    requested: bool = False
    """A person asked for this review, so every file is read again."""
    lifts_refusals: bool = False
    """That person may also undo an earlier request for changes."""
    recheck: Recheck | None = None
    """Set when only an edit of the title or description started this review."""
    skip_labels: tuple[Text, ...] = ()
    """Adding or removing one of these calls for a new review."""
    rules_fault: Text | None = None
    """What is wrong with the team's rules file."""
    authority: Authority | None = None
    """Who may decide, for when the forge cannot be asked. Until it is read, that of the repository's last review."""
    override: Override | None = None
    """The one in force for this head and target. It is no part of the verdict, and is stored apart."""
    notices: tuple[Text, ...] = ()
    """Things that every report must point out."""
    memory: Recollection = Field(default_factory=Recollection)
    audit: Audit | None = None
    calls: tuple[Call, ...] = ()
    trace: tuple[Step, ...] = ()

    @property
    def current_verdict(self) -> Verdict | None:
        """The verdict that holds. A review that ended otherwise may still carry one from an earlier round."""
        return None if self.status in ("skipped", "superseded", "failed") else self.verdict

    @property
    def is_undecided(self) -> bool:
        return self.verdict is None and self.status in ("queued", "running")

    @property
    def reason_is_outage(self) -> bool:
        """Whether its reason says only what it waits for."""
        return self.reason.startswith(_WAITING)

    @property
    def was_read(self) -> bool:
        """Whether the graph has begun on it, so that a later run only needs to decide again."""
        return bool(self.trace)

    @property
    def open_findings(self) -> list[Finding]:
        """The findings that count, worst first."""
        return sorted((finding for finding in self.findings if finding.is_open), key=lambda finding: finding.order)

    @property
    def failures(self) -> dict[str, str]:
        """Why a specialist did not finish, by its name."""
        return {assessment.specialist: assessment.failure for assessment in self.assessments if assessment.failure}

    @property
    def lacked_money(self) -> bool:
        return any(assessment.lacked_money for assessment in self.assessments)

    @property
    def all_decisions(self) -> tuple[Decision, ...]:
        return self.inherited + self.decisions

    @property
    def answered(self) -> set[str]:
        """The keys of everything that a person has approved or refused."""
        return {key for decision in self.all_decisions if decision.is_final for key in decision.covers}

    @property
    def approved(self) -> set[str]:
        """The keys of everything that a person has approved."""
        return {key for decision in self.all_decisions if decision.answer == "approve" for key in decision.covers}

    @property
    def refusals(self) -> list[Decision]:
        """Every request for changes that a person has made, on this head or an earlier one."""
        return [decision for decision in self.all_decisions if decision.answer == "request-changes"]

    @property
    def refusal(self) -> Decision | None:
        """A person's request for changes that is about this very diff, or about a finding that is still open."""
        keys = {finding.key for finding in self.open_findings}
        holding = (refusal for refusal in self.refusals if refusal.is_about(self.patch) or keys & {*refusal.covers})
        return next(holding, None)

    @property
    def granted(self) -> Decision | None:
        """A person's request to revise or to continue, whose round has not begun."""
        requests = (decision for decision in self.decisions if not decision.is_final)
        return next((decision for decision in requests if decision.round == self.revisions), None)

    def finding(self, finding_id: str | None) -> Finding | None:
        return next((finding for finding in self.findings if finding.id == finding_id), None)

    def with_findings(self, changed: Iterable[Finding]) -> "Review":
        by_id = {finding.id: finding for finding in (*self.findings, *changed)}
        return self.but(findings=tuple(by_id.values()))

    def with_dismissals(self, dismissals: Mapping[str, Dismissal]) -> "Review":
        """The review with just these dismissals. One does not apply to a finding that has become more severe since."""

        def applicable(finding: Finding) -> Dismissal | None:
            dismissal = dismissals.get(finding.id)
            return dismissal if dismissal and dismissal.covers(finding.severity) else None

        return self.with_findings(
            finding.but(dismissal=dismissal)
            for finding in self.findings
            if (dismissal := applicable(finding)) != finding.dismissal
        )

    def with_withdrawals(self, rulings: Mapping[str, Ruling]) -> "Review":
        """Applies the rulings on people's objections. A later round rules for itself."""
        return self.with_findings(
            finding.but(ruling=ruling)
            for finding in self.findings
            if (ruling := rulings.get(finding.id)) and ruling.round == self.revisions
        )

    @property
    def at_stake(self) -> list[str]:
        """The keys of all that an answer would cover: the questions, and every open finding."""
        asked = [key for question in self.questions for key in question.keys]
        return asked + [finding.key for finding in self.open_findings]

    def decision(self, answer: Answer, author: str, note: str = "") -> Decision:
        """A decision on this review as it stands."""
        about = {"round": self.revisions, "patch": self.patch if self.was_read else "", "covers": self.at_stake}
        return Decision(answer=answer, author=author, note=note, **about)

    @property
    def shortfall(self) -> str | None:
        return self.audit.shortfall if self.audit else None

    @property
    def usage(self) -> Usage:
        return sum((call.usage for call in self.calls), Usage())

    @property
    def patch(self) -> str:
        """A hash of the whole diff that a rebase keeps."""
        return digest(*sorted(file.diff or file.patch for file in self.files))
