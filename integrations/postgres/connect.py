"""Opens connections, and tells a wrong setting from an outage. No message here holds a password."""

import re
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import DictRow, dict_row

from review.errors import BadInput, Outage

Connection = psycopg.AsyncConnection[DictRow]

# Connection lost, out of resources, server shutting down, a primary turned replica, and a stalled transaction.
OUTAGE_STATES = ("08", "53", "57P", "25006", "25P03")
ADD_AUTHORITY = "Add sslrootcert=FILE to TERCET_DATABASE_URL, with the PEM file of the authority that signed it."
# In the words of PostgreSQL, libpq and PgBouncer.
REFUSALS = {
    r"certificate verify failed": (
        f"has a certificate that is not trusted, as from a private certificate authority, or expired.\n{ADD_AUTHORITY}"
    ),
    r"root certificate file": (
        f"cannot be verified: the certificate authority's file is missing or unreadable.\n{ADD_AUTHORITY}"
    ),
    r"does not match host name": (
        "has a certificate for another host name.\nUse the name that the certificate holds in TERCET_DATABASE_URL."
    ),
    r"password|authentication failed|no such user|role .* does not exist": (
        "refused the user or the password.\nCorrect them in TERCET_DATABASE_URL."
    ),
    r"no such database|database .* does not exist": (
        "has no such database.\nCreate it with `createdb`, or correct TERCET_DATABASE_URL."
    ),
    r"unsupported startup parameter": (
        "is a pooler that takes no `options`.\n"
        "Remove them from TERCET_DATABASE_URL and PGOPTIONS, and set them with `ALTER ROLE … SET`."
    ),
}


def connection_options(url: str) -> dict[str, Any]:
    """What every connection needs. The URL's own timeouts win over ours."""
    given = _parse(url)
    defaults = {"connect_timeout": 4, "keepalives_idle": 30, "application_name": "tercet"}
    # Behind a pooler each transaction may get another session, which lacks what was prepared in the last.
    needed = {"autocommit": True, "row_factory": dict_row, "client_encoding": "UTF8", "prepare_threshold": None}
    return {name: value for name, value in defaults.items() if name not in given} | needed


async def connect(url: str) -> Connection:
    try:
        return await Connection.connect(url, **connection_options(url))
    except psycopg.Error as error:
        given = _parse(url)
        server = f"PostgreSQL at {given.get('host', 'localhost')}:{given.get('port', 5432)}/{given.get('dbname', '')}"
        cause = first_line(error).rpartition("failed: ")[2].removeprefix("FATAL:").strip()
        for pattern, refusal in REFUSALS.items():
            if re.search(pattern, cause):
                raise BadInput(f"{server} {refusal}") from None
        raise BadInput(
            f"Cannot connect to {server}: {cause}.\n"
            "Start the server, correct TERCET_DATABASE_URL, or unset it to use a private database."
        ) from None


@asynccontextmanager
async def timed_transaction(connection: Connection) -> AsyncIterator[None]:
    """A transaction that the server ends if it stalls, so that a frozen replica cannot keep its locks."""
    async with connection.transaction():
        # A session's setting would stay behind in a pooler's connection, for other clients to inherit.
        await connection.execute("SET LOCAL idle_in_transaction_session_timeout = '45s'")
        yield


def is_outage(error: BaseException) -> bool:
    """Whether the database was out of reach, however another library has wrapped the error."""
    if isinstance(error, Outage):
        return error.service == "database"
    if isinstance(error, BaseExceptionGroup):
        return all(is_outage(member) for member in error.exceptions)
    if isinstance(error, psycopg.Error):
        if error.sqlstate:
            return error.sqlstate.startswith(OUTAGE_STATES)
        return isinstance(error, psycopg.OperationalError)
    return error.__cause__ is not None and is_outage(error.__cause__)


@contextmanager
def translate_outages() -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        if is_outage(error):
            raise Outage("database", f"The database is not answering: {first_line(error)}.") from error
        raise


def first_line(error: Exception) -> str:
    return str(error).partition("\n")[0].rstrip(".")


def _parse(url: str) -> dict[str, Any]:
    # libpq quotes what it cannot parse, and an unescaped `@` or `/` moves part of a password into these fields.
    try:
        given = conninfo_to_dict(url)
        port, host, name = (str(given.get(field, "")) for field in ("port", "host", "dbname"))
        if re.fullmatch(r"[\d,]*", port) and "@" not in name and ("@" not in host or host.startswith("/")):
            return given
    except (psycopg.Error, UnicodeError):
        pass
    raise BadInput(
        "TERCET_DATABASE_URL is not a PostgreSQL URL.\n"
        "Write postgresql://USER:PASSWORD@HOST:5432/DATABASE, with signs in the password percent-encoded (@ is %40)."
    )
