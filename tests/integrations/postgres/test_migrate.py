import asyncio

import psycopg
import pytest

from integrations.postgres.connect import connect
from integrations.postgres.database import open_database
from integrations.postgres.migrate import MIGRATIONS, migrate
from review.errors import BadInput, TercetError


@pytest.fixture
async def connection(empty_database_url):
    async with await connect(empty_database_url) as opened:
        yield opened


async def test_replicas_that_start_together_migrate_once(empty_database_url, tmp_path):
    async def start():
        async with open_database(empty_database_url, tmp_path) as database:
            return database.applied

    everything = ("procrastinate", "langgraph", *sorted(path.stem for path in MIGRATIONS.glob("*.sql")))
    applied = await asyncio.gather(start(), start(), start())
    assert sorted(name for names in applied for name in names) == sorted(everything)


async def test_a_failed_file_leaves_no_trace_and_runs_once_mended(connection, tmp_path):
    (tmp_path / "001_notes.sql").write_text("CREATE TABLE notes (text text); INSERT INTO notes VALUES ('100%');")
    (tmp_path / "002_tags.sql").write_text("ALTER TABLE notes ADD tag text; SELECT 1 / 0;")
    with pytest.raises(TercetError, match="002_tags failed: division by zero"):
        await migrate(connection, tmp_path)

    (tmp_path / "002_tags.sql").write_text("ALTER TABLE notes ADD tag text;")
    assert await migrate(connection, tmp_path) == ("002_tags",)
    assert await (await connection.execute("SELECT * FROM notes")).fetchall() == [{"text": "100%", "tag": None}]


async def test_an_applied_file_may_change_its_line_endings_and_nothing_else(connection, tmp_path):
    file = tmp_path / "001_notes.sql"
    file.write_bytes(b"CREATE TABLE notes ();\n")
    await migrate(connection, tmp_path)

    file.write_bytes(b"\xef\xbb\xbfCREATE TABLE notes ();\r\n")
    assert await migrate(connection, tmp_path) == ()
    file.write_bytes(b"CREATE TABLE other ();\n")
    with pytest.raises(BadInput, match="001_notes has changed"):
        await migrate(connection, tmp_path)


async def test_a_database_from_a_newer_tercet_is_refused(database):
    await database.run("INSERT INTO tercet_migrations (name) VALUES ('999_future')")
    async with await connect(database.url) as connection:
        with pytest.raises(BadInput, match=r"newer Tercet .*999_future.* Upgrade"):
            await migrate(connection)


async def test_a_user_who_may_not_create_tables_is_told_the_cure(connection):
    await connection.execute("REVOKE CREATE ON SCHEMA public FROM PUBLIC; SET ROLE pg_monitor")
    with pytest.raises(BadInput, match="owner of the database"):
        await migrate(connection)
    with pytest.raises(psycopg.errors.UndefinedTable):
        await connection.execute("TABLE procrastinate_jobs")
