"""Writes that a review can do without."""

from collections.abc import Iterator
from contextlib import contextmanager

import structlog

from integrations.forge import Forbidden, NotFound, Rejected

REFUSALS = (Forbidden, NotFound, Rejected)


@contextmanager
def optional(action: str) -> Iterator[None]:
    """Logs a refusal, and goes on. An outage still raises, so that the write is tried again."""
    try:
        yield
    except REFUSALS as refusal:
        structlog.get_logger().warning(f"could not {action}", cause=str(refusal))
