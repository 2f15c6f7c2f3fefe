"""A real PgBouncer in transaction mode, in front of the tests' PostgreSQL."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from psycopg.conninfo import conninfo_to_dict

from integrations.tools import PROVIDED
from tests.tester import eventually

PASSWORD = "hunter2"
CONFIG = """
[databases]
shop = host={host} dbname={dbname} user=tercet
[pgbouncer]
pool_mode = transaction
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
; Each transaction gets the server connection that has rested longest, so no client keeps one by luck.
server_round_robin = 1
"""


@contextmanager
def pgbouncer(database_url, *, servers=2, files=None, **settings):
    """Yields a URL whose clients share that many server connections. `files` are written beside the settings."""
    program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path=f"/usr/sbin:{PROVIDED}")
    if not program:
        pytest.skip("NOT RUN THROUGH PGBOUNCER. Run `scripts/provide pgbouncer`.")
    database = conninfo_to_dict(database_url)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with TemporaryDirectory() as name, _way_in(Path(database["host"])) as (host, options):
        folder = Path(name)
        config = CONFIG.format(host=host, dbname=database["dbname"], port=port) + "".join(
            f"{key} = {value}\n" for key, value in {"default_pool_size": servers, **settings}.items()
        )
        for file, text in {"pgbouncer.ini": config, "users": f'"tercet" "{PASSWORD}"\n', **(files or {})}.items():
            (folder / file).write_text(text)
        for path in (folder, *folder.iterdir()) if "user" in options else ():
            os.chown(path, options["user"], -1)
        log = folder / "log"
        with log.open("wb") as output:
            process = subprocess.Popen([program, "pgbouncer.ini"], cwd=folder, stderr=output, **options)
        try:
            eventually(lambda: "process up" in log.read_text() or process.poll() is not None)
            assert process.poll() is None, log.read_text()
            yield f"postgresql://tercet:{PASSWORD}@127.0.0.1:{port}/shop"
        finally:
            process.kill()
            process.wait()


@contextmanager
def _way_in(sockets):
    """The path to PostgreSQL's socket, and the options for `Popen`.

    PgBouncer refuses root, so root runs it as the cluster's user, who reaches the folder only by a descriptor.
    """
    if os.geteuid() != 0:
        yield sockets, {}
        return
    handle, owner = os.open(sockets, os.O_RDONLY | os.O_DIRECTORY), sockets.stat()
    try:
        yield f"/proc/self/fd/{handle}", {"user": owner.st_uid, "group": owner.st_gid, "pass_fds": [handle]}
    finally:
        os.close(handle)
