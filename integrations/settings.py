"""Reads the secrets and the addresses among the operator's settings."""

from contextlib import suppress

from pydantic import HttpUrl, SecretStr, ValidationError


def reveal(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None


def site(address: str) -> str | None:
    """The address without its last slash. None unless it is a web address that is safe to show and to add a path to."""
    with suppress(ValidationError):
        url = HttpUrl(address)
        if not (url.username or url.password or url.query or url.fragment):
            return str(url).rstrip("/?#")
    return None
