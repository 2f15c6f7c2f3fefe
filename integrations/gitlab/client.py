"""Requests to one GitLab server."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from itertools import count
from typing import TypeVar

import gitlab
from requests import Response

from integrations import answers
from integrations.answers import Vital, never
from integrations.blocking import CuttableAdapter, in_thread
from integrations.certificates import certificate_problem
from integrations.clock import ServerClock
from integrations.gitlab.errors import failure, not_gitlab, redirected
from integrations.gitlab.kind import GITLAB
from integrations.gitlab.payloads import User
from review.errors import Outage

MAX_CONNECTIONS = 4
PAGE_SIZE = 100
DEADLINE_SECONDS = 70
"""For a whole answer. GitLab gives up on a request of its own accord after 60 s."""

Shape = TypeVar("Shape")
Fields = Mapping[str, object]


class GitLab:
    def __init__(self, url: str, token: str | None) -> None:
        self.url, self.token = url, GITLAB.checked_token(token)
        self.clock = ServerClock()
        self._login: str | None = None
        self._free = asyncio.Semaphore(MAX_CONNECTIONS)
        self._idle: list[_Connection] = []

    async def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    async def login(self) -> str:
        self._login = self._login or (await self.get("/user", User)).username
        return self._login

    async def get(self, path: str, shape: type[Shape], /, **query: object) -> Shape:
        try:
            return answers.one(GITLAB, self.json(await self.send("GET", path, None, **query)), shape)
        except answers.NotTheApi:
            raise not_gitlab(self.url) from None

    async def listing(self, path: str, shape: type[Shape], vital: Vital = never, /, **query: object) -> list[Shape]:
        """Reads every page of a list. It leaves out damaged items, and raises `Unreadable` if one is `vital`."""
        items: list[object] = []
        for page in count(1):
            response = await self.send("GET", path, None, **{"per_page": PAGE_SIZE, **query}, page=page)
            if not isinstance(listed := self.json(response), list):
                raise not_gitlab(self.url)
            items += listed
            # Not the `Link` header: behind a proxy, it may name another host.
            if not (listed and response.headers.get("x-next-page")):
                break
        return answers.many(GITLAB, items, shape, vital)

    async def send(self, method: str, path: str, body: Fields | None = None, /, **query: object) -> Response:
        async with self._free:
            response = await self._exchange(method, path, body, query)
        self.clock.set_by(response.headers)
        if not response.url.startswith(f"{self.url}/api/") or (response.history and method != "GET"):
            raise redirected(self.url)
        if not 200 <= response.status_code < 300:
            raise failure(response, self.url, self.token)
        return response

    def json(self, response: Response) -> object:
        try:
            return answers.decoded(response.content.decode(errors="replace"))
        except answers.NotTheApi:
            raise not_gitlab(self.url) from None

    async def _exchange(self, method: str, path: str, body: Fields | None, query: Fields) -> Response:
        connection = self._idle.pop() if self._idle else _Connection(self.url, self.token)
        answer = in_thread(partial(connection.request, method, path, body, query))
        try:
            async with asyncio.timeout(DEADLINE_SECONDS):
                return await asyncio.wrap_future(answer)
        except TimeoutError:
            late = f"GitLab did not finish its answer to {method} {path} in {DEADLINE_SECONDS} s."
            raise Outage(GITLAB.name, f"{late} Check its load, the network and any proxy.") from None
        except OSError as error:
            cure = certificate_problem(error, "REQUESTS_CA_BUNDLE and GIT_SSL_CAINFO")
            cure = cure or "Check the network and GITLAB_URL."
            raise Outage(GITLAB.name, f"No answer from {self.url} ({type(error).__name__}). {cure}") from None
        finally:
            if answer.done():
                self._idle.append(connection)
            else:
                connection.adapter.cut()
                answer.add_done_callback(lambda _: connection.close())


class _Connection:
    """A python-gitlab client. It blocks, and is not safe to share between threads."""

    def __init__(self, url: str, token: str | None) -> None:
        self.adapter = CuttableAdapter()
        self._sdk = gitlab.Gitlab(url, private_token=token, timeout=DEADLINE_SECONDS, user_agent="tercet")
        self._sdk.session.mount(f"{url}/", self.adapter)
        self._answers: list[Response] = []
        self._sdk.session.hooks["response"].append(lambda response, **_: self._answers.append(response))

    def request(self, method: str, path: str, body: Fields | None, query: Fields) -> Response:
        """Returns the answer, even a refusal: the SDK's errors lack the headers. It neither waits nor retries."""
        self._answers.clear()
        with suppress(gitlab.GitlabError):
            self._sdk.http_request(method, path, dict(query), dict(body) if body else None, obey_rate_limit=False)
        return self._answers[-1]

    def close(self) -> None:
        self._sdk.session.close()
