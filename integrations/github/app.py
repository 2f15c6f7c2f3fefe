"""A GitHub App, which signs for itself, and its installations, whose tokens last an hour."""

import asyncio
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import jwt
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from pydantic import AliasPath, Field

from integrations.clock import ServerClock
from integrations.forge import NotFound
from integrations.github.http.client import GitHub
from integrations.github.http.pagination import Listing
from integrations.text import decode
from review.errors import BadInput
from review.value import Value

TOKEN_SECONDS = 50 * 60
"""Ten minutes short of a token's life, which leaves git time for a long fetch."""


class _Profile(Value):
    slug: str


class _Installed(Value):
    id: int
    owner: str | None = Field(None, validation_alias=AliasPath("account", "login"))
    suspended_at: str | None = None


class _Grant(Value):
    token: str = Field(repr=False)
    permissions: Mapping[str, str]


class App:
    refusal = "GitHub does not accept the App's signature. Check TERCET_GITHUB_APP_ID and TERCET_GITHUB_APP_KEY."

    def __init__(self, app_id: str, key: str) -> None:
        """`key` is a PEM text, or the path of a file that holds one."""
        self._id, self._key = app_id, _private_key(key)
        self.clock = ServerClock()
        """GitHub's, by which it judges a signature."""
        self._profile: _Profile | None = None
        self._installations: dict[int, GitHub] = {}

    async def token(self) -> str:
        # GitHub allows ten minutes at most.
        now = int(self.clock.now().timestamp())
        return jwt.encode({"iss": self._id, "iat": now - 60, "exp": now + 8 * 60}, self._key, "RS256")

    async def renew(self, refused: str | None) -> str:
        """The refusal has set the clock, which may be all that was wrong."""
        return await self.token()

    async def login(self, github: GitHub) -> str:
        self._profile = self._profile or await github.call("GET", "/app", _Profile)
        return f"{self._profile.slug}[bot]"

    async def installations(self, github: GitHub) -> dict[str, GitHub]:
        """A client for each account that has installed the App, by its login in lower case."""
        try:
            found = await Listing(github, "/app/installations", list[_Installed]).read()
        except NotFound:
            raise BadInput("GitHub knows no such App. Check TERCET_GITHUB_APP_ID and GITHUB_API_URL.") from None
        return {
            installed.owner.lower(): self._client(github, installed)
            for installed in found
            if installed.owner and not installed.suspended_at
        }

    async def installed_on(self, github: GitHub, repository: str) -> GitHub:
        try:
            return self._client(github, await github.call("GET", f"/repos/{repository}/installation", _Installed))
        except NotFound:
            raise BadInput(f"The App is not installed on {repository}. Check the name, or install it there.") from None

    def _client(self, github: GitHub, installed: _Installed) -> GitHub:
        if installed.id not in self._installations:
            self._installations[installed.id] = github.acting_as(Installation(github, installed.id))
        return self._installations[installed.id]


class Installation:
    refusal = "GitHub refuses the token that it gave the App. Check that the App is installed and not suspended."

    def __init__(self, app: GitHub, number: int) -> None:
        self._app, self._url = app, f"/app/installations/{number}/access_tokens"
        self._grant: _Grant | None = None
        self._good_until = 0.0
        self._minting = asyncio.Lock()

    async def token(self) -> str:
        return (await self._current()).token

    async def renew(self, refused: str | None) -> str:
        return (await self._current(refused)).token

    async def login(self, github: GitHub) -> str:
        return await self._app.login()

    async def permissions(self) -> Mapping[str, str]:
        return (await self._current()).permissions

    async def _current(self, refused: str | None = None) -> _Grant:
        """Of many callers that were refused the same token, only the first mints another."""
        async with self._minting:
            # The wall clock, since the monotonic one stops while a machine sleeps.
            if self._grant is None or self._grant.token == refused or time.time() >= self._good_until:
                asked = time.time()
                self._grant = await self._app.call("POST", self._url, _Grant)
                self._good_until = asked + TOKEN_SECONDS
            return self._grant


def _private_key(given: str) -> RSAPrivateKey:
    """No message quotes `given`, which may be a mangled key."""
    cure = "Set it to the .pem file from the App's settings page, or to that file's text."
    try:
        text = given if "-----BEGIN" in given else decode(Path(given).expanduser().read_bytes()) or ""
    except (OSError, RuntimeError):
        raise BadInput(f"TERCET_GITHUB_APP_KEY is neither a key nor a file that can be read. {cure}") from None
    # Secret stores often turn a key's line breaks into `\n` or into spaces.
    if pem := re.search(r"(-----BEGIN [A-Z ]+-----)(.+?)(-----END [A-Z ]+-----)", text, re.DOTALL):
        lines = [pem[1], *re.sub(r"\\[rn]", " ", pem[2]).split(), pem[3]]
        with suppress(ValueError, TypeError, UnsupportedAlgorithm):
            if isinstance(key := load_pem_private_key("\n".join(lines).encode(), None), RSAPrivateKey):
                return key
    raise BadInput(f"TERCET_GITHUB_APP_KEY holds no RSA private key. {cure}")
