"""Runs the daemon and its HTTP server on one event loop."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import structlog
import uvicorn
from fastapi import FastAPI

from integrations.tasks import first_of
from review.errors import BadInput
from service.daemon.app import open_daemon
from service.settings import Settings
from service.web.app import build_app

START_GRACE_SECONDS = 5
"""How long a start may go on after a stop. One that is nearly done then ends in the usual way."""


async def serve(settings: Settings, stop: asyncio.Event) -> None:
    started = asyncio.Event()

    async def run() -> None:
        async with open_daemon(settings) as daemon, serving(build_app(daemon), *settings.address) as port:
            started.set()
            listen, log = f"{settings.address[0]}:{port}", structlog.get_logger()
            log.info("started", repositories=len(daemon.forges), model=settings.model, listen=listen)
            await daemon.run_until(stop.wait())

    async def give_up_starting() -> None:
        await stop.wait()
        await asyncio.sleep(START_GRACE_SECONDS)
        if started.is_set():
            await asyncio.Future()

    await first_of(run(), give_up_starting())


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leaves signals to the daemon."""
        yield


@asynccontextmanager
async def serving(app: FastAPI, host: str, port: int) -> AsyncIterator[int]:
    """Yields the port, which the system picks when it is given as 0."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise BadInput(f"Cannot listen on {host}:{port}: {cause}. Set TERCET_LISTEN to another address.") from None
    # asyncio leaves this off for a socket made here, and each answer's body then waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        app, log_config=None, access_log=False, lifespan="off", ws="none", timeout_graceful_shutdown=2
    )
    server = _Server(config)
    with listener:
        running = asyncio.create_task(server.serve([listener]))
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            await running
