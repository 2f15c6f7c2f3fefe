"""A Slack-compatible incoming webhook. Its address is its password, so no error repeats it."""

import asyncio

import httpx

from integrations.certificates import certificate_problem
from review.errors import TercetError

TIMEOUT_SECONDS = 10


class Undelivered(TercetError):
    """The webhook did not take the message."""


async def notify(url: str, text: str) -> None:
    message = {"text": text, "unfurl_links": False, "unfurl_media": False}
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS), httpx.AsyncClient(timeout=None) as client:
            response = await client.post(url, json=message)
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError) as error:
        cure = certificate_problem(error, "SSL_CERT_FILE") or "Check TERCET_NOTIFY_URL."
        raise Undelivered(f"No answer from the webhook ({type(error).__name__}). {cure}") from None
    if not response.is_success:
        raise Undelivered(f"The webhook answered {response.status_code}. Check TERCET_NOTIFY_URL.")
