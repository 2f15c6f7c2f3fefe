"""When a change gets an overview, and when its stated requirements must be checked."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from review.diff import FileDiff
from review.intent import Requirement, RequirementsCheck, statement_key
from review.record import Review
from review.value import digest

MAX_TINY_LINES = 15
"""A change of no more lines is read sooner than its overview."""


def wants_overview(review: Review, diff: Iterable[FileDiff]) -> bool:
    readable = {file.path for file in review.files if file.readable}
    changed = sum(len(file.added) + len(file.gaps) for file in diff if file.path in readable)
    return changed > MAX_TINY_LINES and not review.change.whole


def states_requirements(review: Review) -> bool:
    stated = review.change.description.strip() or any(issue.closes for issue in review.intent.issues)
    return bool(stated) and any(file.readable for file in review.files)


def requirements_are_due(review: Review) -> bool:
    return states_requirements(review) and review.purpose.basis != requirements_basis(review)


def requirements_basis(review: Review) -> str:
    """A hash of what is asked of the change, and of the code that it has to show for it. A rebase keeps it."""
    issues = (issue.model_dump_json() for issue in review.intent.issues)
    return digest(statement_key(review.change), *issues, *sorted(file.patch for file in review.files if file.readable))


def due_again(prior: Review, review: Review) -> RequirementsCheck:
    """What is kept of an outdated check: its wording, and each unmet requirement that is still asked for."""
    sources = {f"#{issue.number}" for issue in review.intent.issues if issue.closes}
    if statement_key(prior.change) == statement_key(review.change):
        sources.add("description")

    def doubted(requirement: Requirement) -> Requirement:
        if requirement.state == "not_met" and requirement.source in sources:
            return requirement.but(verified=False)
        return Requirement(text=requirement.text, source=requirement.source, state="not_checkable")

    return RequirementsCheck(requirements=tuple(map(doubted, prior.purpose.requirements)))


def passed_over(earlier: RequirementsCheck, listed: Sequence[Requirement]) -> list[Requirement]:
    """The unmet requirements that a new list leaves out, even in other words. Silence does not meet them."""
    texts = {requirement.text for requirement in listed}
    new = texts - {requirement.text for requirement in earlier.requirements}
    return [unmet for unmet in earlier.unmet if unmet.text not in texts and not get_close_matches(unmet.text, new)]
