"""One review through the same graph, with no database server."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from agents.budget import Budget
from agents.code import Code, open_code
from checks.masking import masked_change
from graph.context import Context
from graph.run import advance
from review.change import Change
from review.errors import BadInput, TercetError
from review.foreign import Import
from review.record import Review
from review.rules import Rules
from review.source import Source
from service.history import History
from service.models import Models, open_models
from service.settings import Settings

if TYPE_CHECKING:
    from integrations.github.forge import GitHubForge


class Posting(NamedTuple):
    forge: "GitHubForge"
    required: bool
    """Whether a token that may not write is an error."""


async def review_code(
    settings: Settings,
    models: Models | None,
    change: Change,
    code: Code,
    budget: Budget,
    *,
    prior: Review | None = None,
    imports: Sequence[Import] = (),
    post_to: Posting | None = None,
    progress: Callable[[str, bool], None] = lambda activity, done: None,
    failed: Callable[[Review], None] = lambda review: None,
) -> Review:
    """The run is archived, also when it raises. `failed` is then given all that there is of it."""
    review = Review(change=masked_change(change))
    history = History(settings.home, review)
    desk = models.desk(code, history, budget) if models else None
    context = Context(
        code=code,
        desk=desk,
        checks_suffice=settings.static_only,
        max_revisions=settings.max_revisions,
        prior=prior,
        imports=imports,
        progress=progress,
    )
    try:
        review = await advance(review, context)
        if post_to and settings.mode != "shadow":
            review = await _post(review, post_to, settings, code.rules)
    except TercetError as error:
        review = review.but(status="failed", reason=str(error), calls=tuple(desk.caller.calls if desk else ()))
        history.archive(review)
        failed(review)
        raise
    history.archive(review)
    return review


async def review_once(
    settings: Settings,
    change: Change,
    source: Source,
    *,
    exclude: tuple[str, ...] = (),
    imports: Sequence[Import] = (),
    post_to: Posting | None = None,
    progress: Callable[[str, bool], None] = lambda activity, done: None,
    failed: Callable[[Review], None] = lambda review: None,
) -> Review:
    async with open_code(source, settings.home, exclude, settings.tier) as code, open_models(settings) as models:
        if code.rules.fault and not post_to:
            raise BadInput(f"The rules on {change.target} are broken. {code.rules.fault}")
        budget = Budget(settings.review_budget_usd)
        return await review_code(
            settings, models, change, code, budget, imports=imports, post_to=post_to, progress=progress, failed=failed
        )


async def _post(review: Review, to: Posting, settings: Settings, rules: Rules) -> Review:
    from integrations.github.failures import Forbidden
    from service.publishing.publisher import Publisher
    from service.publishing.recognising import with_earlier_ids

    try:
        review = await with_earlier_ids(to.forge.discussion(review.change), review)
        await Publisher(to.forge, settings, rules, single=True).publish(review)
    except Forbidden as refusal:
        if to.required:
            raise
        return review.but(notices=(*review.notices, f"The review could not be posted. {refusal}"))
    return review
