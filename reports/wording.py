"""The plain words that every format shares. Nothing here is escaped yet."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

from reports import escape, proofs
from review.authority import Override
from review.english import count, join_names
from review.finding import Dismissal, DismissalKind, Finding
from review.fix import as_diff
from review.intent import Requirement
from review.record import Answer, Decision, Review, Status, Verdict

_VERDICTS: dict[Verdict, str] = {
    "APPROVE": "Approved",
    "REQUEST_CHANGES": "Changes requested",
    "NEEDS_HUMAN": "Needs a person",
}
_STATUSES: dict[Status, str] = {
    "queued": "Queued",
    "running": "In review",
    "awaiting_human": "Needs a person",
    "done": "No verdict",
    "skipped": "Skipped",
    "superseded": "Superseded",
    "failed": "Review failed",
}
DECIDED: dict[Answer, str] = {
    "approve": "approved",
    "request-changes": "requested changes",
    "revise": "asked for another round",
    "continue": "asked for the rest to be read",
}
PREEXISTING = "Not caused by this change, and not counted"
WHOLE_DIFF = "See the whole diff"
STATES = {"met": "Met", "not_met": "Not met", "not_checkable": "Not checkable"}
_MAX_NAMES = 10


class Patch(NamedTuple):
    caption: str
    diff: str = ""


PATCH_ELSEWHERE = Patch("Its fix cannot be shown here whole and exact. The review's JSON has it, as `patch`.")


def headline(review: Review) -> str:
    verdict = review.current_verdict
    return _VERDICTS[verdict] if verdict else _STATUSES[review.status]


def caveats(review: Review) -> list[str]:
    """What a reader must know so as not to take the headline for more than it is."""
    sentences = [overridden(review.override)] if review.override else []
    if review.status in ("skipped", "failed"):
        sentences.append("There is no verdict, and this is not an approval.")
    if review.model is None and not review.calls:
        checks = " Only the static checks ran." if review.current_verdict else ""
        sentences.append("No model read this change." + checks)
    return sentences


def overridden(override: Override) -> str:
    return f"{override.author} passed this commit by an override: {escape.flat(override.reason).rstrip('.')}."


def failing_checks(review: Review) -> str:
    names = [f"`{name}`" for name in review.intent.failing_checks]
    return f"Failing in CI when this was reviewed: {join_names(names, _MAX_NAMES)}." if names else ""


def notices(review: Review) -> list[str]:
    """The review's own notices, and where it did less than usual."""
    sentences = [*review.notices, *proofs.notices(review)]
    if review.purpose.failure:
        sentences.append(f"The stated requirements could not be checked: {review.purpose.failure}")
    if lean := lean_paths(review):
        names = join_names([f"`{path}`" for path in lean], _MAX_NAMES)
        sentences.append(f"Read with less surrounding code, to stay within the budget: {names}.")
    return sentences


def lean_paths(review: Review) -> list[str]:
    lean = {path for assessment in review.assessments if assessment.lean for path in assessment.patches}
    return [file.path for file in review.files if file.state == "reviewed" and file.path in lean]


def requirement(stated: Requirement) -> str:
    """A requirement with its source and, unless it is met, the reason. It follows its entry in `STATES`."""
    reason = "" if stated.state == "met" else stated.reason
    source = (
        f" (from {'the description' if stated.source == 'description' else stated.source})" if stated.source else ""
    )
    return f"{stated.text.rstrip('. ')}{source}. {reason}".strip()


def requirements_tally(requirements: Sequence[Requirement]) -> str:
    """Such as `2 requirements met, 1 not checkable`."""
    states: Counter[str] = Counter(stated.state for stated in requirements)
    found = [(states[state], word.lower()) for state, word in STATES.items() if state in states]
    return ", ".join(
        f"{f'{number:,}' if index else count(number, 'requirement')} {word}"
        for index, (number, word) in enumerate(found)
    )


