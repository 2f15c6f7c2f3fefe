"""Logs on stderr: readable on a terminal, JSON anywhere else. They hold ids and causes, never code or secrets."""

import logging
import sys
import traceback
from pathlib import Path

import structlog
from structlog.typing import EventDict, Processor, WrappedLogger

from checks.secrets import mask
from review.errors import TercetError


def start_logging(level: int = logging.INFO, *, readable: bool = False) -> None:
    readable = readable or sys.stderr.isatty()
    shared: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="%H:%M:%S" if readable else "iso", utc=not readable),
        _mask_values,
        structlog.dev.ConsoleRenderer(colors=sys.stderr.isatty(), pad_event_to=16, sort_keys=False)
        if readable
        else structlog.processors.JSONRenderer(),
    ]
    structlog.configure(
        processors=shared,
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: structlog.PrintLogger(sys.stderr),
    )
    logging.basicConfig(level=logging.ERROR, handlers=[_Forward()], force=True)


def describe(error: BaseException) -> dict[str, str]:
    """The error's fields for a log. A library's message may quote code or data, so it gives only type and place."""
    if isinstance(error, TercetError):
        return {"cause": str(error)}
    frames = traceback.extract_tb(error.__traceback__)[-6:]
    places = (f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    return {"cause": type(error).__name__, "at": " > ".join(places)}


def explain(error: BaseException) -> str:
    """The error in one line for a person, in place of a traceback."""
    if isinstance(error, TercetError):
        return str(error)
    return "An internal error: {cause} at {at}. Please report it.".format(**describe(error))


class _Forward(logging.Handler):
    """Passes the libraries' log records to structlog."""

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        message = record.getMessage().partition("\n")[0][:200]
        structlog.get_logger().error(message, logger=record.name, **(describe(error) if error else {}))


def _mask_values(_: WrappedLogger, __: str, event: EventDict) -> EventDict:
    return {key: mask(value) if isinstance(value, str) else value for key, value in event.items() if value is not None}
