"""The private cluster under a home: the first process in starts it, and the last one out stops it."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path

from integrations.locks import is_locked, locked
from integrations.postgres.server import Server
from review.errors import BadInput, TercetError

WATCH_SECONDS = 2


class Cluster:
    """One process's use of the cluster. Without `durable`, a power cut may lose the data."""

    def __init__(self, home: Path, *, durable: bool = True) -> None:
        self._folder = home.resolve() / "postgres"
        self._start_stop_lock = self._folder / "door.lock"
        self._users_lock = self._folder / "users.lock"
        self._server = Server(self._folder, durable=durable)
        self._held_locks = ExitStack()
        self._attached = False
        self.url = self._server.url

    def attach(self) -> None:
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if self._folder.stat().st_uid != os.geteuid():
                raise BadInput(f"{self._folder} belongs to another user. Run as that user, or set TERCET_HOME.")
            self._folder.chmod(0o700)
            with locked(self._start_stop_lock):
                self._held_locks.enter_context(locked(self._users_lock, shared=True))
                self._attached = True
                self._server.start()
        except OSError as error:
            raise BadInput(
                f"The private database cannot use {error.filename or self._folder}: {error.strerror}.\n"
                "Fix that, or set TERCET_HOME or TERCET_DATABASE_URL."
            ) from None

    def revive(self) -> None:
        """Starts the server again if it has died."""
        with locked(self._start_stop_lock):
            if self._attached:
                self._server.start()

    def detach(self) -> None:
        if not self._attached:
            return
        # If the home was deleted under us, the server notices and stops by itself.
        with self._held_locks, suppress(FileNotFoundError), locked(self._start_stop_lock):
            self._attached = False
            self._held_locks.close()
            if not is_locked(self._users_lock):
                self._server.stop()


@asynccontextmanager
async def private_cluster(home: Path) -> AsyncIterator[str]:
    """Yields the URL of the cluster under `home`, and keeps its server alive meanwhile."""
    cluster = Cluster(home)
    attaching = asyncio.create_task(asyncio.to_thread(cluster.attach))
    try:
        await asyncio.shield(attaching)
        watch = asyncio.create_task(_keep_alive(cluster))
        try:
            yield cluster.url
        finally:
            watch.cancel()
    finally:
        # A thread cannot be cancelled: let it finish, or it would start a server that nobody stops.
        await asyncio.gather(attaching, return_exceptions=True)
        await asyncio.to_thread(cluster.detach)


async def _keep_alive(cluster: Cluster) -> None:
    while True:
        await asyncio.sleep(WATCH_SECONDS)
        # Queries report the outage meanwhile, and the server's log has the cause.
        with suppress(TercetError, OSError):
            await asyncio.to_thread(cluster.revive)
