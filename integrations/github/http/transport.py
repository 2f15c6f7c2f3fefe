"""The one connection to GitHub, which carries one request at a time."""

import asyncio
import json
import math
import re
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple, TypeVar, cast
from urllib.parse import urlsplit

from github import Github
from pydantic import TypeAdapter

from integrations.forge import Check
from integrations.github.http.connection import Connection
from integrations.github.http.errors import failure
from review.errors import BadInput, Outage

API_VERSION = "2022-11-28"
FRESH_SECONDS = 1

T = TypeVar("T")


@dataclass(frozen=True)
class Request:
    method: str
    url: str
    body: Mapping[str, object] | None
    etag: str | None
    token: str | None = field(repr=False)


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    text: str

    def parse(self, shape: type[T], under: str = "") -> T:
        reader: TypeAdapter[T] = _reader(cast("type", shape))
        try:
            return reader.validate_python(json.loads(self.text)[under]) if under else reader.validate_json(self.text)
        except (ValueError, KeyError, TypeError):
            raise Outage("github", "The answer is not from GitHub's API. Check GITHUB_API_URL and any proxy.") from None


class Transport:
    def __init__(self, api_url: str) -> None:
        self.api_url = _checked_url(api_url)
        self._connection = Connection(self.api_url)
        # PyGithub's own waits block a thread.
        self._requester = Github(
            base_url=self.api_url,
            api_version=API_VERSION,
            user_agent="tercet",
            lazy=True,
            seconds_between_requests=0,
            seconds_between_writes=0,
        ).requester
        self.graphql_url = self._requester.graphql_url
        self._held_until = 0.0
        self._line = asyncio.Lock()
        # The requester is not thread-safe, and a cancelled caller leaves the line in mid-request.
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="github")

    async def close(self) -> None:
        await asyncio.to_thread(self._thread.shutdown, cancel_futures=True)
        self._connection.close()

    async def send(self, request: Request, still_owner: Check | None = None) -> Response:
        """Sends a request in its turn. `still_owner` runs at the head of the line, so it must make no request."""
        async with self._line:
            # Timed from before the check, since a process can be frozen while a yes is on its way back.
            deadline = time.monotonic() + FRESH_SECONDS if still_owner else math.inf
            if still_owner:
                await still_owner()
            return await asyncio.wrap_future(self._thread.submit(self._send, request, deadline))

    def _send(self, request: Request, deadline: float) -> Response:
        # Checked on the one thread, so that requests which were already queued are held too.
        if (wait := self._held_until - time.monotonic()) > 0:
            raise Outage("github", f"GitHub has asked for a pause. It ends in about {wait:.0f} s.", wait)
        response = self._exchange(request, request.url, deadline)
        # A renamed repository redirects writes with 307, which PyGithub does not follow.
        if response.status == 307 and (moved := response.headers.get("location", "")).startswith(f"{self.api_url}/"):
            response = self._exchange(request, moved, deadline + FRESH_SECONDS)
        if 200 <= response.status < 300 or response.status == 304:
            return response
        text = response.text.replace(request.token, "[token]") if request.token else response.text
        error = failure(f"{request.method} {urlsplit(request.url).path}", response.status, response.headers, text)
        if isinstance(error, Outage) and error.retry_after:
            self._held_until = time.monotonic() + error.retry_after
        raise error

    def _exchange(self, request: Request, url: str, deadline: float) -> Response:
        headers = {"Accept": "application/vnd.github+json"}
        headers |= {"If-None-Match": request.etag} if request.etag else {}
        headers |= {"Authorization": f"Bearer {request.token}"} if request.token else {}
        self._connection.deadline = deadline
        try:
            return Response(
                *self._requester.requestJson(request.method, url, None, headers, request.body, self._connection)
            )
        except OSError as error:
            cure = "Check the network and GITHUB_API_URL."
            raise Outage("github", f"No answer from {self.api_url} ({type(error).__name__}). {cure}") from None
        except RuntimeError:
            raise BadInput(f"{self.api_url} redirects elsewhere. Set GITHUB_API_URL to the final address.") from None


@cache
def _reader(shape: type) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def _checked_url(api_url: str) -> str:
    url = api_url.strip().rstrip("/")
    match = re.fullmatch(r"https?://[\w-]+(?:\.[\w-]+)*(?::(\d+))?(?:/[\w./-]*)?", url)
    if not match or int(match[1] or 0) > 65535:
        raise BadInput("GITHUB_API_URL must look like https://api.github.com or https://HOST/api/v3.")
    return url
