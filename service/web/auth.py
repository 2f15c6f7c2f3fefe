"""Who is asking: a bearer token for the API, a session cookie for the pages."""

import hmac
import re
from typing import Annotated, NamedTuple
from urllib.parse import quote, urlencode

from fastapi import Depends, Form, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from review.value import storable
from service.daemon.app import Daemon
from service.store import tokens
from service.store.tokens import Token

COOKIE = "tercet_session"
_BEARER = HTTPBearer(auto_error=False, description="From `tercet token create NAME`.")


class Visitor(NamedTuple):
    token: Token
    session: str

    @property
    def csrf(self) -> str:
        return hmac.new(self.session.encode(), b"csrf", "sha256").hexdigest()

    @property
    def decides(self) -> bool:
        return self.token.role == "decide"


class SignedOut(HTTPException):
    """A form came without a session. `back` is the page that it was on."""

    def __init__(self, back: str, typed: str) -> None:
        super().__init__(401, "You are not signed in, so nothing was done. Sign in and try again.")
        self.back, self.typed = back, typed


async def _daemon(request: Request) -> Daemon:
    daemon: Daemon = request.app.state.daemon
    return daemon


CurrentDaemon = Annotated[Daemon, Depends(_daemon)]


async def bearer(
    daemon: CurrentDaemon, given: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]
) -> Token:
    """The request's API token. A cookie never counts, so that no other site can act through the API."""
    if given and (token := await tokens.by_secret(daemon.database, given.credentials)):
        return token
    cause = "This token is unknown or revoked." if given else "This needs the header `Authorization: Bearer TOKEN`."
    raise HTTPException(401, f"{cause} `tercet token create NAME` issues one.", {"WWW-Authenticate": "Bearer"})


Caller = Annotated[Token, Depends(bearer)]


async def _visitor(daemon: CurrentDaemon, request: Request) -> Visitor:
    if (session := request.cookies.get(COOKIE)) and (token := await tokens.by_session(daemon.database, session)):
        request.state.visitor = visitor = Visitor(token, session)
        return visitor
    if request.method != "GET":
        await same_origin(request)  # Or another site could put its own words on the sign-in page.
        form, page = await request.form(), re.match(r"/reviews/\w+|/memory", request.scope["path"], re.ASCII)
        raise SignedOut(page[0] if page else "/", storable(str(form.get("note") or form.get("reason") or "")))
    path, query = quote(request.scope["path"]), urlencode(request.query_params.multi_items())
    back = urlencode({"next": f"{path}?{query}" if query else path})
    raise HTTPException(303, "Sign in first.", {"Location": f"/sign-in?{back}"})


Reader = Annotated[Visitor, Depends(_visitor)]


async def same_origin(request: Request) -> None:
    """Refuses a form from another site. This covers signing in too, where there is no session to tie a form to."""
    if request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        raise HTTPException(403, "This form came from another site, so nothing was done.")


async def _sender(request: Request, visitor: Reader, csrf: Annotated[str, Form()] = "") -> Visitor:
    await same_origin(request)
    if not hmac.compare_digest(csrf.encode(errors="replace"), visitor.csrf.encode()):
        raise HTTPException(403, "This form is not from your session, so nothing was done. Reload the page.")
    return visitor


Sender = Annotated[Visitor, Depends(_sender)]
"""A visitor who has sent one of their own session's forms."""
