"""The models that the settings name, ready to be lent to each review."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from agents.calls.budget import Budget
from agents.calls.caller import Caller
from agents.calls.journal import Journal
from agents.context import AgentContext
from agents.inputs import ReviewInputs
from integrations.models.claude import Claude
from integrations.models.clouds import Bedrock, Vertex
from integrations.models.compatible import OPENAI_REASONING_MODEL, Compatible
from integrations.models.conversation import Provider
from integrations.models.prices import Model, describe
from integrations.settings import reveal
from review.errors import BadInput
from review.usage import Call
from service.settings import Settings, variable

SELF_HOSTED_CONTEXT_TOKENS = 8_192
"""A server often runs a model with far less than its listed context."""


@dataclass(frozen=True)
class Models:
    provider: Provider
    model: Model
    fix_model: Model
    patience: float = 0
    """The seconds that a review waits for a busy model."""

    def agents(
        self, inputs: ReviewInputs, journal: Journal, budget: Budget, earlier: Sequence[Call] = ()
    ) -> AgentContext:
        caller = Caller(self.provider, journal, budget, earlier, self.patience)
        return AgentContext(inputs, caller, self.model, self.fix_model)


@asynccontextmanager
async def open_models(settings: Settings, *, patient: bool = False) -> AsyncIterator[Models | None]:
    """Yields the models, or None if none is wanted or there is no key. Be `patient` where nothing would retry later."""
    if not settings.has_model:
        yield None
        return
    model, fixer = reviewing_model(settings), fix_model(settings)
    async with open_provider(settings) as provider:
        yield Models(provider, model, fixer, settings.model_wait_seconds if patient else 0)


@asynccontextmanager
async def open_provider(settings: Settings) -> AsyncIterator[Provider]:
    provider = _provider(settings)
    try:
        yield provider
    finally:
        await provider.close()


def reviewing_model(settings: Settings) -> Model:
    if settings.provider == "openai" and "model" not in settings.model_fields_set:
        raise BadInput(
            "TERCET_PROVIDER=openai has no default model. Set TERCET_MODEL to the name that the server uses."
        )
    return _describe(settings, settings.model, settings.model_price, "TERCET_MODEL_PRICE")


def fix_model(settings: Settings) -> Model:
    one_model = settings.provider == "openai" and "fix_model" not in settings.model_fields_set
    if (one_model or settings.fix_model == settings.model) and not settings.fix_model_price:
        return reviewing_model(settings)
    name = settings.model if one_model else settings.fix_model
    if settings.provider != "openai":
        settings = settings.but(context_tokens=None)
    return _describe(settings, name, settings.fix_model_price, "TERCET_FIX_MODEL_PRICE")


def _describe(settings: Settings, name: str, price: str | None, setting: str) -> Model:
    if settings.provider == "bedrock" and name.startswith("claude-"):
        name = f"global.anthropic.{name}"
    self_hosted = settings.provider == "openai" and not OPENAI_REASONING_MODEL.match(name)
    context = settings.context_tokens or (SELF_HOSTED_CONTEXT_TOKENS if self_hosted else None)
    return describe(name, price=price, context_tokens=context, setting=setting)


def _provider(settings: Settings) -> Provider:
    def needed(name: str, example: str) -> str:
        if value := getattr(settings, name):
            return str(value)
        raise BadInput(f"TERCET_PROVIDER={settings.provider} needs {variable(name)}. Set it, such as to {example}.")

    match settings.provider:
        case "anthropic":
            key = reveal(settings.anthropic_api_key) or ""
            return Claude(key, settings.anthropic_base_url, workspace=settings.anthropic_workspace_id)
        case "bedrock":
            return Bedrock(needed("cloud_region", "us-east-1"), settings.cloud_url)
        case "vertex":
            project, region = needed("vertex_project", "my-project"), needed("cloud_region", "global")
            return Vertex(project, region, settings.cloud_url, reveal(settings.vertex_token))
        case "openai":
            # The SDK's default address is OpenAI's, and code must not leave the network by default.
            return Compatible(needed("openai_base_url", "http://127.0.0.1:8080/v1"), reveal(settings.openai_api_key))
