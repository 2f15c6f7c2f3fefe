"""The routes."""

from fastapi import FastAPI, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from service.daemon.app import Daemon
from service.web import api, health, metrics, middleware, pages, review_page, sign_in, webhook


def build_app(daemon: Daemon) -> FastAPI:
    app = FastAPI(title="Tercet", version="1", docs_url=None, redoc_url=None, openapi_url=None)
    app.state.daemon = daemon
    middleware.protect(app)
    app.include_router(webhook.router(daemon), include_in_schema=False)
    for routes in (sign_in.router, pages.router, review_page.router, api.router):
        app.include_router(routes)

    @app.get("/healthz", include_in_schema=False)
    async def healthz() -> dict[str, str]:
        """Asks nothing outside the process, since a restart would cure no outage."""
        return {"status": "ok"}

    @app.get("/readyz", include_in_schema=False)
    async def readyz() -> Response:
        causes = await health.faults(daemon)
        return JSONResponse({"status": "unready" if causes else "ok", "causes": causes}, 503 if causes else 200)

    @app.get("/metrics", include_in_schema=False)
    async def scrape() -> Response:
        return Response(await metrics.exposition(daemon), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    return app
