"""One review through the same graph, with no database server."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from agents.budget import Budget
from agents.code import Code, open_code
from checks.masking import masked_change
from graph.context import Context
from graph.run import advance
from review.change import Change
from review.errors import BadInput, TercetError
from review.record import Review
from review.rules import Rules
from review.source import Source
from service.history import History
from service.models import Models, open_models
from service.settings import Settings

if TYPE_CHECKING:
    from integrations.github.forge import GitHubForge


async def review_code(
    settings: Settings,
    models: Models | None,
    change: Change,
    code: Code,
    budget: Budget,
    *,
    post_to: "GitHubForge | None" = None,
    progress: Callable[[str, bool], None] = lambda activity, done: None,
) -> Review:
    """The run is archived, also when it raises."""
    review = Review(change=masked_change(change))
    history = History(settings.home, review)
    desk = models.desk(code, history, budget) if models else None
    context = Context(
        code=code,
        desk=desk,
        checks_suffice=settings.static_only,
        max_revisions=settings.max_revisions,
        publish=_publisher(post_to, settings, code.rules) if post_to else None,
        progress=progress,
    )
    try:
        review = await advance(review, context)
    except TercetError as error:
        history.archive(review.but(status="failed", reason=str(error), calls=tuple(desk.caller.calls if desk else ())))
        raise
    history.archive(review)
    return review


async def review_once(
    settings: Settings,
    change: Change,
    source: Source,
    *,
    exclude: tuple[str, ...] = (),
    post_to: "GitHubForge | None" = None,
    progress: Callable[[str, bool], None] = lambda activity, done: None,
) -> Review:
    async with open_code(source, settings.home, exclude) as code, open_models(settings) as models:
        if code.rules.fault and not post_to:
            raise BadInput(f"The rules on {change.target} are broken. {code.rules.fault}")
        budget = Budget(settings.review_budget_usd)
        return await review_code(settings, models, change, code, budget, post_to=post_to, progress=progress)


def _publisher(forge: "GitHubForge", settings: Settings, rules: Rules) -> Callable[[Review], Awaitable[None]]:
    from service.publishing.publisher import Publisher

    return Publisher(forge, settings, rules).publish
