"""What a provider's failures mean, and which setting fixes each."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

from integrations.certificates import certificate_problem
from integrations.models import before_send
from integrations.models.conversation import RequestRejected
from review.english import how_to_install
from review.errors import AccessDenied, BadInput, Outage, TercetError
from review.value import storable

if TYPE_CHECKING:
    from httpx2 import URL

MAX_WAIT_SECONDS = 3600
UNKNOWN_TO_BEDROCK = re.compile(r"model identifier is invalid|with on-demand throughput")
TOO_LONG = re.compile(r"(prompt|input) is too long", re.IGNORECASE)
VERTEX_POLICY = "constraints/vertexai.allowedPartnerModelFeatures"

Client = TypeVar("Client")


@dataclass(frozen=True)
class Failures:
    key_setting: str
    url_setting: str
    key: str = field(default="", repr=False)
    key_advice: str = "Set it to a valid key"
    api: str = "a Messages API"
    url_advice: str = "Unset it, or set it to the API's root URL"

    def checked_key(self) -> str:
        if not (self.key and self.key.isascii() and self.key.isprintable()):
            raise AccessDenied("model", f"{self.key_setting} is empty or holds stray characters. Copy the key again.")
        return self.key

    def checked_url(self, address: str) -> "URL":
        import httpx2

        try:
            url = httpx2.URL(address)
        except httpx2.InvalidURL:
            raise self.wrong_address() from None
        if url.scheme not in ("http", "https") or not url.host:
            raise self.wrong_address()
        return url

    def wrong_address(self) -> AccessDenied:
        return AccessDenied("model", f"{self.url_setting} does not lead to {self.api}. {self.url_advice}.")

    def no_connection(self, model: str, error: Exception) -> Outage:
        if problem := certificate_problem(error, "SSL_CERT_FILE"):
            return AccessDenied("model", f"The connection to the server of {model} failed. {problem}")
        return Outage("model", f"The connection to {model} failed. Check the network and {self.url_setting}.")

    def late(self, model: str) -> Outage:
        return Outage("model", f"{model} did not answer in time. Try again later.")

    def garbled(self, model: str) -> Outage:
        return Outage("model", f"The answer of {model} was garbled. Try again later.")

    def answered(self, model: str, status: int, message: str | None, code: str, retry_after: str) -> TercetError:
        detail = self.quote(message or f"HTTP {status}")
        if status == 402 or _out_of_money(code, detail):
            advice = "Add credit or raise its limit"
            return AccessDenied(
                "model", f"The account of {self.key_setting} cannot pay for {model} ({detail}). {advice}."
            )
        if 400 <= status < 500 and (cure := _wrong_setting(model, status, message or "", detail)):
            return AccessDenied("model", cure)
        if status == 401:
            return AccessDenied("model", f"{self.key_setting} was refused ({detail}). {self.key_advice}.")
        if status == 403:
            return AccessDenied("model", f"{self.key_setting} may not use {model} ({detail}). Use one that may.")
        if status == 404 or (status == 400 and UNKNOWN_TO_BEDROCK.search(detail)):
            advice = f"Name a current model, and check {self.url_setting} if it is set"
            return AccessDenied("model", f"The model {model} was not found ({detail}); it may be retired. {advice}.")
        if status in (400, 413, 422):
            too_long = status == 413 or bool(TOO_LONG.match(detail))
            return RequestRejected(f"{model} rejected the request: {detail}.", too_long=too_long)
        # An error inside a stream comes with status 200.
        if status in (200, 408, 409, 429, 499) or status >= 500:
            wait = _seconds(retry_after)
            return Outage("model", f"{model} is unavailable ({detail}). Try again later.", wait, busy=True)
        return self.wrong_address()

    def quote(self, message: object) -> str:
        # AWS answers a bad signature with the whole signed request, session token included.
        detail = re.sub(r"(?i)canonical string.*", "", storable(" ".join(str(message).split())))
        return (detail.replace(self.key, "[key]") if self.key else detail)[:200].rstrip(". ")


def require_extra(extra: str, module: str) -> None:
    try:
        import_module(module)
    except ImportError:
        raise BadInput(f"TERCET_PROVIDER={extra} needs the `{extra}` extra. {how_to_install(extra)}") from None


def http_client(kind: Callable[..., Client]) -> Client:
    """Makes an SDK's HTTP client, which reads the certificate authorities at once."""
    try:
        return kind(event_hooks=before_send.hooks())
    except OSError:
        raise AccessDenied(
            "model", "SSL_CERT_FILE names no readable file of certificates. Set it to a PEM file, or unset it."
        ) from None


def _wrong_setting(model: str, status: int, message: str, detail: str) -> str | None:
    """Explains the refusals that have a cure of their own."""
    if message.startswith("Organization Policy") and VERTEX_POLICY in message:
        value = f"publishers/anthropic/models/{model.partition('@')[0]}:structured_outputs"
        return (
            f"Your Google Cloud organization's policy forbids structured outputs for {model}. "
            f"Have an administrator allow {value} in {VERTEX_POLICY}."
        )
    if "anthropic-workspace-id" in detail or (status == 404 and detail.lower().startswith("workspace")):
        return f"The key needs a workspace that it may use ({detail}). Set ANTHROPIC_WORKSPACE_ID to that one's id."
    return None


def _out_of_money(code: str, detail: str) -> bool:
    """Whether an error means that the account cannot pay.

    These come as a 429 or a 400, but neither waiting nor another request helps. Not all have a code.
    """
    coded = "spend_limit" in code or code == "insufficient_quota"
    return coded or any(words in detail.lower() for words in ("credit balance", "api usage limits"))


def _seconds(retry_after: str) -> float | None:
    try:
        seconds = float(retry_after)
    except ValueError:
        try:
            seconds = (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds()
        except (ValueError, TypeError):
            return None
    return min(seconds, MAX_WAIT_SECONDS) if 0 <= seconds < math.inf else None
