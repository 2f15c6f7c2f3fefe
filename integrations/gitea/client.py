"""Requests to one Gitea server."""

import asyncio
from collections.abc import Mapping
from itertools import count
from typing import TypeVar, cast, get_args, get_origin

import httpx

from integrations import answers
from integrations.answers import Vital, never
from integrations.certificates import certificate_problem
from integrations.clock import ServerClock
from integrations.gitea.errors import failure, not_gitea
from integrations.gitea.kind import GITEA
from integrations.payloads import User
from review.errors import Outage

MAX_CONNECTIONS = 4
"""Gitea has no rate limit, and often runs on a small machine."""
PAGE_SIZE = 50
READ_SECONDS, WRITE_SECONDS = 30, 120
"""For a whole answer. Gitea runs `git blame` for each inline comment before it answers."""

Shape = TypeVar("Shape")


class Gitea:
    def __init__(self, url: str, token: str | None) -> None:
        self.url, self.token = url, GITEA.checked_token(token)
        self.creating_label = asyncio.Lock()
        """Gitea would create two labels of one name."""
        self.clock = ServerClock()
        self._login: str | None = None
        self._free = asyncio.Semaphore(MAX_CONNECTIONS)
        """A request waits here, and not in the pool, so that its deadline starts with its turn."""
        self._http = httpx.AsyncClient(
            base_url=f"{url}/api/v1",
            headers={"User-Agent": "tercet"} | ({"Authorization": f"token {self.token}"} if self.token else {}),
            timeout=httpx.Timeout(None, connect=READ_SECONDS),
        )

    async def close(self) -> None:
        await self._http.aclose()

    async def login(self) -> str:
        self._login = self._login or (await self.get("/user", User)).login
        return self._login

    async def get(self, path: str, shape: type[Shape], vital: Vital = never) -> Shape:
        return self.parse(await self.send("GET", path), shape, vital)

    async def listing(self, path: str, shape: type[list[Shape]], vital: Vital = never, /, **query: str) -> list[Shape]:
        """Reads every page of a list."""
        items: dict[str, object] = {}
        for page in count(1):
            response = await self.send("GET", path, None, page=page, limit=PAGE_SIZE, **query)
            before = len(items)
            for item in self.parse(response, list[object]):
                items.setdefault(str(item.get("id", item) if isinstance(item, dict) else item), item)
            # A short page may not be the last, the total may count what is hidden, and some lists ignore `page`.
            if len(items) == before or response.headers.get("x-total-count") == str(len(items)):
                break
        return answers.many(GITEA, list(items.values()), get_args(shape)[0], vital)

    async def unpaged(self, path: str, shape: type[list[Shape]], /, **query: str) -> list[Shape]:
        """Reads a list that comes whole if no page is asked for, and as `null` if it is empty."""
        response = await self.send("GET", path, None, **query)
        return [] if response.text.strip() == "null" else self.parse(response, shape)

    async def send(
        self, method: str, path: str, body: Mapping[str, object] | None = None, /, **query: str | int
    ) -> httpx.Response:
        seconds = READ_SECONDS if method == "GET" else WRITE_SECONDS
        try:
            async with self._free, asyncio.timeout(seconds):
                response = await self._http.request(method, path, params=query, json=body)
                # A renamed repository answers 301. Followed in the usual way, a write would silently become a read.
                if (moved := response.next_request) and str(moved.url).startswith(str(self._http.base_url)):
                    response = await self._http.request(method, moved.url, json=body)
        except TimeoutError:
            late = f"Gitea did not finish its answer to {method} {path} in {seconds} s."
            raise Outage("gitea", f"{late} Check its load, the network and any proxy.") from None
        except httpx.HTTPError as error:
            cure = certificate_problem(error, "SSL_CERT_FILE and GIT_SSL_CAINFO") or "Check the network and GITEA_URL."
            raise Outage("gitea", f"No answer from {self.url} ({type(error).__name__}). {cure}") from None
        self.clock.set_by(response.headers)
        if not response.is_success:
            raise failure(response, self.url, self.token)
        return response

    def parse(self, response: httpx.Response, shape: type[Shape], vital: Vital = never) -> Shape:
        """A list leaves out its damaged items, and raises `Unreadable` if one of them is `vital`."""
        try:
            given = answers.decoded(response.text)
            if get_origin(shape) is list:
                return cast("Shape", answers.many(GITEA, given, get_args(shape)[0], vital))
            return answers.one(GITEA, given, shape)
        except answers.NotTheApi:
            raise not_gitea(self.url) from None
