"""The forges' webhook. A delivery only brings a poll forward, so one that is lost or repeated does no harm."""

from urllib.parse import parse_qs

from fastapi import APIRouter, HTTPException, Request
from pydantic import ValidationError

from integrations.settings import reveal
from review.errors import Outage
from service.daemon.app import Daemon
from service.forges import KINDS, Kind
from service.store import polls

MAX_BODY_BYTES = 5 * 2**20


def router(daemon: Daemon) -> APIRouter:
    routes = APIRouter()
    if not (secret := reveal(daemon.settings.webhook_secret)):
        return routes

    @routes.post("/webhook", status_code=202)
    async def webhook(request: Request) -> dict[str, bool]:
        body = await _bounded(request)
        if not (senders := [kind for kind in KINDS if kind.vouches_for(request.headers, body, secret)]):
            raise HTTPException(401, "The signature is wrong. Give the forge the secret in TERCET_WEBHOOK_SECRET.")
        named = (_repository_id(kind, _payload(body)) for kind in senders)
        watched = next((repository for repository in named if repository in daemon.forges), None)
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


def _repository_id(kind: Kind, payload: bytes | str) -> str | None:
    """None for an event that concerns no repository."""
    try:
        delivery = kind.delivery.model_validate_json(payload)
    except ValidationError:
        return None
    return kind.repository_id(delivery.url, delivery.id)


def _payload(body: bytes) -> bytes | str:
    """The JSON, which a forge may have been told to wrap in a form."""
    if body.startswith(b"payload="):
        return parse_qs(body.decode(errors="replace")).get("payload", [""])[0]
    return body
