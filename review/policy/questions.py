"""The questions that a review can put to a person. `decide` says which of them are asked."""

from collections.abc import Iterable, Mapping

from review.assessment import Assessment
from review.english import count, join_names
from review.finding import Finding
from review.findings.static import about_secret
from review.record import FileState, Question, Review
from review.usage import CHANGE_BUDGET
from review.value import digest


def about_security(finding: Finding) -> Question:
    backing = "A static check is certain of it" if finding.certain else "The verifier confirmed it"
    if about_secret(finding):
        way_out = (
            "Deleting it does not undo the leak: once it is revoked, say so by dismissing the finding or approving."
        )
    else:
        way_out = "A push that fixes it ends the wait."
    return Question(
        kind="security",
        text=f"May this merge with a security flaw: {finding.label}?",
        why=f"{backing}, and serious security findings always go to a person. {way_out}",
        finding=finding.id,
        keys=(finding.key,),
    )


def about_doubt(finding: Finding) -> Question:
    if finding.ruling:
        kind, why = "uncertain", f"The verifier could not settle it: {finding.ruling.reason}"
    else:
        kind, why = "unruled", "It was reported, but the verifier gave no usable ruling on it."
    text = f"Is this real: {finding.label}?"
    return Question(kind=kind, text=text, why=why, finding=finding.id, keys=(finding.key,))


def about_score(assessment: Assessment) -> Question:
    name, paths = assessment.specialist, list(assessment.patches)
    return Question(
        kind="unexplained",
        text=f"Is there a {name} problem in {join_names(paths)}?",
        why=f"The {name} specialist gave {assessment.score}/10 but showed no finding to back it.",
        paths=paths,
        keys=assessment.keys,
    )


def about_unread(review: Review) -> list[Question]:
    unread = {file.path: file.patch for file in review.files if file.state == "unreviewed"}
    causes = {file.reason for file in review.files if file.state == "unreviewed"}
    for failed in (assessment for assessment in review.assessments if assessment.failure):
        unread |= failed.patches
    if not unread and not review.failures:
        return []
    text = f"May {count(len(unread), 'file')} merge unreviewed: {join_names(list(unread))}?"
    why = f"Tercet passes nothing that it has not read. Cause: {'; '.join(sorted(filter(None, causes)))}."
    if (cost := review.unread_cost_usd if review.lacked_money else None) is not None:
        text += f" Reading the rest would cost about ${max(cost, 0.01):,.2f}."
    if any(CHANGE_BUDGET in (assessment.failure or "") for assessment in review.assessments):
        why += (
            " That cap covers all reviews of this pull request, so no more can be read"
            " until the operator raises TERCET_PULL_REQUEST_BUDGET_USD."
        )
    return [
        Question(kind="unread", text=text, why=why, paths=list(unread), keys=_keys("unread", unread), cost_usd=cost)
    ]


def about_requirements(review: Review) -> list[Question]:
    if failure := review.purpose.failure:
        text = "May this merge although its stated requirements were not checked?"
        keys = (digest("requirements", review.purpose.basis),)
        return [Question(kind="requirement", text=text, why=f"Cause: {_sentence(failure)}", keys=keys)]
    way_out = "A push that builds it, or an edit to the description, ends the wait."
    return [
        Question(
            kind="requirement",
            text=f"May this merge without “{requirement.text.rstrip('. ')}”{_asked_in(requirement.source)}?",
            why=" ".join(filter(None, [_sentence(requirement.reason), way_out])),
            keys=(digest("requirement", requirement.source, requirement.text, review.patch),),
        )
        for requirement in review.purpose.unmet
    ]


def _asked_in(source: str) -> str:
    return source and f", which {'the description' if source == 'description' else source} asks for"


def _sentence(text: str) -> str:
    text = text.strip()
    return f"{text}." if text and text[-1] not in ".!?" else text


def about_callers(review: Review) -> list[Question]:
    gaps = review.reach.gaps
    paths = {signature.path for signature in gaps.unsearched}
    patches = {file.path: file.patch for file in review.files if file.path in paths}
    names = join_names([f"`{signature.name}`" for signature in gaps.unsearched])
    question = Question(
        kind="callers",
        text=f"Do all callers of {names} still work?",
        why=" ".join(gaps.unread),
        paths=list(patches),
        keys=_keys("callers", patches),
    )
    return [question] if patches else []


def about_sensitive(files: Iterable[FileState]) -> list[Question]:
    touched = {file.path: file.patch for file in files if file.sensitive}
    question = Question(
        kind="sensitive",
        text=f"Is the change to {join_names(list(touched))} acceptable?",
        why="The team has marked this as sensitive, so a person signs off every change to it.",
        paths=list(touched),
        keys=_keys("sensitive", touched),
    )
    return [question] if touched else []


def about_rules(fault: str | None) -> list[Question]:
    if fault is None:
        return []
    text = "May this merge although the team's rules could not all be applied?"
    return [Question(kind="rules", text=text, why=fault, keys=(digest("rules", fault),))]


def _keys(kind: str, patches: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(digest(kind, path, patch) for path, patch in patches.items())
