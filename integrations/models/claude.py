"""Claude, through Anthropic's SDK."""

import asyncio
import gc
import re
from typing import TYPE_CHECKING, Any, cast

from integrations.models.conversation import Reply, Request, Started, Wrote, ignore_output, schema_of
from integrations.models.failures import Failures, http_client
from integrations.models.messages import Events, Json, history, instructions
from review.errors import Outage, TercetError

if TYPE_CHECKING:
    from anthropic import APIStatusError, AsyncAnthropic, AsyncAnthropicBedrock, AsyncAnthropicVertex
    from httpx2 import URL

    Sdk = AsyncAnthropic | AsyncAnthropicBedrock | AsyncAnthropicVertex

ANTHROPIC_URL = "https://api.anthropic.com"
CONNECT_SECONDS = 10
SILENCE_SECONDS = 180
TAKES_NO_EFFORT = re.compile(
    r"claude-(instant|v?[23])|claude-4([-.][0-5])?-(haiku|sonnet)"
    r"|(haiku|sonnet)-4(?!\d|[-.][6-9])|opus-4(?!\d|[-.][5-9])",
    re.IGNORECASE,
)
"""Haiku and Sonnet up to 4.5 and Opus up to 4.1, whatever a provider puts before or after the name."""


class Claude:
    """A `Provider`. To reach Claude on another platform, override `_client`."""

    def __init__(
        self, api_key: str, base_url: str | None = None, *, workspace: str | None = None, deadline_seconds: float = 600
    ) -> None:
        self._failures = Failures("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", api_key.strip())
        self._url = base_url or ANTHROPIC_URL
        self._workspace = {"anthropic-workspace-id": workspace} if workspace else {}
        self._deadline_seconds = deadline_seconds
        self._without_effort: set[str] = set()
        self._sdk: Sdk | None = None
        self._loading = asyncio.Lock()

    async def complete(
        self, request: Request, max_tokens: int, started: Started, wrote: Wrote = ignore_output
    ) -> Reply:
        sdk = await self._loaded()
        import anthropic
        import httpx2

        try:
            async with asyncio.timeout(self._deadline_seconds):
                return await self._ask(sdk, request, max_tokens, started, wrote)
        except anthropic.APIStatusError as error:
            # No cause is chained: the SDK's text may quote the key.
            raise self._explain(error, request.model) from None
        except (TimeoutError, anthropic.APITimeoutError, httpx2.TimeoutException):
            raise self._failures.late(request.model) from None
        except (anthropic.APIConnectionError, httpx2.RequestError) as error:
            raise self._no_connection(error, request.model) from None

    async def close(self) -> None:
        sdk, self._sdk = self._sdk, None
        if sdk:
            await sdk.close()

    def _client(self) -> "Sdk":
        import anthropic

        key = self._failures.checked_key()
        return anthropic.AsyncAnthropic(
            api_key=key,
            # ANTHROPIC_CUSTOM_HEADERS could otherwise put another credential in the key's place.
            default_headers=cast(
                Any, {"Authorization": f"Bearer {key}", "X-Api-Key": anthropic.omit, **self._workspace}
            ),
            **transport(self._failures.checked_url(self._url)),
        )

    async def _loaded(self) -> "Sdk":
        async with self._loading:
            if self._sdk is None:
                self._sdk = await asyncio.to_thread(self._load)
            return self._sdk

    def _load(self) -> "Sdk":
        """Imports the SDK and makes its client, with garbage collection off.

        The import takes seconds, much of it spent collecting garbage where there is none.
        """
        collecting = gc.isenabled()
        gc.disable()
        try:
            sdk = self._client()
            _ = sdk.messages.with_streaming_response  # The SDK imports this part at first use.
            return sdk
        finally:
            if collecting:
                gc.enable()

    async def _ask(self, sdk: "Sdk", request: Request, max_tokens: int, started: Started, wrote: Wrote) -> Reply:
        """Streams the request, without the effort for a model that takes none.

        Behind an alias or an ARN, only a refusal tells.
        """
        from anthropic import APIStatusError

        if request.model not in self._without_effort and not TAKES_NO_EFFORT.search(request.model):
            try:
                return await self._stream(sdk, _body(request, max_tokens, with_effort=True), started, wrote)
            except APIStatusError as error:
                if error.status_code not in (400, 422) or "effort" not in (_error_message(error) or ""):
                    raise
        reply = await self._stream(sdk, _body(request, max_tokens, with_effort=False), started, wrote)
        self._without_effort.add(request.model)
        return reply

    async def _stream(self, sdk: "Sdk", body: Json, started: Started, wrote: Wrote) -> Reply:
        from anthropic import AsyncStream

        gathered = Events()
        async with sdk.messages.with_streaming_response.create(**body, stream=True) as response:
            # As `object`, events stay plain JSON, which spares building a model for every few tokens.
            events = await response.parse(to=AsyncStream[object])
            try:
                async for event in events:
                    began = gathered.began
                    gathered.add(cast(Json, event))
                    if gathered.began and not began:
                        started(gathered.usage().but(output_tokens=0))
                    wrote(gathered.output_tokens)
                reply = gathered.reply()
            except self._stream_errors():
                if gathered.began:
                    raise self._failures.garbled(body["model"]) from None
                raise self._failures.wrong_address() from None
        if not gathered.began:
            raise self._failures.wrong_address()
        return reply

    def _stream_errors(self) -> tuple[type[Exception], ...]:
        """The errors that reading a response raises when it is not a stream."""
        return ValueError, KeyError, TypeError

    def _no_connection(self, error: Exception, model: str) -> Outage:
        return self._failures.no_connection(model, error)

    def _explain(self, error: "APIStatusError", model: str) -> TercetError:
        wait = error.response.headers.get("retry-after", "")
        # Inside a stream the status is 200, even when a filter has blocked the answer and would again.
        status = 400 if (error.status_code, error.type) == (200, "invalid_request_error") else error.status_code
        return self._failures.answered(model, status, _error_message(error), error.error_code or "", wait)


def transport(url: "URL | None") -> dict[str, Any]:
    import anthropic
    import httpx2

    return {
        "base_url": url,
        "max_retries": 0,
        "timeout": httpx2.Timeout(SILENCE_SECONDS, connect=CONNECT_SECONDS),
        "http_client": http_client(anthropic.DefaultAsyncHttpxClient),
    }


def _error_message(error: "APIStatusError") -> str | None:
    """The error's message. The clouds' own gateways, AWS's and Google's, put it in other places."""
    match error.body:
        case {"message": str(message)} | [{"error": {"message": str(message)}}]:
            return message
    return error.api_message


def _body(request: Request, max_tokens: int, *, with_effort: bool) -> Json:
    from anthropic import transform_schema

    form = {"type": "json_schema", "schema": transform_schema(schema_of(request.form))}
    body: Json = {
        "model": request.model,
        "max_tokens": max_tokens,
        "messages": history(request),
        "output_config": {"effort": request.effort, "format": form} if with_effort else {"format": form},
    }
    if system := instructions(request):
        body["system"] = system
    if request.tools:
        body["tools"] = [
            {"name": tool.name, "description": tool.description, "input_schema": dict(tool.parameters)}
            for tool in request.tools
        ]
        if request.must_answer:
            body["tool_choice"] = {"type": "none"}
    return body
