"""The daemon with its HTTP side, until it is told to stop."""

import asyncio

import structlog

from integrations.tasks import first_of
from service.daemon.app import open_daemon
from service.settings import Settings
from service.web.app import build_app
from service.web.server import serving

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
