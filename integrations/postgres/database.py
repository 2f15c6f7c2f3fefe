"""An open, migrated database, and the three ways to query it."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from pathlib import Path
from typing import Any

import psycopg
from psycopg_pool import AsyncConnectionPool

from integrations.postgres.cluster import private_cluster
from integrations.postgres.connect import (
    Connection,
    connect,
    connection_options,
    is_outage,
    timed_transaction,
    translate_outages,
)
from integrations.postgres.migrate import migrate

__all__ = ["Database", "Queries", "Session", "is_outage", "open_database"]

POOL_WAIT_SECONDS = 15


class Queries(ABC):
    """SQL with `%(name)s` parameters. A lost connection raises `Outage`."""

    @abstractmethod
    def _borrow(self) -> AbstractAsyncContextManager[Connection]: ...

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator["Session"]:
        """Within another transaction, this is a savepoint."""
        with translate_outages():
            async with self._borrow() as connection, timed_transaction(connection):
                yield Session(connection)

    async def rows(self, sql: str, /, **params: object) -> list[dict[str, Any]]:
        return await (await self._execute(sql, params)).fetchall()

    async def row(self, sql: str, /, **params: object) -> dict[str, Any] | None:
        return await (await self._execute(sql, params)).fetchone()

    async def run(self, sql: str, /, **params: object) -> int:
        """Returns how many rows the statement touched."""
        return max((await self._execute(sql, params)).rowcount, 0)

    async def ping(self) -> None:
        """Raises `Outage` if the connection is gone. Within a transaction, that means its locks are gone too."""
        await self.run("SELECT")

    async def server_version(self) -> str:
        [row] = await self.rows("SHOW server_version")
        return str(row["server_version"]).split()[0]

    async def has_table(self, name: str) -> bool:
        return bool(await self.rows("SELECT WHERE to_regclass(%(name)s) IS NOT NULL", name=name))

    async def _execute(self, sql: str, params: dict[str, object]) -> psycopg.AsyncCursor[dict[str, Any]]:
        with translate_outages():
            async with self._borrow() as connection:
                return await connection.execute(sql, params or None)


class Session(Queries):
    """Queries inside one transaction."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def _borrow(self) -> AbstractAsyncContextManager[Connection]:
        return nullcontext(self.connection)


class Database(Queries):
    """Queries that each commit at once. `applied` names the migrations that opening it ran."""

    def __init__(self, url: str, connections: int, applied: tuple[str, ...]) -> None:
        self.url = url
        self.applied = applied
        self.pool: AsyncConnectionPool[Connection] = AsyncConnectionPool(
            url,
            connection_class=Connection,
            kwargs=connection_options(url),
            min_size=1,
            max_size=connections,
            check=self._check,
            timeout=POOL_WAIT_SECONDS,
            # The pool doubles its pauses until this limit, so a long one would notice a recovery minutes late.
            reconnect_timeout=POOL_WAIT_SECONDS / 3,
            open=False,
        )

    def _borrow(self) -> AbstractAsyncContextManager[Connection]:
        return self.pool.connection()

    async def _check(self, connection: Connection) -> None:
        try:
            await self.pool.check_connection(connection)
        except psycopg.Error:
            # A restart breaks them all, and the pool would pause longer after finding each one.
            await self.pool.check()
            raise


@asynccontextmanager
async def open_database(url: str | None, home: Path, *, connections: int = 4) -> AsyncIterator[Database]:
    """Opens and migrates the database at `url`, or else the private cluster under `home`."""
    async with nullcontext(url) if url else private_cluster(home) as address:
        with translate_outages():
            async with await connect(address) as connection:
                applied = await migrate(connection)
        database = Database(address, connections, applied)
        async with database.pool:
            yield database
