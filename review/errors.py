"""Failures that a person can act on. Each message names the cause and the cure in a line or two."""

from typing import Literal

Service = Literal["model", "github", "database", "budget"]


class TercetError(Exception):
    """The work could not be finished."""


class BadInput(TercetError):
    """An argument, a setting or a file is wrong."""


class TooLarge(TercetError):
    """The change is past a stated limit. Trying again will not help."""


class Superseded(TercetError):
    """The change was pushed to or closed, so its review no longer applies."""


class Outage(TercetError):
    """A service is down or asks us to slow down. The work waits; this is never a verdict."""

    def __init__(self, service: Service, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.service: Service = service
        self.retry_after = retry_after


class AccessDenied(Outage):
    """A service refuses our key or does not know the model: an outage that only an operator can end."""
