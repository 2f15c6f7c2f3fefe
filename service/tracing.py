"""LangSmith tracing. Traces hold code, so only Tercet's own setting turns it on."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

FLUSH_SECONDS = 10
RETIRED_SWITCHES = ("LANGCHAIN_TRACING", "LANGCHAIN_HANDLER")
"""With one of these set and tracing off, LangChain refuses to run at all."""


@contextmanager
def tracing(wanted: bool) -> Iterator[None]:
    """Trace the reviews that run inside. Outside, the graph turns tracing off whatever the environment says."""
    for name in RETIRED_SWITCHES:
        os.environ.pop(name, None)
    if not wanted:
        yield
        return
    from langsmith import Client, tracing_context

    client = Client()
    try:
        with tracing_context(enabled=True, client=client):
            yield
    finally:
        client.flush(timeout=FLUSH_SECONDS)
