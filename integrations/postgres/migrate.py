"""Brings a database up to date: the queue's schema, the checkpoints' tables, then our numbered files."""

import asyncio
import hashlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

import psycopg

from integrations.postgres.connect import Connection, first_line, is_outage, timed_transaction
from review.errors import BadInput, TercetError

MIGRATIONS = Path(__file__).resolve().parents[2] / "migrations"
LOCK = int.from_bytes(b"tercet")
QUEUE = "procrastinate/"
CHECKPOINTS = "langgraph/"
CREATE_HISTORY = """
    CREATE TABLE IF NOT EXISTS tercet_migrations (
        name text PRIMARY KEY,
        checksum text,
        applied_at timestamptz NOT NULL DEFAULT now()
    )
"""


@dataclass(frozen=True)
class Step:
    name: str
    sql: str = ""
    checksum: str | None = None


async def migrate(connection: Connection, folder: Path = MIGRATIONS) -> tuple[str, ...]:
    """Applies what is missing, a transaction for each step, and returns the names of the steps that this call ran.

    Any number of replicas may call this at once.
    """
    steps = [*_queue_steps(), _checkpoint_step(), *_own_steps(folder)]
    step, applied = steps[0], []
    try:
        while _pending(steps, await _applied(connection)):
            async with _locked_transaction(connection):
                await connection.execute(CREATE_HISTORY)
                done = await _applied(connection)
                if not (pending := _pending(steps, done)):
                    break
                step = pending[0]
                if done:
                    await _apply(connection, step)
                else:
                    await _install_queue(connection, [step for step in steps if step.name.startswith(QUEUE)])
            applied.append(step)
    except psycopg.errors.InsufficientPrivilege as error:
        raise BadInput(
            f"Tercet's database user may not set up its tables: {first_line(error)}.\n"
            "Make that user the owner of the database."
        ) from None
    except psycopg.Error as error:
        if is_outage(error):
            raise
        raise TercetError(
            f"Migration {_label(step)} failed: {first_line(error)}.\n"
            "Tercet needs a database of its own, with tables that nothing else has altered."
        ) from error
    return tuple(dict.fromkeys(map(_label, applied)))


def _label(step: Step) -> str:
    return step.name.partition("/")[0]


def _own_steps(folder: Path) -> list[Step]:
    # Read as text, so that a checkout with CRLF or a BOM has the same checksums.
    texts = {path.stem: path.read_text("utf-8-sig") for path in sorted(folder.glob("[0-9][0-9][0-9]_*.sql"))}
    return [Step(name, sql, hashlib.sha256(sql.encode()).hexdigest()) for name, sql in texts.items()]


def _queue_steps() -> list[Step]:
    return [Step(QUEUE + path.stem, path.read_text("utf-8")) for path in sorted(_queue_sql().glob("migrations/*.sql"))]


def _queue_sql() -> Path:
    # Located without an import, which would cost every command more than the whole check.
    return Path(str(metadata.distribution("procrastinate").locate_file("procrastinate/sql")))


def _checkpoint_step() -> Step:
    """The step that sets up LangGraph's tables.

    LangGraph keeps its own ledger; ours only says which of its releases have had their turn.
    """
    return Step(CHECKPOINTS + metadata.version("langgraph-checkpoint-postgres"))


async def _applied(connection: Connection) -> dict[str, str | None]:
    exists = await connection.execute("SELECT WHERE to_regclass('tercet_migrations') IS NOT NULL")
    if not exists.rowcount:
        return {}
    cursor = await connection.execute("SELECT name, checksum FROM tercet_migrations")
    return {row["name"]: row["checksum"] async for row in cursor}


def _pending(steps: list[Step], done: dict[str, str | None]) -> list[Step]:
    known = {step.name: step.checksum for step in steps}
    for name, checksum in done.items():
        if name not in known and not name.startswith(CHECKPOINTS):
            raise BadInput(f"A newer Tercet has migrated this database ({name}). Upgrade Tercet to use it.")
        if known.get(name) != checksum:
            raise BadInput(
                f"Migration {name} has changed since this database applied it.\n"
                "Restore the file, and put the change into a new migration."
            )
    return [step for step in steps if step.name not in done]


@asynccontextmanager
async def _locked_transaction(connection: Connection) -> AsyncIterator[None]:
    """A transaction that no other replica's migration overlaps. A session's lock would not survive a pooler."""
    while True:
        # Waiting inside the transaction would occupy a pooler's connection, and could meet a statement timeout.
        async with timed_transaction(connection):
            if (await connection.execute("SELECT WHERE pg_try_advisory_xact_lock(%s)", [LOCK])).rowcount:
                yield
                return
        await asyncio.sleep(0.1)


async def _install_queue(connection: Connection, covered: list[Step]) -> None:
    """Gives a new database the queue's present schema, which stands for all its migrations so far."""
    await connection.execute((_queue_sql() / "schema.sql").read_text("utf-8"))
    await _record(connection, *covered)


async def _apply(connection: Connection, step: Step) -> None:
    if step.name.startswith(CHECKPOINTS):
        from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver

        saver = AsyncPostgresSaver(connection)
        # An index cannot be built concurrently inside the transaction that holds the lock.
        saver.MIGRATIONS = [sql.replace("INDEX CONCURRENTLY", "INDEX") for sql in saver.MIGRATIONS]
        await saver.setup()
    else:
        await connection.execute(step.sql)
    await _record(connection, step)


async def _record(connection: Connection, *steps: Step) -> None:
    await connection.cursor().executemany(
        "INSERT INTO tercet_migrations (name, checksum) VALUES (%s, %s)", [(step.name, step.checksum) for step in steps]
    )
