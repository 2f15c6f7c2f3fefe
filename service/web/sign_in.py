"""Signing in and out, and the stylesheet that the form needs first."""

import re
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from reports.web import html
from service.store import tokens
from service.web.auth import COOKIE, CurrentDaemon, Sender, same_origin

router = APIRouter(include_in_schema=False)


@router.get("/style.css")
async def stylesheet() -> Response:
    return Response(html.stylesheet(), media_type="text/css", headers={"Cache-Control": "max-age=300"})


@router.get("/sign-in")
async def form(wanted: Annotated[str, Query(alias="next")] = "/") -> Response:
    return HTMLResponse(html.page("sign_in", visitor=None, next=_own(wanted), refusal=None))


@router.post("/sign-in", dependencies=[Depends(same_origin)])
async def sign_in(
    daemon: CurrentDaemon,
    request: Request,
    token: Annotated[str, Form()] = "",
    wanted: Annotated[str, Form(alias="next")] = "/",
) -> Response:
    if (session := await tokens.open_session(daemon.database, token)) is None:
        refusal = "This token is unknown or revoked."
        return HTMLResponse(html.page("sign_in", visitor=None, next=_own(wanted), refusal=refusal), 401)
    response = RedirectResponse(_own(wanted), 303)
    secure = request.url.scheme == "https" or request.headers.get("x-forwarded-proto", "").startswith("https")
    # Lax, not strict, so that a link in a chat message opens the review and not this form.
    life = int(tokens.SESSION_LIFE.total_seconds())
    response.set_cookie(COOKIE, session, max_age=life, httponly=True, samesite="lax", secure=secure)
    return response


@router.post("/sign-out")
async def sign_out(daemon: CurrentDaemon, visitor: Sender) -> Response:
    await tokens.close_session(daemon.database, visitor.session)
    response = RedirectResponse("/sign-in", 303)
    response.delete_cookie(COOKIE)
    return response


def _own(address: str) -> str:
    """Only a plain path of the console's and its query, so that signing in leads to no other site."""
    return address if re.fullmatch(r"(/|(/[\w%-]+)+)(\?[!-~]*)?", address, re.ASCII) else "/"
