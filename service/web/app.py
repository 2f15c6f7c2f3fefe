"""The routes."""

from fastapi import FastAPI


def build_app() -> FastAPI:
    app = FastAPI(title="Tercet", docs_url=None, redoc_url=None, openapi_url=None)

    @app.get("/healthz")
    async def healthz() -> dict[str, str]:
        return {"status": "ok"}

    return app
