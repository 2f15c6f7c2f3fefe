"""Paced requests to GitHub, in the name of a token, an App or one of its installations."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import Protocol, Self, TypeVar

from integrations.forge import Check, Forbidden
from integrations.github.http.connection import Stale
from integrations.github.http.errors import NO_VALID_TOKEN
from integrations.github.http.rate_limit import Pace
from integrations.github.http.transport import Request, Response, Transport
from integrations.github.kind import GITHUB
from integrations.github.payloads import Viewer
from integrations.payloads import User
from review.errors import AccessDenied, Outage
from review.value import Value

MAX_CHECKS = 5

V = TypeVar("V", bound=Value)
Write = Callable[[str, str, Mapping[str, object] | None], Awaitable[Response]]
"""`GitHub.write`, with its checks filled in."""


class Identity(Protocol):
    refusal: str
    """What to say when GitHub will not take even a renewed token."""

    async def token(self) -> str | None: ...

    async def renew(self, refused: str | None) -> str | None:
        """A token in place of one that GitHub has refused. None if there can be no other."""

    async def login(self, github: "GitHub") -> str: ...


class GitHub:
    def __init__(self, api_url: str, identity: Identity | str | None, mirrors: Path, pace: Pace | None = None) -> None:
        self.identity = Token(identity) if isinstance(identity, str | None) else identity
        self.mirrors = mirrors
        self.remaining: int | None = None
        """What is left of the REST rate limit, as GitHub last said."""
        self._transport, self._pace = Transport(api_url), pace or Pace()
        self.api_url, self.graphql_url = self._transport.api_url, self._transport.graphql_url
        self.clock = self._transport.clock

    def acting_as(self, identity: Identity) -> Self:
        """It shares this one's connection and pace."""
        other = copy(self)
        other.identity = identity
        return other

    async def close(self) -> None:
        await self._transport.close()

    async def login(self) -> str:
        """The name under which our comments appear."""
        return await self.identity.login(self)

    async def call(self, method: str, url: str, answer: type[V], body: Mapping[str, object] | None = None) -> V:
        return (await self.send(method, url, body)).parse(answer)

    async def send(
        self,
        method: str,
        url: str,
        body: Mapping[str, object] | None = None,
        etag: str | None = None,
        *,
        polling: bool = False,
    ) -> Response:
        """A request that changes nothing which people see. One that is `polling` gives way to the others."""
        await (self._pace.poll() if polling else self._pace.read())
        response = await self._authorised(method, url, body, etag)
        if method == "GET" and (left := response.headers.get("x-ratelimit-remaining", "")).isdecimal():
            self.remaining = int(left)
        return response

    async def write(
        self,
        method: str,
        url: str,
        body: Mapping[str, object] | None,
        still_current: Check | None,
        still_owner: Check | None,
    ) -> Response:
        """Waits for a turn, checks `still_current`, and then `still_owner`, whose word holds only for a moment."""
        await self._pace.write()
        for _ in range(MAX_CHECKS):
            if still_current:
                await still_current()
            with suppress(Stale):
                return await self._authorised(method, url, body, None, still_owner)
        raise Outage("github", "This machine or its database is too slow to write to GitHub safely. Check their load.")

    async def _authorised(
        self,
        method: str,
        url: str,
        body: Mapping[str, object] | None,
        etag: str | None,
        still_owner: Check | None = None,
    ) -> Response:
        token = await self.identity.token()
        with suppress(AccessDenied):
            return await self._transport.send(Request(method, url, body, etag, token), still_owner)
        if renewed := await self.identity.renew(token):
            with suppress(AccessDenied):
                return await self._transport.send(Request(method, url, body, etag, renewed), still_owner)
        raise AccessDenied("github", self.identity.refusal)


class Token:
    """One that the operator gave, or none."""

    refusal = NO_VALID_TOKEN

    def __init__(self, token: str | None) -> None:
        self._token = GITHUB.checked_token(token)
        self._login: str | None = None

    async def token(self) -> str | None:
        return self._token

    async def renew(self, refused: str | None) -> None:
        return None

    async def login(self, github: GitHub) -> str:
        if self._login is None:
            try:
                self._login = (await github.call("GET", "/user", User)).login
            except Forbidden:
                self._login = await _bot_login(github)
        return self._login


async def _bot_login(github: GitHub) -> str:
    """An installation's token may not call `/user`. GraphQL knows it, perhaps without REST's suffix."""
    viewer = await github.call("POST", github.graphql_url, Viewer, {"query": "{ viewer { login } }"})
    if viewer.login is None:
        raise AccessDenied("github", "GitHub will not say whose token this is. Set GITHUB_TOKEN to another.")
    return f"{viewer.login.removesuffix('[bot]')}[bot]"
