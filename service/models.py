"""The models that the settings name, ready to be lent to each review."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from agents.budget import Budget
from agents.caller import Caller
from agents.desk import Desk
from agents.transcript import Journal
from integrations.models.claude import Claude
from integrations.models.conversation import Provider
from integrations.models.prices import Model, describe
from review.rules import Rules
from review.source import Source
from review.usage import Call
from service.settings import Settings


@dataclass(frozen=True)
class Models:
    provider: Provider
    model: Model
    fix_model: Model

    def desk(
        self, masked: Source, journal: Journal, budget: Budget, rules: Rules, earlier: Sequence[Call] = ()
    ) -> Desk:
        return Desk(masked, Caller(self.provider, journal, budget, earlier), self.model, self.fix_model, rules)


@asynccontextmanager
async def open_models(settings: Settings) -> AsyncIterator[Models | None]:
    """None when no model is wanted, or there is no key."""
    if settings.static_only or settings.anthropic_api_key is None:
        yield None
        return
    model = describe(settings.model, price=settings.model_price, context_tokens=settings.context_tokens)
    fix_model = describe(settings.fix_model, price=settings.fix_model_price, setting="TERCET_FIX_MODEL_PRICE")
    provider = Claude(settings.anthropic_api_key.get_secret_value(), settings.anthropic_base_url)
    try:
        yield Models(provider, model, fix_model)
    finally:
        await provider.close()
