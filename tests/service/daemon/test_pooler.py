"""Tercet behind a real PgBouncer in transaction mode, with fewer server connections than clients."""

import asyncio
import shlex
from contextlib import contextmanager

import psycopg
import pytest

from integrations.postgres.database import open_database
from integrations.postgres.migrate import MIGRATIONS
from review.errors import BadInput
from tests.fakes.model import report
from tests.fakes.tls import Authority
from tests.pgbouncer import PASSWORD, pgbouncer
from tests.stories import BUG, BUGGY, INJECTION, VULNERABLE, threads
from tests.tester import eventually

TIMEOUT = "SHOW idle_in_transaction_session_timeout"


def test_the_demo_passes_from_an_empty_database(tercet, empty_database_url):
    with pgbouncer(empty_database_url) as url:
        tercet.env["TERCET_DATABASE_URL"] = url

        demo = tercet("demo", ANTHROPIC_API_KEY="")

        assert (demo.code, demo.err) == (0, "")
        verdicts = {review["branch"]: review["verdict"] for review in tercet("list", "--json").json}
        assert verdicts == {"receipts": "APPROVE", "coupons": "REQUEST_CHANGES", "backups": "NEEDS_HUMAN"}
        words = shlex.split(demo.out.splitlines()[-1])
        assert "is done: REQUEST_CHANGES" in tercet(*words[words.index("resume") :]).out


def test_two_replicas_start_at_once_and_review_each_change_once(daemon, repo, model, empty_database_url):
    model.on("quality", report(BUG))
    pulls = [repo.open_pull(BUGGY | {"notes.py": f"NUMBER = {number}\n"}) for number in range(4)]
    with pgbouncer(empty_database_url) as url:
        replicas = [daemon.start("serve", TERCET_DATABASE_URL=url) for _ in range(2)]
        for replica in replicas:
            daemon.address(replica)

        eventually(lambda: [row[0] for row in rows(url, "SELECT status FROM reviews")] == ["done"] * 4)

        for replica in replicas:
            replica.terminate()
        assert [replica.wait(60) for replica in replicas] == [0, 0]
    assert [len(threads(pull)) for pull in pulls] == [1] * 4
    assert not [line for replica in replicas for line in replica.log.read_text().splitlines() if '"error"' in line]


def test_one_server_connection_is_enough_to_pause_and_to_answer(daemon, repo, model, database_url):
    model.on("security", report(INJECTION, score=1))
    pull = repo.open_pull(VULNERABLE)
    with pgbouncer(database_url, servers=1) as url:
        daemon.env["TERCET_DATABASE_URL"] = url
        daemon.poll()
        paused = daemon.show(pull)

        assert daemon("resume", paused["id"], "request-changes").code == 0
        daemon.poll()

        assert (paused["verdict"], daemon.show(pull)["verdict"]) == ("NEEDS_HUMAN", "REQUEST_CHANGES")


@pytest.mark.parametrize("servers", [1, 2])
async def test_replicas_migrate_once_and_leave_no_lock(empty_database_url, tmp_path, servers):
    async def start(url):
        async with open_database(url, tmp_path) as database:
            return database.applied

    with pgbouncer(empty_database_url, servers=servers) as url:
        applied = await asyncio.wait_for(asyncio.gather(start(url), start(url), start(url)), 60)

        everything = ["procrastinate", "langgraph", *(path.stem for path in MIGRATIONS.glob("*.sql"))]
        assert sorted(name for names in applied for name in names) == sorted(everything)
        ours = "database = (SELECT oid FROM pg_database WHERE datname = current_database())"
        assert rows(url, f"SELECT FROM pg_locks WHERE locktype = 'advisory' AND {ours}") == []


async def test_a_repeated_query_follows_its_client_from_session_to_session(database_url, tmp_path):
    with pgbouncer(database_url) as url:
        async with open_database(url, tmp_path, connections=1) as database:
            fill(url)
            sessions = set()
            for _ in range(20):
                sessions.add((await database.row("SELECT pg_backend_pid() AS pid, %(one)s", one=1))["pid"])
                await database.ping()
                rows(url, "SELECT")
        assert len(sessions) == 2


async def test_every_transaction_has_its_timeout_and_other_clients_do_not(database_url, tmp_path):
    with pgbouncer(database_url) as url:
        async with (
            open_database(url, tmp_path) as database,
            database.transaction() as first,
            database.transaction() as second,
        ):
            limits = [value for session in (first, second) for value in (await session.row(TIMEOUT)).values()]
        assert limits == ["45s", "45s"]
        assert [rows(url, TIMEOUT) for _ in range(2)] == [[("0",)]] * 2


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        (PASSWORD, "other", "refused the user or the password"),
        ("//tercet", "//stranger", "refused the user or the password"),
        ("/shop", "/missing", "has no such database"),
        ("/shop", "/shop?options=-c%20statement_timeout%3D5s", "ALTER ROLE"),
    ],
)
async def test_a_refusal_by_the_pooler_is_named(database_url, tmp_path, right, wrong, cause):
    with pgbouncer(database_url) as url, pytest.raises(BadInput, match=cause):
        async with open_database(url.replace(right, wrong), tmp_path):
            pass


@pytest.mark.parametrize(
    ("certificate", "trusted", "cause"),
    [
        ({}, "missing.pem", "authority's file is missing.*\n.*sslrootcert=FILE"),
        ({}, "server.key", "authority's file is missing or unreadable.*\n.*sslrootcert=FILE"),
        ({}, "other/authority.pem", "private certificate authority.*\n.*sslrootcert=FILE"),
        ({"expired": True}, "authority.pem", "or expired"),
        ({"address": "127.0.0.2"}, "authority.pem", "for another host name"),
    ],
)
async def test_a_refused_certificate_names_its_cause(database_url, tmp_path, certificate, trusted, cause):
    (tmp_path / "other").mkdir()
    (tmp_path / "server.key").write_text("no certificate")
    Authority(tmp_path / "other")
    with behind_tls(database_url, tmp_path, **certificate) as url, pytest.raises(BadInput, match=cause):
        async with open_database(f"{url}&sslrootcert={tmp_path / trusted}", tmp_path):
            pass


async def test_a_private_authority_is_trusted_once_the_url_names_it(database_url, tmp_path):
    with behind_tls(database_url, tmp_path) as url:
        async with open_database(f"{url}&sslrootcert={tmp_path}/authority.pem", tmp_path) as database:
            assert await database.has_table("reviews")


@contextmanager
def behind_tls(database_url, folder, **certificate):
    Authority(folder).context(**certificate)
    files = {"server.pem": (folder / "server.pem").read_text()}
    tls = {"client_tls_sslmode": "require", "client_tls_cert_file": "server.pem", "client_tls_key_file": "server.pem"}
    with pgbouncer(database_url, files=files, **tls) as url:
        yield f"{url}?sslmode=verify-full"


def rows(url, query):
    with psycopg.connect(url, autocommit=True) as connection:
        return connection.execute(query).fetchall()


def fill(url):
    """Has the pooler open both of its server connections."""
    with psycopg.connect(url) as first, psycopg.connect(url) as second:
        first.execute("SELECT")
        second.execute("SELECT")
