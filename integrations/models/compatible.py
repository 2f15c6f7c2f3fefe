"""Any server that speaks OpenAI's Chat Completions, such as vLLM, Ollama or llama.cpp."""

import asyncio
import re
from typing import TYPE_CHECKING, cast

import structlog

from integrations.models.chat import Chunks, Dialect, body
from integrations.models.claude import CONNECT_SECONDS
from integrations.models.conversation import Reply, Request, Started, Wrote, ignore_output
from integrations.models.failures import Failures, http_client, require_extra
from integrations.models.messages import Json
from review.errors import TercetError

if TYPE_CHECKING:
    from openai import APIError, APIStatusError

SILENCE_SECONDS = 600
"""Once a stream has started. A reasoning model sends nothing while it reasons."""
ABOUT_TOOLS = re.compile(r"\btools?\b|tool[_-]|function.call|grammar", re.IGNORECASE)
UNKNOWN_FIELD = re.compile(
    r"unsupported|not supported|unrecognized|unknown|extra.(inputs|fields|forbid)", re.IGNORECASE
)
OPENAI_REASONING_MODEL = re.compile(r"(o\d|gpt-[5-9])\b")


class Compatible:
    """A `Provider`. It learns each model's dialect from what the server refuses, which costs nothing."""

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
        self._dialects: dict[str, Dialect] = {}
        # The SDK insists on a key, and a server that has none ignores it.
        key = self._failures.checked_key() if api_key else "none"
        self._sdk = AsyncOpenAI(
            api_key=key,
            base_url=self._failures.checked_url(base_url),
            max_retries=0,
            # A small server is silent while it reads a prompt or serves others, so only the deadline bounds that.
            timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
            default_headers={"Authorization": f"Bearer {key}"},
            http_client=http_client(DefaultAsyncHttpxClient),
        )

    async def complete(
        self, request: Request, max_tokens: int, started: Started, wrote: Wrote = ignore_output
    ) -> Reply:
        import httpx2
        import openai

        # No cause is chained: the SDK's text may quote the key.
        try:
            async with asyncio.timeout(self._deadline_seconds):
                return await self._ask(request, max_tokens, started, wrote)
        except (TimeoutError, openai.APITimeoutError, httpx2.TimeoutException):
            raise self._failures.late(request.model) from None
        except (openai.APIConnectionError, httpx2.RequestError) as error:
            raise self._failures.no_connection(request.model, error) from None
        except openai.APIError as error:
            raise self._explain(error, request.model) from None

    async def close(self) -> None:
        await self._sdk.close()

    async def _ask(self, request: Request, max_tokens: int, started: Started, wrote: Wrote) -> Reply:
        from openai import APIStatusError

        tried = [self._dialects.setdefault(request.model, _likely_dialect(request.model))]
        while True:
            try:
                reply = await self._stream(body(request, max_tokens, tried[-1]), started, wrote)
                break
            except APIStatusError as error:
                if (dialect := _adapted(tried[-1], request, error)) in tried:
                    raise
                tried.append(dialect)
        if len(tried) > 1:
            if self._dialects[request.model].tools and not tried[-1].tools:
                structlog.get_logger().warning("the server refuses tools, so lookups are off", model=request.model)
            self._dialects[request.model] = tried[-1]
        return reply

    async def _stream(self, sent: Json, started: Started, wrote: Wrote) -> Reply:
        from openai import AsyncStream

        chunks = Chunks(sent)
        streaming = self._sdk.chat.completions.with_streaming_response
        async with streaming.create(**sent, stream=True) as response, asyncio.timeout(None) as silence:
            try:
                async for chunk in await response.parse(to=AsyncStream[object]):
                    began = chunks.began
                    chunks.add(cast(Json, chunk))
                    if chunks.began and not began:
                        started(chunks.usage().but(output_tokens=0))
                    if chunks.began:
                        wrote(chunks.output_tokens)
                        silence.reschedule(asyncio.get_running_loop().time() + SILENCE_SECONDS)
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
            rejected = code in ("400", "content_filter") or (
                error.type == "invalid_request_error" and "rate" not in code
            )
            status, wait = 400 if rejected else 200, ""
        return self._failures.answered(model, status, _error_message(error), code, wait)


def _likely_dialect(model: str) -> Dialect:
    """`max_tokens`, unless the name says otherwise.

    A model that needs the newer field refuses the older. An old server may ignore the newer, and write without limit.
    """
    return Dialect("max_completion_tokens" if OPENAI_REASONING_MODEL.match(model) else "max_tokens")


def _adapted(dialect: Dialect, request: Request, error: "APIStatusError") -> Dialect:
    """The dialect without what the server refused. If it refuses tools beside a schema, the lookups go."""
    message = _error_message(error) or ""
    if error.status_code in (400, 422) and dialect.limit_field in message and UNKNOWN_FIELD.search(message):
        old = dialect.limit_field == "max_tokens"
        return dialect._replace(limit_field="max_completion_tokens" if old else "max_tokens")
    # llama.cpp gives this refusal as a 500.
    if error.status_code in (400, 422, 500, 501) and request.tools and ABOUT_TOOLS.search(message):
        return dialect._replace(tools=False)
    return dialect


def _error_message(error: "APIError") -> str | None:
    match error.body:
        case {"message": str(message)} | {"detail": str(message)} | str(message):
            return message
        case {"detail": [{"loc": [*_, field], "msg": str(message)}, *_]}:
            return f"{field}: {message}"
    return None
