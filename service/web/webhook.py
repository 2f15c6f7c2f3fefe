"""The forges' webhook. A delivery only brings a poll forward, so one that is lost or repeated does no harm."""

import hmac
from typing import Annotated
from urllib.parse import parse_qs

from fastapi import APIRouter, Header, HTTPException, Request

from review.errors import Outage
from service.daemon.app import Daemon
from service.forges import delivered_for
from service.settings import reveal
from service.store import polls

MAX_BODY_BYTES = 5 * 2**20


def router(daemon: Daemon) -> APIRouter:
    routes = APIRouter()
    if not (secret := reveal(daemon.settings.webhook_secret)):
        return routes

    @routes.post("/webhook", status_code=202)
    async def webhook(request: Request, x_hub_signature_256: Annotated[str, Header()] = "") -> dict[str, bool]:
        body = await _bounded(request)
        expected = f"sha256={hmac.new(secret.encode(), body, 'sha256').hexdigest()}"
        if not hmac.compare_digest(expected.encode(), x_hub_signature_256.encode()):
            raise HTTPException(401, "The signature is wrong. Give the forge the secret in TERCET_WEBHOOK_SECRET.")
        watched = next(filter(daemon.forges.__contains__, delivered_for(_payload(body))), None)
        try:
            return {"woken": watched is not None and await polls.wake(daemon.database, watched)}
        except Outage:
            raise HTTPException(503, "The database is down. A later poll will find the change.") from None

    return routes


async def _bounded(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise HTTPException(413, "The body is too large. The next poll will find the change.")
    return bytes(body)


def _payload(body: bytes) -> bytes | str:
    """The JSON, which a forge may have been told to wrap in a form."""
    if body.startswith(b"payload="):
        return parse_qs(body.decode(errors="replace")).get("payload", [""])[0]
    return body