def scores(review: Review) -> str:
    def shown(name: str, score: int | None) -> str:
        if name in review.failures:
            return "did not finish"
        return "n/a" if score is None else f"{score}/10"

    if review.current_verdict is None:
        return ""
    return " · ".join(f"{name.capitalize()} {shown(name, score)}" for name, score in review.scores.items())


def progress(review: Review) -> str:
    """What has become of the findings since the review before."""
    if review.since is None or review.current_verdict is None:
        return ""
    carried = sum(finding.carried for finding in review.open_findings)
    tally = {"fixed": len(fixed(review)), "still open": carried, "new": len(review.open_findings) - carried}
    counts = ", ".join(f"{number:,} {state}" for state, number in tally.items())
    summary = counts if any(tally.values()) else "nothing new"
    return f"Since {'the last review' if review.since == review.change.head else review.since[:7]}: {summary}."


def age(review: Review, finding: Finding) -> str:
    return "" if review.since is None else "still open" if finding.carried else "new"


def shown_findings(review: Review) -> list[Finding]:
    """The open findings. None points to the fix of a finding that is no longer among them."""
    findings = review.open_findings
    ids = {None, *(finding.id for finding in findings)}
    return [finding if finding.shares_fix in ids else finding.but(shares_fix=None) for finding in findings]


def closed(review: Review) -> list[Finding]:
    """The findings that no longer count, but for the suggestions that did not pass verification."""

    def withheld(finding: Finding) -> bool:
        return finding.severity == "suggestion" and (finding.ruled("refuted") or finding.ruled("uncertain"))

    findings = (finding for finding in review.findings if not (finding.is_open or withheld(finding)))
    return sorted(findings, key=lambda finding: finding.order)


def fixed(review: Review) -> list[Finding]:
    """The findings that this head fixed."""
    return [
        finding for finding in closed(review) if finding.fixed_in == review.change.head and not finding.is_dismissed
    ]


def dismissed(review: Review, kind: DismissalKind) -> list[tuple[Finding, Dismissal]]:
    ordered = sorted(review.findings, key=lambda finding: finding.order)
    aside = [finding for finding in ordered if (finding.is_waived if kind == "waived" else finding.is_dismissed)]
    return [(finding, finding.dismissal) for finding in aside if finding.dismissal]


def decided(review: Review, decision: Decision) -> str:
    return DECIDED[decision.answer] + (f" {earlier(review)}" if decision in review.inherited else "")


def earlier(review: Review) -> str:
    """When an inherited decision was made."""
    return "in an earlier review" if review.since == review.change.head else "on an earlier commit"


def severity(finding: Finding) -> str:
    doubted = finding.ruled("uncertain") or finding.awaits_ruling
    return f"Unconfirmed {finding.weight}" if doubted and not finding.certain else finding.weight.capitalize()


def source(finding: Finding) -> str:
    """Who reported a finding."""
    specialists = ", ".join((finding.specialist, *finding.also))
    imported = finding.imported and f"imported from {', '.join(finding.imported)}"
    check = None if finding.check in finding.imported else finding.check
    return " · ".join(filter(None, [specialists, check, imported or ""]))


def account(finding: Finding) -> str:
    """All that is said of a finding below its title, where there is only plain text."""
    parts = [
        finding.message,
        *remarks(finding),
        f"About code that was removed from line {finding.line}." if finding.side == "old" else "",
        f"{severity(finding)} · {source(finding)}",
    ]
    return "\n\n".join(filter(None, parts))


def remarks(finding: Finding) -> list[str]:
    """The sentences that follow a finding's message."""
    others, doubt = "; ".join(finding.other_failures), open_question(finding)
    sentences = [
        others and f"Also: {others}.",
        doubt and f"Open question: {doubt}",
        lowered(finding),
        finding.shares_fix and f"The fix for finding `{finding.shares_fix}` fixes this too.",
    ]
    return [sentence for sentence in sentences if sentence]


