"""A Gitea on loopback that calls nothing outside, and that leaves nothing behind."""

import os
import pwd
import secrets
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from integrations.git.process import NOT_FOUND
from integrations.tools import PROVIDED
from review.errors import BadInput, TercetError

ADMIN = "site-admin"
START_SECONDS = 120
CONFIG = """\
APP_NAME = Tercet demo
RUN_USER = {user}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
[service]
DISABLE_REGISTRATION = true
[openid]
ENABLE_OPENID_SIGNIN = false
[webhook]
ALLOWED_HOST_LIST = loopback
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
; Nothing here outlives the demo, so nothing is indexed, queued on disk or synced.
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[git.config]
core.fsync = none
receive.autogc = false
maintenance.auto = false
fetch.writeCommitGraph = false
[log]
LEVEL = Warn
"""


@dataclass(frozen=True)
class Site:
    url: str
    password: str
    """The password of every account on it."""

    def call(self, login: str, method: str, path: str, **body: object) -> httpx.Response:
        """Calls the API as that account."""
        auth, url = (login, self.password), f"{self.url}/api/v1{path}"
        try:
            return httpx.request(method, url, json=body, auth=auth, timeout=60, trust_env=False).raise_for_status()
        except httpx.HTTPError as error:
            raise TercetError(f"The demo's Gitea failed at {method} {path} ({type(error).__name__}).") from None

    def add_account(self, login: str) -> None:
        account = {"username": login, "email": f"{login}@example.invalid", "password": self.password}
        self.call(ADMIN, "POST", "/admin/users", **account, must_change_password=False)

    def new_token(self, login: str, *scopes: str) -> str:
        made = self.call(login, "POST", f"/users/{login}/tokens", name=secrets.token_hex(4), scopes=scopes)
        return str(made.json()["sha1"])


def find_gitea() -> str:
    if found := shutil.which("gitea") or shutil.which("gitea", path=PROVIDED):
        return found
    raise BadInput("The `gitea` program was not found. Run `scripts/provide gitea`, or put it on the PATH.")


@contextmanager
def private_gitea() -> Iterator[Site]:
    program = find_gitea()
    with TemporaryDirectory(prefix="tercet-gitea-", ignore_cleanup_errors=True) as name:
        installation = _Installation(Path(name), program)
        site = Site(installation.configure(), secrets.token_hex(6))
        installation.run("migrate")
        # Gitea chooses this password, since other users can see a process's arguments.
        account = ("--username", ADMIN, "--email", f"{ADMIN}@example.invalid", "--must-change-password=false")
        said = installation.run("admin", "user", "create", "--admin", "--random-password", *account)
        with installation.start("web") as process:
            installation.wait_until_up(process, site.url)
            first = Site(site.url, said.partition("password is '")[2].partition("'\n")[0])
            first.call(ADMIN, "PATCH", f"/admin/users/{ADMIN}", login_name=ADMIN, password=site.password)
            yield site


class _Installation:
    """Gitea in one folder. It refuses to run as root, so root runs a copy of it as `nobody`."""

    def __init__(self, folder: Path, program: str) -> None:
        self._folder, self._log, self._is_root = folder, folder / "output.log", os.geteuid() == 0
        self._user = pwd.getpwnam("nobody") if self._is_root else pwd.getpwuid(os.geteuid())
        self._program = shutil.copy(program, folder) if self._is_root else program

    def configure(self) -> str:
        """Writes the settings, and returns the address at which Gitea will listen."""
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        config = self._folder / "app.ini"
        config.write_text(CONFIG.format(user=self._user.pw_name, port=port), encoding="utf-8")
        for path in (self._folder, config) if self._is_root else ():
            os.chown(path, self._user.pw_uid, self._user.pw_gid)
        return f"http://127.0.0.1:{port}"

    def run(self, *arguments: str) -> str:
        with self.start(*arguments) as process:
            if process.wait():
                raise self._failure()
        return self._log.read_text(encoding="utf-8", errors="replace")

    @contextmanager
    def start(self, *arguments: str) -> Iterator[subprocess.Popen[bytes]]:
        if not (git := shutil.which("git")):
            raise BadInput(NOT_FOUND)
        path = os.pathsep.join([str(Path(git).parent), os.defpath])
        try:
            with self._log.open("wb") as log:
                process = subprocess.Popen(
                    [self._program, "--work-path", self._folder, "--config", self._folder / "app.ini", *arguments],
                    cwd=self._folder,
                    env={"PATH": path, "HOME": str(self._folder), "USER": self._user.pw_name, "GOGC": "400"},
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    user=self._user.pw_uid if self._is_root else None,
                    group=self._user.pw_gid if self._is_root else None,
                    extra_groups=[] if self._is_root else None,
                    start_new_session=True,  # Ctrl-C must stop the daemon before it stops the daemon's forge.
                )
        except OSError as error:
            raise BadInput(f"Cannot run {self._program}: {error.strerror}. Install Gitea again.") from None
        try:
            yield process
        finally:
            process.kill()
            process.wait()

    def wait_until_up(self, process: subprocess.Popen[bytes], url: str) -> None:
        deadline = time.monotonic() + START_SECONDS
        while process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.HTTPError):
                if httpx.get(f"{url}/api/healthz", trust_env=False).is_success:
                    return
            time.sleep(0.2)
        raise self._failure()

    def _failure(self) -> TercetError:
        last = self._log.read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2]
        return TercetError(f"Gitea did not start ({last or 'it gave no reason'}). Check that it is 1.25 or later.")
