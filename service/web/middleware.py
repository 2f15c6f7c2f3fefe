"""What holds for every request: strict headers, a bounded body, and errors that name their cause."""

from collections.abc import Mapping
from http import HTTPStatus

import structlog
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException as Refusal
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from reports.web import html
from review.errors import Outage, TercetError
from review.value import storable
from service.logs import describe
from service.web.auth import SignedOut

MAX_BODY_BYTES = 64 * 2**10
WEBHOOK = "/webhook"
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def protect(app: FastAPI) -> None:
    app.add_middleware(_Guard)
    for kind in (Refusal, RequestValidationError, TercetError, Exception):
        app.add_exception_handler(kind, _explain)


class _Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def bounded() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_BODY_BYTES:
                raise HTTPException(413, f"The request is over {MAX_BODY_BYTES // 2**10} KB. Write a shorter note.")
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await self._app(scope, receive if scope["path"] == WEBHOOK else bounded, with_headers)


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, SignedOut):
        page = html.page("sign_in", visitor=None, next=error.back, refusal=error.detail, typed=error.typed)
        return HTMLResponse(page, error.status_code)
    if isinstance(error, Refusal):
        unknown = error.detail == HTTPStatus.NOT_FOUND.phrase
        cause = "There is nothing at this address." if unknown else error.detail
        return _problem(request, error.status_code, cause, error.headers)
    if isinstance(error, RequestValidationError):
        faults = (f"`{'.'.join(map(str, fault['loc']))}`: {fault['msg']}." for fault in error.errors())
        return _problem(request, 422, " ".join(faults))
    if isinstance(error, TercetError):
        return _problem(request, 503 if isinstance(error, Outage) else 409, str(error))
    structlog.get_logger().error("request failed", **describe(error))
    return _problem(request, 500, "An internal error. The daemon's log has the cause; please report it.", HEADERS)


def _problem(request: Request, code: int, cause: str, headers: Mapping[str, str] | None = None) -> Response:
    path, cause = request.scope["path"], storable(cause)
    if path == WEBHOOK or f"{path}/".startswith("/api/"):
        return JSONResponse({"detail": cause}, code, headers)
    visitor = getattr(request.state, "visitor", None)
    return HTMLResponse(
        html.page("problem", visitor=visitor, title=HTTPStatus(code).phrase, cause=cause), code, headers
    )
