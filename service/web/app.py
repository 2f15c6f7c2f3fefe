"""The routes."""

from fastapi import FastAPI, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from service.daemon import Daemon
from service.web import health, metrics, webhook


def build_app(daemon: Daemon) -> FastAPI:
    app = FastAPI(title="Tercet", docs_url=None, redoc_url=None, openapi_url=None)
    app.include_router(webhook.router(daemon))

    @app.get("/healthz")
    async def healthz() -> dict[str, str]:
        """Asks nothing outside the process, since a restart would cure no outage."""
        return {"status": "ok"}

    @app.get("/readyz")
    async def readyz() -> Response:
        causes = await health.faults(daemon)
        return JSONResponse({"status": "unready" if causes else "ok", "causes": causes}, 503 if causes else 200)

    @app.get("/metrics")
    async def scrape() -> Response:
        return Response(await metrics.exposition(daemon), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    return app
