"""One review through the same graph, with no database server."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from agents.budget import Budget
from checks.masking import MaskedSource, masked_change
from graph.context import Context
from graph.run import advance
from integrations.rules_file import load_rules
from review.change import Change
from review.errors import BadInput, TercetError
from review.record import Review
from review.rules import Rules
from review.source import Source
from service.history import History
from service.models import open_models
from service.settings import Settings

if TYPE_CHECKING:
    from integrations.github.forge import GitHubForge


async def review_once(
    settings: Settings,
    change: Change,
    source: Source,
    *,
    exclude: tuple[str, ...] = (),
    post_to: "GitHubForge | None" = None,
    progress: Callable[[str, bool], None] = lambda activity, done: None,
) -> Review:
    """The run is archived, also when it raises."""
    review, masked = Review(change=masked_change(change)), MaskedSource(source)
    rules = await load_rules(source, [file.path for file in await source.diff()])
    if rules.fault and not post_to:
        raise BadInput(f"The rules on {change.target} are broken. {rules.fault}")
    rules = rules.but(exclude=rules.exclude + exclude)
    async with open_models(settings) as models:
        history = History(settings.home, review)
        desk = models.desk(masked, history, Budget(settings.review_budget_usd), rules) if models else None
        context = Context(
            unmasked=source,
            source=masked,
            rules=rules,
            desk=desk,
            checks_suffice=settings.static_only,
            max_revisions=settings.max_revisions,
            publish=_publisher(post_to, settings, rules) if post_to else None,
            progress=progress,
        )
        try:
            review = await advance(review, context)
        except TercetError as error:
            history.archive(
                review.but(status="failed", reason=str(error), calls=tuple(desk.caller.calls if desk else ()))
            )
            raise
    history.archive(review)
    return review


def _publisher(forge: "GitHubForge", settings: Settings, rules: Rules) -> Callable[[Review], Awaitable[None]]:
    from service.publishing.publisher import Publisher

    return Publisher(forge, settings, rules).publish
