import os
import signal
import stat
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest

from integrations.postgres import programs
from integrations.postgres.cluster import Cluster
from integrations.postgres.database import open_database
from review.errors import BadInput

VISITOR = """
import pathlib, sys
from integrations.postgres.cluster import Cluster
cluster = Cluster(pathlib.Path(sys.argv[1]), durable=False)
cluster.attach()
try:
    print("in", flush=True)
    sys.stdin.read()
finally:
    cluster.detach()
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Too long for a socket, awkward for a shell, and closed to other users."""
    return tmp_path_factory.mktemp("closed") / ("it's $HOME, é " + "long " * 20 + "home")


@contextmanager
def visitor(home):
    command = [sys.executable, "-c", VISITOR, home]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=Path(__file__).parents[3], start_new_session=True, **pipes) as process:
        yield process


def ask(home, sql):
    with psycopg.connect(Cluster(home).url) as connection:
        return connection.execute(sql).fetchone()[0]


def server_pid(home):
    file = home / "postgres/server/data/postmaster.pid"
    return int(file.read_text().split()[0]) if file.exists() else None


def test_the_server_runs_until_the_last_one_leaves_even_past_ctrl_c(home):
    with visitor(home) as first, visitor(home) as second:
        assert first.stdout.readline() == second.stdout.readline() == b"in\n"
        pid = server_pid(home)
        assert os.getpgid(pid) not in (first.pid, second.pid)
        os.killpg(first.pid, signal.SIGINT)
        first.stdin.close()
        first.wait()

        assert server_pid(home) == pid
        assert ask(home, "SHOW listen_addresses") == ""
        assert ask(home, "SHOW server_encoding") == "UTF8"
        assert {stat.S_IMODE(path.stat().st_mode) for path in (home / "postgres", home.parent)} == {0o700}
    assert server_pid(home) is None


def test_the_server_of_a_killed_process_is_taken_over_and_stopped(home):
    with visitor(home) as killed:
        killed.stdout.readline()
        killed.kill()
    orphan = server_pid(home)
    with visitor(home) as heir:
        heir.stdout.readline()
        assert server_pid(home) == orphan
    assert server_pid(home) is None


async def test_a_killed_server_comes_back_with_its_data(home):
    async with open_database(None, home, connections=1) as database:
        await database.run("CREATE TABLE kept AS SELECT 1 AS one")
        killed = server_pid(home)
        async with database.transaction() as session:
            backend = (await session.row("SELECT pg_backend_pid() AS pid"))["pid"]
        os.kill(killed, signal.SIGKILL)
        os.kill(backend, signal.SIGKILL)

        assert await database.rows("SELECT * FROM kept") == [{"one": 1}]
        assert server_pid(home) != killed
    assert server_pid(home) is None


async def test_data_of_another_major_version_is_named_and_left_alone(tmp_path):
    version = tmp_path / "postgres/server/data/PG_VERSION"
    version.parent.mkdir(parents=True)
    version.write_text("9.6\n")
    with pytest.raises(BadInput, match=r"made by PostgreSQL 9\.6, but this machine has PostgreSQL \d+"):
        async with open_database(None, tmp_path):
            pass
    assert version.read_text() == "9.6\n"


async def test_a_home_that_is_a_file_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(BadInput, match=r"file/postgres: Not a directory"):
        async with open_database(None, tmp_path / "file"):
            pass


def test_missing_programs_are_named(monkeypatch, tmp_path):
    monkeypatch.setattr(programs, "_folders", lambda: [tmp_path])
    with pytest.raises(BadInput, match="not installed"):
        programs.find_programs()


async def test_a_wrong_password_is_named_but_never_shown(home):
    async with open_database(None, home) as database:
        await database.run("CREATE ROLE guarded LOGIN PASSWORD 'right'")
        rules = home / "postgres/server/data/pg_hba.conf"
        rules.write_text("local all guarded scram-sha-256\n" + rules.read_text())
    async with open_database(None, home) as database:
        with pytest.raises(BadInput, match="refused the user or the password") as caught:
            async with open_database(database.url.replace("//tercet@", "//guarded:hunter2@"), home):
                pass
    assert "hunter2" not in str(caught.value)
