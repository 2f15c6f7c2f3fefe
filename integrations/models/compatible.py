"""Any server that speaks OpenAI's Chat Completions, such as vLLM, Ollama or llama.cpp."""

import asyncio
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, cast

import structlog

from integrations.models import before_send
from integrations.models.chat import Chunks, body
from integrations.models.claude import CONNECT_SECONDS
from integrations.models.conversation import Reply, Request
from integrations.models.failures import Failures, require_extra
from integrations.models.messages import Json
from review.errors import TercetError
from review.usage import Usage

if TYPE_CHECKING:
    from openai import APIError

ABOUT_TOOLS = re.compile(r"\btools?\b|tool[_-]|function.call|grammar", re.IGNORECASE)


class Compatible:
    """A `Provider`. If the server refuses tools beside a schema, the schema stays and the lookups go."""

    def __init__(self, base_url: str, api_key: str | None = None, *, deadline_seconds: float = 1800) -> None:
        require_extra("openai", "openai")
        import httpx2
        from openai import AsyncOpenAI, DefaultAsyncHttpxClient

        self._failures = Failures(
            "OPENAI_API_KEY",
            "OPENAI_BASE_URL",
            (api_key or "").strip(),
            api="a Chat Completions API",
            url_advice="Set it to the API's root, such as http://127.0.0.1:8080/v1",
        )
        self._deadline_seconds = deadline_seconds
        self._without_tools: set[str] = set()
        # The SDK insists on a key, and a server that has none ignores it.
        key = self._failures.checked_key() if api_key else "none"
        self._sdk = AsyncOpenAI(
            api_key=key,
            base_url=self._failures.checked_url(base_url),
            max_retries=0,
            # A small server is silent while it reads a prompt or serves others, so only the deadline bounds the wait.
            timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
            default_headers={"Authorization": f"Bearer {key}"},
            http_client=DefaultAsyncHttpxClient(event_hooks=before_send.hooks()),
        )

    async def complete(self, request: Request, max_tokens: int, started: Callable[[Usage], None]) -> Reply:
        import httpx2
        import openai

        # No cause is chained: the SDK's text may quote the key.
        try:
            async with asyncio.timeout(self._deadline_seconds):
                return await self._ask(request, max_tokens, started)
        except (TimeoutError, openai.APITimeoutError, httpx2.TimeoutException):
            raise self._failures.late(request.model) from None
        except (openai.APIConnectionError, httpx2.RequestError):
            raise self._failures.no_connection(request.model) from None
        except openai.APIError as error:
            raise self._explain(error, request.model) from None

    async def close(self) -> None:
        await self._sdk.close()

    async def _ask(self, request: Request, max_tokens: int, started: Callable[[Usage], None]) -> Reply:
        from openai import APIStatusError

        if not request.tools or request.model in self._without_tools:
            return await self._stream(body(request, max_tokens, with_tools=False), started)
        try:
            return await self._stream(body(request, max_tokens, with_tools=True), started)
        except APIStatusError as error:
            # llama.cpp gives this refusal as a 500.
            if error.status_code not in (400, 422, 500, 501) or not ABOUT_TOOLS.search(_error_message(error) or ""):
                raise
        reply = await self._stream(body(request, max_tokens, with_tools=False), started)
        if request.model not in self._without_tools:
            self._without_tools.add(request.model)
            structlog.get_logger().warning("the server refuses tools, so lookups are off", model=request.model)
        return reply

    async def _stream(self, sent: Json, started: Callable[[Usage], None]) -> Reply:
        from openai import AsyncStream

        chunks = Chunks(sent)
        async with self._sdk.chat.completions.with_streaming_response.create(**sent, stream=True) as response:
            try:
                async for chunk in await response.parse(to=AsyncStream[object]):
                    began = chunks.began
                    chunks.add(cast(Json, chunk))
                    if chunks.began and not began:
                        started(chunks.usage().but(output_tokens=0))
                if chunks.began:
                    return chunks.reply()
            except (ValueError, TypeError, AttributeError):
                if chunks.began:
                    raise self._failures.garbled(sent["model"]) from None
        raise self._failures.wrong_address()

    def _explain(self, error: "APIError", model: str) -> TercetError:
        from openai import APIStatusError

        code = str(error.code or "")
        if isinstance(error, APIStatusError):
            status, wait = error.status_code, error.response.headers.get("retry-after", "")
        else:
            # Inside a stream, llama.cpp and vLLM give the status as the code.
            status, wait = 400 if code == "400" else 200, ""
        return self._failures.answered(model, status, _error_message(error), code, wait)


def _error_message(error: "APIError") -> str | None:
    match error.body:
        case {"message": str(message)} | {"detail": str(message)} | str(message):
            return message
    return None
