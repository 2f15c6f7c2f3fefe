"""One connection to GitHub, shared by every repository."""

import asyncio
import re
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar
from urllib.parse import urlsplit

from github import Auth, Github
from pydantic import TypeAdapter, ValidationError

from integrations.github.failures import Forbidden, failure
from integrations.github.payloads import User, Viewer
from review.errors import AccessDenied, BadInput, Outage
from review.value import Value

API_VERSION = "2022-11-28"
TIMEOUT_SECONDS = 30

V = TypeVar("V", bound=Value)
T = TypeVar("T")


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    text: str

    def parse(self, shape: TypeAdapter[T]) -> T:
        try:
            return shape.validate_json(self.text)
        except ValidationError:
            raise Outage("github", "The answer is not from GitHub's API. Check GITHUB_API_URL and any proxy.") from None


class GitHub:
    def __init__(self, api_url: str, token: str | None, mirrors: Path) -> None:
        self.api_url = _checked_url(api_url)
        self.token = _checked_token(token)
        self.mirrors = mirrors
        self._login: str | None = None
        # PyGithub's own retry resends writes, and its own waits block a thread.
        self._requester = Github(
            auth=Auth.Token(self.token) if self.token else None,
            base_url=self.api_url,
            api_version=API_VERSION,
            user_agent="tercet",
            timeout=TIMEOUT_SECONDS,
            retry=None,
            lazy=True,
            seconds_between_requests=0,
            seconds_between_writes=0,
        ).requester
        self.graphql_url = self._requester.graphql_url
        self._held_until = 0.0
        # The requester is not thread-safe, and a cancelled caller would release a lock in mid-request.
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="github")

    async def close(self) -> None:
        await asyncio.to_thread(self._thread.shutdown, cancel_futures=True)
        self._requester.close()

    async def login(self) -> str:
        """The name under which this token's comments appear."""
        if self._login is None:
            try:
                self._login = (await self.call("GET", "/user", User)).login
            except Forbidden:
                self._login = await self._bot_login()
        return self._login

    async def call(self, method: str, url: str, answer: type[V], body: Mapping[str, object] | None = None) -> V:
        return (await self.send(method, url, body)).parse(TypeAdapter(answer))

    async def send(
        self, method: str, url: str, body: Mapping[str, object] | None = None, etag: str | None = None
    ) -> Response:
        """Never retried: a write that failed may have been stored, and only the caller can tell."""
        return await asyncio.wrap_future(self._thread.submit(self._send, method, url, body, etag))

    def _send(self, method: str, url: str, body: Mapping[str, object] | None, etag: str | None) -> Response:
        # Checked on the one thread, so that requests which were already queued are held too.
        if (wait := self._held_until - time.monotonic()) > 0:
            raise Outage("github", f"GitHub has asked for a pause. It ends in about {wait:.0f} s.", wait)
        response = self._exchange(method, url, body, etag)
        if 200 <= response.status < 300 or response.status == 304:
            return response
        text = response.text.replace(self.token, "[token]") if self.token else response.text
        error = failure(f"{method} {urlsplit(url).path}", response.status, response.headers, text)
        if isinstance(error, Outage) and error.retry_after:
            self._held_until = time.monotonic() + error.retry_after
        raise error

    def _exchange(self, method: str, url: str, body: Mapping[str, object] | None, etag: str | None) -> Response:
        def request(target: str) -> Response:
            headers = {"Accept": "application/vnd.github+json"} | ({"If-None-Match": etag} if etag else {})
            return Response(*self._requester.requestJson(method, target, headers=headers, input=body))

        try:
            response = request(url)
            # A renamed repository redirects writes with 307, which PyGithub does not follow.
            if response.status == 307 and (moved := response.headers.get("location", "")).startswith(self.api_url):
                return request(moved)
        except OSError as error:
            cure = "Check the network and GITHUB_API_URL."
            raise Outage("github", f"No answer from {self.api_url} ({type(error).__name__}). {cure}") from None
        except RuntimeError:
            raise BadInput(f"{self.api_url} redirects elsewhere. Set GITHUB_API_URL to the final address.") from None
        return response

    async def _bot_login(self) -> str:
        """An installation's token may not call `/user`. GraphQL knows it, perhaps without REST's suffix."""
        viewer = await self.call("POST", self.graphql_url, Viewer, {"query": "{ viewer { login } }"})
        if viewer.login is None:
            raise AccessDenied("github", "GitHub will not say whose token this is. Set GITHUB_TOKEN to another.")
        return f"{viewer.login.removesuffix('[bot]')}[bot]"


def _checked_url(api_url: str) -> str:
    url = api_url.strip().rstrip("/")
    match = re.fullmatch(r"https?://[\w-]+(?:\.[\w-]+)*(?::(\d+))?(?:/[\w./-]*)?", url)
    if not match or int(match[1] or 0) > 65535:
        raise BadInput("GITHUB_API_URL must look like https://api.github.com or https://HOST/api/v3.")
    return url


def _checked_token(token: str | None) -> str | None:
    # The HTTP library would quote a malformed header, token and all, in its error.
    token = (token or "").strip()
    if not re.fullmatch(r"[!-~]*", token):
        raise BadInput("GITHUB_TOKEN holds a space or a character that no token has. Copy it again.")
    return token or None
