"""Failures that a person can act on. Each message names the cause and the cure in a line or two."""

from datetime import datetime

Service = str
"""A forge's name, or one of `OTHER_SERVICES`."""
OTHER_SERVICES = ("model", "database", "budget")


class TercetError(Exception):
    """The work could not be finished."""


class BadInput(TercetError):
    """An argument, a setting or a file is wrong."""


class BadArgument(BadInput):
    """Bad input whose cure depends on who asks: a person types flags, and an MCP client gives a tool's arguments."""

    def __init__(self, cause: str, *, cli: str, mcp: str) -> None:
        super().__init__(f"{cause} {cli}")
        self.for_mcp = f"{cause} {mcp}"


class TooLarge(TercetError):
    """The change is past a stated limit. Trying again will not help."""


class Superseded(TercetError):
    """The change was pushed to or closed, so its review no longer applies."""


class Outage(TercetError):
    """A service is down or asks us to slow down. The work waits; this is never a verdict."""

    def __init__(self, service: Service, message: str, retry_after: float | None = None, *, busy: bool = False) -> None:
        super().__init__(message)
        self.service: Service = service
        self.retry_after = retry_after
        self.busy = busy
        """The service itself said so. It is there, then, and likely to be back soon."""

    @property
    def concerns_all(self) -> bool:
        """Whether all work that needs the service must wait. A forge's server error may be one repository's own."""
        return self.service in OTHER_SERVICES or self.retry_after is not None or isinstance(self, AccessDenied)


class OverBudget(Outage):
    """The money for a day or a month is spent."""

    def __init__(self, message: str, renews_at: datetime) -> None:
        super().__init__("budget", message)
        self.renews_at = renews_at


class AccessDenied(Outage):
    """A service refuses our key or our settings, or is not trusted: an outage that only an operator can end."""
