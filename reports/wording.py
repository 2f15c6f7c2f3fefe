"""The words about a whole review that every format shares. Nothing here is escaped yet."""

from collections import Counter
from collections.abc import Sequence

from reports import escape, proofs, selection
from review.authority import Override
from review.english import count, join_names
from review.intent import Requirement
from review.record import Answer, Decision, Review, Status, Verdict

VERDICTS: dict[Verdict, str] = {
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
UNTESTED = "No test was found that reaches"
WHOLE_DIFF = "See the whole diff"
STATES = {"met": "Met", "not_met": "Not met", "not_checkable": "Not checkable"}
_MAX_NAMES = 10


def headline(review: Review) -> str:
    verdict = review.current_verdict
    return VERDICTS[verdict] if verdict else _STATUSES[review.status]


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
    if lean := selection.lean_paths(review):
        names = join_names([f"`{path}`" for path in lean], _MAX_NAMES)
        sentences.append(f"Read with less surrounding code, to stay within the budget: {names}.")
    return sentences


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
    tally = {"fixed": len(selection.fixed(review)), "still open": carried, "new": len(review.open_findings) - carried}
    counts = ", ".join(f"{number:,} {state}" for state, number in tally.items())
    summary = counts if any(tally.values()) else "nothing new"
    return f"Since {'the last review' if review.since == review.change.head else review.since[:7]}: {summary}."


def decided(review: Review, decision: Decision) -> str:
    return DECIDED[decision.answer] + (f" {earlier(review)}" if decision in review.inherited else "")


def earlier(review: Review) -> str:
    """When an inherited decision was made."""
    return "in an earlier review" if review.since == review.change.head else "on an earlier commit"


def blast_radius(review: Review) -> str:
    called = [symbol for symbol in review.reach.symbols if symbol.callers]
    if not called:
        return ""
    calls = f"{'at least ' if review.reach.incomplete else ''}{count(sum(symbol.callers for symbol in called), 'call')}"
    files, functions = count(review.reach.calling_files, "file"), count(len(called), "changed function")
    return f"Blast radius: {functions}, with {calls} from untouched lines in {files}."


def coverage_and_cost(review: Review) -> list[str]:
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


def resume_commands(review: Review) -> list[str]:
    return [
        *([f"tercet resume {review.id} continue"] if may_continue(review) else []),
        f"tercet resume {review.id} approve",
        f'tercet resume {review.id} request-changes --note "what to change"',
        f'tercet resume {review.id} revise --note "what to look at"',
    ]