def lowered(finding: Finding) -> str:
    if not (finding.ruling and finding.ruling.lowered_from):
        return ""
    reason = "" if open_question(finding) else finding.ruling.reason
    return f"Lowered from {finding.ruling.lowered_from}{f': {reason}' if reason else '.'}"


def open_question(finding: Finding) -> str:
    return finding.ruling.reason if finding.ruling and finding.ruled("uncertain") else ""


def fix_diff(finding: Finding) -> str:
    """The finding's fix as a diff. Empty when there is no fix to show. Removed lines cannot be replaced."""
    if finding.fix is None or finding.side == "old":
        return ""
    return "\n".join([*(f"-{line}" for line in lines(finding.quote)), *(f"+{line}" for line in lines(finding.fix))])


def patch(finding: Finding) -> Patch:
    """The fix of a finding with `edits`. It is shown whole or not at all, since a part of it might still apply."""
    diff = as_diff(finding.edits)
    # No page or terminal keeps a carriage return in what is copied from it.
    shown = diff.replace("\r\n", "\n")
    if not escape.is_exact(shown):
        return PATCH_ELSEWHERE
    if shown != diff:
        return Patch(
            "Suggested fix, without the file's CRLF line ends. To apply it, take `patch` from the JSON:", shown
        )
    return Patch("Suggested fix, for `git apply`:", diff)


def lines(code: str) -> list[str]:
    """Splits lines as git does: `str.splitlines` also breaks at form feeds, which would shift the line numbers."""
    return code.replace("\r\n", "\n").removesuffix("\n").split("\n") if code else []


def ruled(review: Review, kind: Literal["refuted", "preexisting"]) -> list[Finding]:
    return [finding for finding in closed(review) if finding.ruled(kind)]


def paths_by_reason(review: Review, state: Literal["excluded", "unreviewed"]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for file in review.files:
        if file.state == state:
            groups[file.reason or "no reason recorded"].append(file.path)
    return dict(groups)


def blast_radius(review: Review) -> str:
    called = [symbol for symbol in review.reach.symbols if symbol.callers]
    if not called:
        return ""
    calls = f"{'at least ' if review.reach.incomplete else ''}{count(sum(symbol.callers for symbol in called), 'call')}"
    files, functions = count(review.reach.calling_files, "file"), count(len(called), "changed function")
    return f"Blast radius: {functions}, with {calls} from untouched lines in {files}."


UNTESTED = "No test was found that reaches"


def effort(review: Review) -> list[str]:
    """How much was read, and at what cost."""
    reviewed = sum(file.state == "reviewed" for file in review.files)
    coverage = f"{reviewed:,} of {count(len(review.files), 'file')} reviewed"
    return [coverage, cost(review)] if review.files else [cost(review)]


def dollars(amount: float) -> str:
    return f"${amount:.4f}" if 0 < amount < 0.01 else f"${amount:,.2f}"


def cost(review: Review) -> str:
    if not review.calls:
        return "no model calls"
    usage = review.usage
    return f"{count(review.revisions + 1, 'round')} · {count(usage.requests, 'request')} · {dollars(usage.cost_usd)}"


def may_continue(review: Review) -> bool:
    """Whether only money is lacking to read the rest."""
    return any(question.cost_usd is not None for question in review.questions)


def comment_commands(review: Review) -> list[str]:
    head = review.change.head[:7]
    return [
        *(["/tercet continue"] if may_continue(review) else []),
        f"/tercet approve {head}",
        f"/tercet request-changes {head} reason",
        f"/tercet revise {head} note",
    ]


def commands(review: Review) -> list[str]:
    return [
        *([f"tercet resume {review.id} continue"] if may_continue(review) else []),
        f"tercet resume {review.id} approve",
        f'tercet resume {review.id} request-changes --note "what to change"',
        f'tercet resume {review.id} revise --note "what to look at"',
    ]
