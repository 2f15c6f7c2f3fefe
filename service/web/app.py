"""The routes."""

from fastapi import FastAPI

from service.daemon import Daemon


def build_app(daemon: Daemon) -> FastAPI:
    app = FastAPI(title="Tercet", docs_url=None, redoc_url=None, openapi_url=None)

    @app.get("/healthz")
    async def healthz() -> dict[str, str]:
        return {"status": "ok"}

    return app
