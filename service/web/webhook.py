"""GitHub's webhook. A delivery only brings a poll forward, so one that is lost or repeated does no harm."""

import hmac
from typing import Annotated
from urllib.parse import parse_qs

from fastapi import APIRouter, Header, HTTPException, Request
from pydantic import ValidationError

from integrations.github.payloads import Delivery
from review.errors import Outage
from service.daemon.app import Daemon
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
            raise HTTPException(401, "The signature is wrong. Give GitHub the secret in TERCET_WEBHOOK_SECRET.")
        repository = _repository(body)
        try:
            return {"woken": repository in daemon.forges and await polls.wake(daemon.database, repository)}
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


def _repository(body: bytes) -> str:
    """Empty for an event that concerns none. GitHub sends a form unless it is told to send JSON."""
    try:
        payload = parse_qs(body.decode(errors="replace"))["payload"][0] if body.startswith(b"payload=") else body
        return Delivery.model_validate_json(payload).repository.key
    except (ValidationError, KeyError):
        return ""
