"""One review through the same graph, with no database server."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from agents.calls.budget import Budget
from agents.inputs import ReviewInputs, open_inputs
from checks.masking import masked_change
from graph.context import Memory
from graph.run import advance
from integrations.forge import Forbidden, Host
from reports.pull_request import verdicts
from review.change import Change
from review.errors import BadInput, TercetError
from review.excerpt import Excerpts
from review.findings.imported import Import
from review.record import Review
from review.rules import Rules
from review.source import Source
from service.context import build_context
from service.excerpts import gather
from service.intent import with_failing_checks, with_intent
from service.models import Models, open_models
from service.oneshot import gate
from service.oneshot.archive import History
from service.proving import executor_for, open_sandbox
from service.publish import summary
from service.publish.earlier_threads import with_earlier_ids
from service.publish.publisher import Publisher
from service.settings import Settings


class Posting(NamedTuple):
    host: Host
    required: bool
    """Whether a token that may not write is an error."""


@dataclass(frozen=True)
class Extras:
    """What some single runs add to the plain review of a change."""

    prior: Review | None = None
    imports: Sequence[Import] = ()
    memory: Memory | None = None
    gathers_intent: bool = False
    """Off for an audit, which has no author."""
    host: Host | None = None
    """Where the pull request's issues and checks are."""
    post_to: Posting | None = None
    progress: Callable[[str, bool], None] = lambda activity, done: None
    failed: Callable[[Review], None] = lambda review: None
    """Is given all that there is of a review that raises."""


PLAIN = Extras()


async def review_once(
    settings: Settings,
    change: Change,
    source: Source,
    exclude: tuple[str, ...] = (),
    extras: Extras = PLAIN,
    host: Host | None = None,
) -> Review:
    extras = replace(extras, gathers_intent=True, host=host)
    async with (
        open_inputs(source, settings.home, exclude, settings.tier) as inputs,
        open_models(settings, patient=True) as models,
    ):
        if inputs.rules.fault and not extras.post_to:
            raise BadInput(f"The rules on {change.target} are broken. {inputs.rules.fault}")
        return await review_code(settings, models, change, inputs, Budget(settings.review_budget_usd), extras)


async def review_code(
    settings: Settings,
    models: Models | None,
    change: Change,
    inputs: ReviewInputs,
    budget: Budget,
    extras: Extras = PLAIN,
) -> Review:
    """Runs the graph, and archives the run, also when it raises."""
    review = Review(change=masked_change(change))
    history = History(settings.home, review)
    agents = models.agents(inputs, history, budget) if models else None
    context = build_context(
        settings,
        inputs,
        agents,
        executor=executor_for(settings, open_sandbox(settings), change, inputs.unmasked, history),
        prior=extras.prior,
        imports=extras.imports,
        memory=extras.memory,
        progress=extras.progress,
    )
    posting = extras.post_to if settings.mode != "shadow" else None
    try:
        if extras.gathers_intent:
            review = await with_intent(review, inputs.unmasked, extras.host)
        async with _announced(change, posting):
            review = await advance(review, context)
            review = await with_failing_checks(review, extras.host)
            # An audit changes nothing, so it has no change to mark.
            excerpts = None if change.whole else await gather(review, inputs)
            if posting:
                review = await _post(review, posting, settings, inputs.rules, excerpts)
    except TercetError as error:
        review = review.but(status="failed", reason=str(error), calls=tuple(agents.caller.calls if agents else ()))
        history.archive(review)
        extras.failed(review)
        raise
    history.archive(review, excerpts)
    return review


@asynccontextmanager
async def _announced(change: Change, to: Posting | None) -> AsyncIterator[None]:
    """Has the summary of an earlier head say that this one is being reviewed, until the run ends in any way."""
    if not (to and (earlier := await gate.recorded(to.host, change)) and earlier.head != change.head):
        yield
        return
    discussion = to.host.discussion(change.pull_number)
    try:
        await summary.announce(discussion, change.head)
        yield
    finally:
        with suppress(TercetError):
            await summary.take_down(discussion, "reviewing", change.head)


async def _post(review: Review, to: Posting, settings: Settings, rules: Rules, excerpts: Excerpts | None) -> Review:
    if settings.mode == "gate" and (outcome := verdicts.of(review)).state != "success":
        await gate.hold(to.host, review.change, outcome)
    try:
        review = await with_earlier_ids(to.host.discussion(review.change.pull_number), review)
        await Publisher(to.host, settings, rules, single=True).publish(review, verdicts.record(review), excerpts)
    except Forbidden as refusal:
        if to.required:
            raise
        return review.but(notices=(*review.notices, f"The review could not be posted. {refusal}"))
    return review
