"""LangGraph's checkpoints, written only by the worker that owns the job."""

from collections.abc import Awaitable, Callable
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer

from integrations.postgres.database import Database


class Checkpoints(AsyncPostgresSaver):
    """A saver that awaits `guard` before each write. Make one for each run: a saver runs its queries one at a time."""

    def __init__(self, database: Database, guard: Callable[[], Awaitable[None]]) -> None:
        super().__init__(database.pool, serde=JsonPlusSerializer(allowed_msgpack_modules=None))
        self._guard = guard

    async def aput(self, *args: Any, **kwargs: Any) -> RunnableConfig:
        await self._guard()
        return await super().aput(*args, **kwargs)

    async def aput_writes(self, *args: Any, **kwargs: Any) -> None:
        await self._guard()
        await super().aput_writes(*args, **kwargs)
