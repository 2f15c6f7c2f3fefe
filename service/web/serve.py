"""The daemon with its HTTP side, until it is told to stop."""

import asyncio

import structlog

from service.daemon.app import open_daemon
from service.settings import Settings
from service.web.app import build_app
from service.web.server import serving


async def serve(settings: Settings, stop: asyncio.Event) -> None:
    async with open_daemon(settings) as daemon, serving(build_app(daemon), *settings.address) as port:
        listen = f"{settings.address[0]}:{port}"
        structlog.get_logger().info("started", repositories=len(daemon.forges), model=settings.model, listen=listen)
        await daemon.run_until(stop.wait())
