"""Requests to one Gitea server."""

import asyncio
import re
from collections.abc import Mapping
from functools import cache
from itertools import count
from typing import Any, Protocol, TypeVar

import httpx
from pydantic import TypeAdapter, ValidationError

from integrations.gitea.errors import failure, not_gitea
from integrations.payloads import User
from review.errors import BadInput, Outage

MAX_CONNECTIONS = 4
"""Gitea has no rate limit, and often runs on a small machine."""
PAGE_SIZE = 50
READ_SECONDS, WRITE_SECONDS = 30, 120
"""Gitea runs `git blame` for each inline comment before it answers."""


class Identified(Protocol):
    @property
    def id(self) -> int: ...


Shape = TypeVar("Shape")
Item = TypeVar("Item", bound=Identified)


class Gitea:
    def __init__(self, url: str, token: str | None) -> None:
        # The HTTP library would quote a malformed header, token and all, in its error.
        if not re.fullmatch(r"[!-~]*", token or ""):
            raise BadInput("GITEA_TOKEN holds a space or a character that no token has. Copy it again.")
        self.url, self.token = url, token
        self.creating_label = asyncio.Lock()
        """Gitea would create two labels of one name."""
        self._login: str | None = None
        self._http = httpx.AsyncClient(
            base_url=f"{url}/api/v1",
            headers={"User-Agent": "tercet"} | ({"Authorization": f"token {token}"} if token else {}),
            limits=httpx.Limits(max_connections=MAX_CONNECTIONS),
        )

    async def close(self) -> None:
        await self._http.aclose()

    async def login(self) -> str:
        self._login = self._login or (await self.get("/user", User)).login
        return self._login

    async def get(self, path: str, shape: type[Shape], **query: str | int) -> Shape:
        return self.parse(await self.send("GET", path, **query), shape)

    async def listing(self, path: str, shape: type[list[Item]], **query: str) -> list[Item]:
        """Reads every page of a list."""
        items: dict[int, Item] = {}
        for page in count(1):
            response = await self.send("GET", path, None, page=page, limit=PAGE_SIZE, **query)
            new = {item.id: item for item in self.parse(response, shape) if item.id not in items}
            items |= new
            # A short page may not be the last, the total may count what is hidden, and some lists ignore `page`.
            if not new or response.headers.get("x-total-count") == str(len(items)):
                break
        return list(items.values())

    async def send(
        self, method: str, path: str, body: Mapping[str, object] | None = None, /, **query: str | int
    ) -> httpx.Response:
        timeout = httpx.Timeout(READ_SECONDS if method == "GET" else WRITE_SECONDS, connect=READ_SECONDS, pool=None)
        try:
            response = await self._http.request(method, path, params=query, json=body, timeout=timeout)
            # A renamed repository answers 301. Followed in the usual way, a write would silently become a read.
            if (moved := response.next_request) and str(moved.url).startswith(str(self._http.base_url)):
                response = await self._http.request(method, moved.url, json=body, timeout=timeout)
        except httpx.HTTPError as error:
            untrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
            cure = (
                "Name its authority in SSL_CERT_FILE and GIT_SSL_CAINFO."
                if untrusted
                else "Check the network and GITEA_URL."
            )
            cause = "its certificate is not trusted" if untrusted else type(error).__name__
            raise Outage("gitea", f"No answer from {self.url} ({cause}). {cure}") from None
        if not response.is_success:
            raise failure(response, self.url, self.token)
        return response

    def parse(self, response: httpx.Response, shape: type[Shape]) -> Shape:
        try:
            parsed: Shape = _reader(shape).validate_json(response.content)  # type: ignore[arg-type]
        except ValidationError:
            raise not_gitea(self.url) from None
        return parsed


@cache
def _reader(shape: type) -> TypeAdapter[Any]:
    return TypeAdapter(shape)
