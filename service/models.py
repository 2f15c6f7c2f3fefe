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
from integrations.models.compatible import Compatible
from integrations.models.conversation import Provider
from integrations.models.prices import Model, describe
from review.errors import BadInput
from review.usage import Call
from service.settings import Settings, reveal, variable

SELF_HOSTED_CONTEXT_TOKENS = 8_192
"""A server often runs a model with far less than its listed context."""


@dataclass(frozen=True)
class Models:
    provider: Provider
    model: Model
    fix_model: Model

    def agents(
        self, inputs: ReviewInputs, journal: Journal, budget: Budget, earlier: Sequence[Call] = ()
    ) -> AgentContext:
        return AgentContext(inputs, Caller(self.provider, journal, budget, earlier), self.model, self.fix_model)


@asynccontextmanager
async def open_models(settings: Settings) -> AsyncIterator[Models | None]:
    """None when no model is wanted, or there is no key."""
    if not settings.has_model:
        yield None
        return
    model, fixer = reviewing_model(settings), fix_model(settings)
    async with open_provider(settings) as provider:
        yield Models(provider, model, fixer)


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
    context = settings.context_tokens or (SELF_HOSTED_CONTEXT_TOKENS if settings.provider == "openai" else None)
    return describe(name, price=price, context_tokens=context, setting=setting)


def _provider(settings: Settings) -> Provider:
    def needed(name: str, example: str) -> str:
        if value := getattr(settings, name):
            return str(value)
        raise BadInput(f"TERCET_PROVIDER={settings.provider} needs {variable(name)}. Set it, such as to {example}.")

    match settings.provider:
        case "anthropic":
            return Claude(reveal(settings.anthropic_api_key) or "", settings.anthropic_base_url)
        case "bedrock":
            return Bedrock(needed("cloud_region", "us-east-1"), settings.cloud_url)
        case "vertex":
            project, region = needed("vertex_project", "my-project"), needed("cloud_region", "global")
            return Vertex(project, region, settings.cloud_url, reveal(settings.vertex_token))
        case "openai":
            # The SDK's default address is OpenAI's, and code must not leave the network by default.
            return Compatible(needed("openai_base_url", "http://127.0.0.1:8080/v1"), reveal(settings.openai_api_key))
