"""Carries requests to GitHub one at a time, as it asks. One that is slow steps aside, and is cut off at a deadline."""

import asyncio
import math
import re
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, TypeVar
from urllib.parse import urlsplit

from github import Github

from integrations import answers
from integrations.blocking import in_thread
from integrations.certificates import certificate_problem
from integrations.clock import ServerClock
from integrations.forge import Check
from integrations.github.http.connection import Connection
from integrations.github.http.errors import failure
from integrations.github.kind import GITHUB
from review.errors import BadInput, Outage

API_VERSION = "2022-11-28"
FRESH_SECONDS = 1
TURN_SECONDS = 3
"""How long a request may keep the next one waiting."""
DEADLINE_SECONDS = 30
"""For a whole answer. GitHub itself gives up after ten seconds."""

T = TypeVar("T")


@dataclass(frozen=True)
class Request:
    method: str
    url: str
    body: Mapping[str, object] | None
    etag: str | None
    token: str | None = field(repr=False)

    @property
    def action(self) -> str:
        return f"{self.method} {urlsplit(self.url).path}"


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    text: str

    def parse(self, shape: type[T]) -> T:
        with _from_the_api():
            return answers.one(GITHUB, answers.decoded(self.text), shape)

    def items(self, shape: type[T], under: str, vital: answers.Vital) -> tuple[list[T], int]:
        """The sound items of a list, and how many it had in all."""
        with _from_the_api():
            given = answers.decoded(self.text)
            listed = given.get(under) if isinstance(given, dict) else given
            return answers.many(GITHUB, listed, shape, vital), len(listed) if isinstance(listed, list) else 0


class Transport:
    def __init__(self, api_url: str) -> None:
        self.api_url = _checked_url(api_url)
        self.clock = ServerClock()
        self._idle = [_Wire(self.api_url)]
        self.graphql_url = self._idle[0].requester.graphql_url
        self._held_until = 0.0
        self._line = asyncio.Lock()
        self._under_way: set[asyncio.Task[Response]] = set()
        self._last: asyncio.Task[Response] | None = None
        self._turn_ends = 0.0

    async def close(self) -> None:
        for task in self._under_way:
            task.cancel()
        await asyncio.gather(*self._under_way, return_exceptions=True)
        for wire in self._idle:
            wire.connection.close()

    async def send(self, request: Request, still_owner: Check | None = None) -> Response:
        """Sends a request in its turn. `still_owner` runs at the head of the line, so it must make no request."""
        async with self._line:
            if self._last and not self._last.done():
                await asyncio.wait([self._last], timeout=self._turn_ends - time.monotonic())
            if (wait := self._held_until - time.monotonic()) > 0:
                raise Outage("github", f"GitHub has asked for a pause. It ends in about {wait:.0f} s.", wait)
            # Timed from before the check, since a process can be frozen while a yes is on its way back.
            leave_by = time.monotonic() + FRESH_SECONDS if still_owner else math.inf
            if still_owner:
                await still_owner()
            self._last = task = asyncio.create_task(self._send(request, leave_by))
            self._turn_ends = time.monotonic() + TURN_SECONDS
            self._under_way.add(task)
            task.add_done_callback(self._under_way.discard)
        # A write keeps its turn when its caller is cancelled, so that the next caller sees what it stored.
        return await asyncio.shield(task)

    async def _send(self, request: Request, leave_by: float) -> Response:
        response = await self._exchange(request, request.url, leave_by)
        # A renamed repository redirects writes with 307, which PyGithub does not follow.
        if response.status == 307 and (moved := response.headers.get("location", "")).startswith(f"{self.api_url}/"):
            response = await self._exchange(request, moved, leave_by + FRESH_SECONDS)
        self.clock.set_by(response.headers)
        if 200 <= response.status < 300 or response.status == 304:
            return response
        text = response.text.replace(request.token, "[token]") if request.token else response.text
        error = failure(request.action, response.status, response.headers, text, self.clock.now())
        if isinstance(error, Outage) and error.retry_after:
            self._held_until = time.monotonic() + error.retry_after
        raise error

    async def _exchange(self, request: Request, url: str, leave_by: float) -> Response:
        wire = self._idle.pop() if self._idle else _Wire(self.api_url)
        answer = wire.start(request, url, leave_by)
        try:
            async with asyncio.timeout(DEADLINE_SECONDS):
                return await asyncio.wrap_future(answer)
        except TimeoutError:
            late = f"GitHub did not finish its answer to {request.action} in {DEADLINE_SECONDS} s."
            raise Outage("github", f"{late} Check the network and any proxy.") from None
        except OSError as error:
            cure = certificate_problem(error, "REQUESTS_CA_BUNDLE and GIT_SSL_CAINFO")
            cure = cure or "Check the network and GITHUB_API_URL."
            raise Outage("github", f"No answer from {self.api_url} ({type(error).__name__}). {cure}") from None
        except RuntimeError:
            raise BadInput(f"{self.api_url} redirects elsewhere. Set GITHUB_API_URL to the final address.") from None
        finally:
            if answer.done():
                self._idle.append(wire)
            else:
                wire.connection.cuttable.cut()
                answer.add_done_callback(lambda _: wire.connection.close())


class _Wire:
    """A requester and its connection. They block, and are not safe to share between threads."""

    def __init__(self, api_url: str) -> None:
        self.connection = Connection(api_url)
        # PyGithub's own waits block a thread.
        self.requester = Github(
            base_url=api_url,
            api_version=API_VERSION,
            user_agent="tercet",
            lazy=True,
            seconds_between_requests=0,
            seconds_between_writes=0,
        ).requester

    def start(self, request: Request, url: str, leave_by: float) -> Future[Response]:
        headers = {"Accept": "application/vnd.github+json"}
        headers |= {"If-None-Match": request.etag} if request.etag else {}
        headers |= {"Authorization": f"Bearer {request.token}"} if request.token else {}
        self.connection.deadline = leave_by
        ask = partial(self.requester.requestJson, request.method, url, None, headers, request.body, self.connection)
        return in_thread(lambda: Response(*ask()))


@contextmanager
def _from_the_api() -> Iterator[None]:
    try:
        yield
    except answers.NotTheApi:
        raise Outage("github", "The answer is not from GitHub's API. Check GITHUB_API_URL and any proxy.") from None


def _checked_url(api_url: str) -> str:
    url = api_url.strip().rstrip("/")
    match = re.fullmatch(r"https?://[\w-]+(?:\.[\w-]+)*(?::(\d+))?(?:/[\w./-]*)?", url)
    if not match or int(match[1] or 0) > 65535:
        raise BadInput("GITHUB_API_URL must look like https://api.github.com or https://HOST/api/v3.")
    return url
