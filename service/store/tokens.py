"""Named tokens for the console and its API, and the browser sessions that they open."""

import hashlib
import secrets
from datetime import datetime, timedelta
from typing import Literal

from integrations.postgres.database import Queries
from review.errors import BadInput
from review.value import Value, storable

Role = Literal["view", "decide"]

MAX_NAME_LENGTH = 64
SESSION_LIFE = timedelta(days=7)
_SELECT = "SELECT name, role, created_at, revoked_at FROM tokens"


class Token(Value):
    name: str
    """The author of whatever is decided with it."""
    role: Role
    created_at: datetime
    revoked_at: datetime | None


async def create(database: Queries, name: str, role: Role) -> str:
    """Issues a token, and returns its secret, which cannot be had again."""
    name, secret = _plain(name), f"tercet_{secrets.token_urlsafe(32)}"
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable():
        raise BadInput(
            f"A token's name takes 1 to {MAX_NAME_LENGTH} printable characters. Use its owner's forge login."
        )
    if not await database.run(
        "INSERT INTO tokens (digest, name, role) VALUES (%(digest)s, %(name)s, %(role)s) ON CONFLICT DO NOTHING",
        digest=_digest(secret),
        name=name,
        role=role,
    ):
        raise BadInput(f"There is already a token named {name}. Revoke it first, or choose another name.")
    return secret


async def issued(database: Queries) -> list[Token]:
    return [Token(**row) for row in await database.rows(f"{_SELECT} ORDER BY created_at")]


async def revoke(database: Queries, name: str) -> None:
    query = "UPDATE tokens SET revoked_at = now() WHERE lower(name) = lower(%(name)s) AND revoked_at IS NULL"
    if not await database.run(query, name=_plain(name)):
        raise BadInput(f"There is no token named {name} in force. `tercet token list` shows the names.")


async def by_secret(database: Queries, secret: str) -> Token | None:
    row = await database.row(f"{_SELECT} WHERE digest = %(digest)s AND revoked_at IS NULL", digest=_digest(secret))
    return Token(**row) if row else None


async def open_session(database: Queries, secret: str) -> str | None:
    """Returns the session's own secret, or None if no such token is in force."""
    session = secrets.token_urlsafe(32)
    opened = await database.run(
        """WITH expired AS (DELETE FROM sessions WHERE expires_at < now())
           INSERT INTO sessions SELECT %(session)s, digest, now() + %(life)s FROM tokens
           WHERE digest = %(token)s AND revoked_at IS NULL""",
        session=_digest(session),
        token=_digest(secret),
        life=SESSION_LIFE,
    )
    return session if opened else None


async def by_session(database: Queries, session: str) -> Token | None:
    row = await database.row(
        f"""{_SELECT} JOIN sessions ON sessions.token = tokens.digest
            WHERE sessions.digest = %(digest)s AND expires_at > now() AND revoked_at IS NULL""",
        digest=_digest(session),
    )
    return Token(**row) if row else None


async def close_session(database: Queries, session: str) -> None:
    await database.run("DELETE FROM sessions WHERE digest = %(digest)s", digest=_digest(session))


def _plain(name: str) -> str:
    """The name as a bare login. With `@login` as a name, its owner could clear their own escalation."""
    return storable(name).strip().removeprefix("@").strip()


def _digest(secret: str) -> str:
    """The hash that is stored. A secret is 256 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(secret.strip().encode(errors="replace")).hexdigest()
