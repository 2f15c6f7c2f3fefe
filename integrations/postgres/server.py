"""Creates, starts and stops one PostgreSQL server. Its caller lets one process at a time do so."""

import hashlib
import os
import pwd
import re
import shlex
import shutil
import signal
import stat
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from psycopg import pq

from integrations.locks import is_locked, locked
from integrations.postgres.programs import Programs, find_programs
from review.errors import BadInput, TercetError

TIMEOUT_SECONDS = 60
SOCKET = ".s.PGSQL.5432"
# A socket's whole path holds about 100 bytes, and libpq reads a comma as a list of hosts.
FITS_A_SOCKET = re.compile(r"[\w ./-]{1,85}", re.ASCII)


class Server:
    """Only the owner may enter `folder`, and the socket is in it, so the server asks for no password."""

    def __init__(self, folder: Path, *, durable: bool) -> None:
        self._durable = durable
        self._root = folder / "server"
        self._log = folder / "server.log"
        # Every process of the server inherits this lock. Unlike a pid, it is never reused or left behind.
        self._alive_lock = folder / "server.lock"
        self._address = self._root
        if not FITS_A_SOCKET.fullmatch(str(self._root)):
            digest = hashlib.sha256(bytes(self._root)).hexdigest()[:16]
            self._address = Path(f"/tmp/tercet-{os.geteuid()}", digest)
        self.url = f"postgresql://tercet@/postgres?host={quote(str(self._address))}&port=5432"

    def start(self) -> None:
        """Returns once the server accepts connections, whatever state it was in."""
        self._link_address()
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while is_locked(self._alive_lock):
            if pq.PGconn.ping(self.url.encode()) == pq.Ping.OK:
                return
            self._wait(deadline, "accept connections")
        self._root.mkdir(mode=0o700, exist_ok=True)
        if os.geteuid() == 0 and self._root.stat().st_uid == 0:
            os.chown(self._root, *_unprivileged_account())
        version = self._root / "data" / "PG_VERSION"
        programs = find_programs(version.read_text().strip() if version.exists() else None)
        with locked(self._alive_lock) as alive_lock, self._reachable_root() as (root, handles):
            if not version.parent.exists():
                self._create(programs, root, (alive_lock, *handles))
            self._launch(programs, root, (alive_lock, *handles))

    def stop(self) -> None:
        if is_locked(self._alive_lock):
            with suppress(FileNotFoundError, ProcessLookupError):
                pid = (self._root / "data" / "postmaster.pid").read_text().split()[0]
                os.kill(int(pid), signal.SIGINT)
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while is_locked(self._alive_lock):
            self._wait(deadline, "stop")
        if self._address != self._root:
            self._address.unlink(missing_ok=True)

    def _create(self, programs: Programs, root: Path, handles: tuple[int, ...]) -> None:
        shutil.rmtree(self._root / "draft", ignore_errors=True)
        options = ["--username=tercet", "--auth-local=trust", "--auth-host=reject", "--encoding=UTF8", "--locale=C"]
        if not self._durable:
            options.append("--no-sync")
        self._run(programs.folder / "initdb", options, root / "draft", handles)
        (self._root / "draft").rename(self._root / "data")

    def _launch(self, programs: Programs, root: Path, handles: tuple[int, ...]) -> None:
        # PostgreSQL would take a zombie, or a stranger with the old pid, for a living server.
        for leftover in ("data/postmaster.pid", f"{SOCKET}.lock"):
            (self._root / leftover).unlink(missing_ok=True)
        settings = ["--listen_addresses=", "--port=5432", f"--unix_socket_directories={root}"]
        if not self._durable:
            settings.append("--fsync=off")
        options = ["start", "--silent", f"--timeout={TIMEOUT_SECONDS}", "-o", shlex.join(settings)]
        self._run(programs.folder / "pg_ctl", options, root / "data", handles)

    def _run(self, program: Path, options: list[str], data: Path, handles: tuple[int, ...]) -> None:
        owner, as_root = self._root.stat(), os.geteuid() == 0
        with self._log.open("ab") as log:
            finished = subprocess.run(
                [program, *options],
                env={"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC", "PGDATA": str(data)},
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=handles,
                start_new_session=True,
                user=owner.st_uid if as_root else None,
                group=owner.st_gid if as_root else None,
                extra_groups=[] if as_root else None,
            )
        if finished.returncode:
            causes = re.findall(r"(?:FATAL|PANIC|error): +(.+)", self._log.read_text(errors="replace")[-2000:])
            cause = causes[-1] if causes else f"{program.name} failed"
            raise TercetError(f"The private database did not start: {cause}.\nSee {self._log}.")

    @contextmanager
    def _reachable_root(self) -> Iterator[tuple[Path, tuple[int, ...]]]:
        """The path by which the server reaches its folder, and the descriptors that the path needs.

        PostgreSQL refuses root, and its stand-in may not cross root's folders. Handing it the open
        folder keeps the data in the home and leaves the permissions of every parent as they are.
        """
        if os.geteuid() != 0:
            yield self._address, ()
            return
        handle = os.open(self._root, os.O_RDONLY | os.O_DIRECTORY)
        try:
            path = Path(f"/proc/self/fd/{handle}")
            if not path.exists():
                raise BadInput("The private database runs as root only on Linux. Run Tercet as an ordinary user.")
            yield path, (handle,)
        finally:
            os.close(handle)

    def _link_address(self) -> None:
        if self._address == self._root:
            return
        links = self._address.parent
        links.mkdir(mode=0o700, exist_ok=True)
        found = links.lstat()
        if found.st_uid != os.geteuid() or not stat.S_ISDIR(found.st_mode) or found.st_mode & 0o077:
            raise BadInput(f"{links} is not a private folder of yours. Remove it, or choose a shorter TERCET_HOME.")
        if not self._address.is_symlink():
            self._address.symlink_to(self._root)

    def _wait(self, deadline: float, action: str) -> None:
        if time.monotonic() > deadline:
            raise TercetError(f"The private database did not {action} in {TIMEOUT_SECONDS} s. See {self._log}.")
        time.sleep(0.02)


def _unprivileged_account() -> tuple[int, int]:
    for name in ("postgres", "nobody"):
        with suppress(KeyError):
            account = pwd.getpwnam(name)
            return account.pw_uid, account.pw_gid
    raise BadInput("PostgreSQL refuses root, and there is no user `postgres` or `nobody`. Run as an ordinary user.")
