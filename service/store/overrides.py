"""Overrides as they are stored."""

from datetime import datetime

from integrations.postgres.database import Queries
from review.authority import Override
from review.value import Value

_AT = "repository_id = %(repository)s AND change_key = %(key)s"
_UNCHANGED = f"{_AT} AND updated_at = %(version)s"


class StoredOverride(Value):
    repository: str
    key: str
    override: Override
    in_force: bool
    base: str | None
    target_hint: str | None
    posted: bool
    version: datetime
    """Differs after each grant and each end."""


async def add(database: Queries, repository_id: str, key: str, override: Override, base: str | None) -> None:
    await database.run(
        """INSERT INTO overrides (repository_id, change_key, override, base)
           VALUES (%(repository)s, %(key)s, %(override)s, %(base)s)
           ON CONFLICT (repository_id, change_key) DO UPDATE SET override = %(override)s, in_force = true,
               base = %(base)s, target_hint = NULL, posted = false, updated_at = clock_timestamp()""",
        repository=repository_id,
        key=key,
        override=override.model_dump_json(),
        base=base,
    )


async def in_force(database: Queries, repository_id: str, key: str) -> Override | None:
    query = f"SELECT override FROM overrides WHERE {_AT} AND in_force"
    row = await database.row(query, repository=repository_id, key=key)
    return Override.model_validate(row["override"]) if row else None


async def end(database: Queries, repository_id: str, key: str, version: datetime | None = None) -> bool:
    """Ends the override. False if none was in force or, with `version`, if it is no longer that one."""
    return bool(
        await database.run(
            f"""UPDATE overrides SET in_force = false, posted = false, updated_at = clock_timestamp()
                WHERE {_UNCHANGED if version else _AT} AND in_force""",
            repository=repository_id,
            key=key,
            version=version,
        )
    )


async def live(database: Queries, repository_id: str) -> list[StoredOverride]:
    """The overrides that are in force on a change that has not ended, or that a summary still shows wrongly."""
    rows = await database.rows(
        """SELECT repository_id AS repository, change_key AS key, override, in_force, base, target_hint, posted,
                  updated_at AS version
           FROM overrides WHERE repository_id = %(id)s AND (in_force OR NOT posted) AND NOT (posted AND EXISTS (
               SELECT FROM changes WHERE changes.repository_id = %(id)s AND key = change_key
                   AND ending IS NOT NULL))""",
        id=repository_id,
    )
    return [StoredOverride(**row) for row in rows]


async def confirm(database: Queries, stored: StoredOverride, base: str, target_hint: str | None) -> None:
    query = f"UPDATE overrides SET base = %(base)s, target_hint = %(hint)s WHERE {_UNCHANGED}"
    await database.run(query, **_place(stored), base=base, hint=target_hint)


async def claim_post(session: Queries, stored: StoredOverride) -> bool:
    """Claims the edit of the summary, in a transaction to commit once that is done."""
    return bool(
        await session.run(f"UPDATE overrides SET posted = true WHERE {_UNCHANGED} AND NOT posted", **_place(stored))
    )


def _place(stored: StoredOverride) -> dict[str, object]:
    return {"repository": stored.repository, "key": stored.key, "version": stored.version}
