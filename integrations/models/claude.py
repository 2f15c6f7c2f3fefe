"""Claude, through Anthropic's SDK."""

import asyncio
import gc
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from integrations.models.conversation import Reply, Request, RequestRejected, schema_of
from integrations.models.messages import Json, Transcript, history
from review.errors import AccessDenied, Outage, TercetError
from review.usage import Usage
from review.value import storable

if TYPE_CHECKING:
    from anthropic import APIStatusError, AsyncAnthropic

ANTHROPIC_URL = "https://api.anthropic.com"
CONNECT_SECONDS = 10
SILENCE_SECONDS = 180
LONGEST_WAIT_SECONDS = 3600


class Claude:
    """A `Provider`. To reach Claude on another platform, override `_client` and the two settings' names."""

    key_setting = "ANTHROPIC_API_KEY"
    url_setting = "ANTHROPIC_BASE_URL"

    def __init__(self, api_key: str, base_url: str | None = None, *, deadline_seconds: float = 600) -> None:
        self._key = api_key.strip()
        self._url = base_url or ANTHROPIC_URL
        self._deadline_seconds = deadline_seconds
        self._sdk: AsyncAnthropic | None = None
        self._loading = asyncio.Lock()

    async def complete(self, request: Request, max_tokens: int, started: Callable[[Usage], None]) -> Reply:
        sdk = await self._loaded()
        import anthropic
        import httpx2

        try:
            async with asyncio.timeout(self._deadline_seconds):
                return await self._stream(sdk, _body(request, max_tokens), started)
        except anthropic.APIStatusError as error:
            # No cause is chained: the SDK's text may quote the key.
            raise self._explain(error, request.model) from None
        except (TimeoutError, anthropic.APITimeoutError, httpx2.TimeoutException):
            raise Outage("model", f"{request.model} did not answer in time. Try again later.") from None
        except (anthropic.APIConnectionError, httpx2.RequestError):
            message = f"The connection to {request.model} failed. Check the network and {self.url_setting}."
            raise Outage("model", message) from None

    async def close(self) -> None:
        sdk, self._sdk = self._sdk, None
        if sdk:
            await sdk.close()

    def _client(self) -> "AsyncAnthropic":
        import anthropic
        import httpx2

        if not (self._key and self._key.isascii() and self._key.isprintable()):
            raise AccessDenied("model", f"{self.key_setting} is empty or holds stray characters. Copy the key again.")
        try:
            url = httpx2.URL(self._url)
        except httpx2.InvalidURL:
            raise self._wrong_address() from None
        if url.scheme not in ("http", "https") or not url.host:
            raise self._wrong_address()
        return anthropic.AsyncAnthropic(
            api_key=self._key,
            base_url=url,
            max_retries=0,
            timeout=httpx2.Timeout(SILENCE_SECONDS, connect=CONNECT_SECONDS),
            # ANTHROPIC_CUSTOM_HEADERS could otherwise put another credential in the key's place.
            default_headers=cast(Any, {"Authorization": f"Bearer {self._key}", "X-Api-Key": anthropic.omit}),
        )

    async def _loaded(self) -> "AsyncAnthropic":
        async with self._loading:
            if self._sdk is None:
                self._sdk = await asyncio.to_thread(self._load)
            return self._sdk

    def _load(self) -> "AsyncAnthropic":
        """The import takes seconds, much of it spent collecting garbage where there is none."""
        collecting = gc.isenabled()
        gc.disable()
        try:
            sdk = self._client()
            _ = sdk.messages.with_streaming_response  # The SDK imports this part at first use.
            return sdk
        finally:
            if collecting:
                gc.enable()

    async def _stream(self, sdk: "AsyncAnthropic", body: Json, started: Callable[[Usage], None]) -> Reply:
        from anthropic import AsyncStream

        transcript = Transcript()
        async with sdk.messages.with_streaming_response.create(**body, stream=True) as response:
            # As `object`, events stay plain JSON, which spares building a model for every few tokens.
            events = await response.parse(to=AsyncStream[object])
            try:
                async for event in events:
                    began = transcript.began
                    transcript.add(cast(Json, event))
                    if transcript.began and not began:
                        started(transcript.usage().but(output_tokens=0))
                reply = transcript.reply()
            except (ValueError, KeyError, TypeError):
                if transcript.began:
                    raise Outage("model", f"The answer of {body['model']} was garbled. Try again later.") from None
                raise self._wrong_address() from None
        if not transcript.began:
            raise self._wrong_address()
        return reply

    def _wrong_address(self) -> AccessDenied:
        return AccessDenied(
            "model", f"{self.url_setting} does not lead to a Messages API. Unset it, or set it to the API's root URL."
        )

    def _explain(self, error: "APIStatusError", model: str) -> TercetError:
        status = error.status_code
        said = storable(" ".join(str(error.api_message or f"HTTP {status}").split()))
        said = (said.replace(self._key, "[key]") if self._key else said)[:200].rstrip(".")
        if status == 402 or _out_of_money(error.error_code or "", said):
            cure = "Add credit or raise its limit"
            return AccessDenied("model", f"The account of {self.key_setting} cannot pay for {model} ({said}). {cure}.")
        if status == 401:
            return AccessDenied("model", f"{self.key_setting} was refused ({said}). Set it to a valid key.")
        if status == 403:
            return AccessDenied("model", f"{self.key_setting} may not use {model} ({said}). Use a key that may.")
        if status == 404:
            cure = f"Name a current model, and check {self.url_setting} if it is set"
            return AccessDenied("model", f"The model {model} was not found; it may be retired. {cure}.")
        if status in (400, 413, 422):
            return RequestRejected(f"{model} rejected the request: {said}.")
        # An error inside a stream comes with status 200.
        if status in (200, 408, 409, 429, 499) or status >= 500:
            wait = _seconds(error.response.headers.get("retry-after", ""))
            return Outage("model", f"{model} is unavailable ({said}). Try again later.", wait)
        return self._wrong_address()


def _body(request: Request, max_tokens: int) -> Json:
    from anthropic import transform_schema

    form = {"type": "json_schema", "schema": transform_schema(schema_of(request.form))}
    body: Json = {
        "model": request.model,
        "max_tokens": max_tokens,
        "messages": history(request),
        "output_config": {"effort": request.effort, "format": form},
    }
    if request.system.strip():
        body["system"] = storable(request.system)
    if request.tools:
        body["tools"] = [
            {"name": tool.name, "description": tool.description, "input_schema": dict(tool.parameters)}
            for tool in request.tools
        ]
    return body


def _out_of_money(code: str, said: str) -> bool:
    """These come as a 429 or a 400, but neither waiting nor another request helps. Not all have a code."""
    return "spend_limit" in code or any(words in said.lower() for words in ("credit balance", "api usage limits"))


def _seconds(retry_after: str) -> float | None:
    try:
        seconds = float(retry_after)
    except ValueError:
        return None
    return min(seconds, LONGEST_WAIT_SECONDS) if 0 <= seconds < math.inf else None
