"""The console, served for one test, and clients for it."""

import asyncio
import re
import threading
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager

import httpx
import pytest

from service.daemon.app import open_daemon
from service.settings import load
from service.web.app import build_app
from service.web.server import serving


class Console:
    """The console of a replica that does no work, so that a test says when a worker acts."""

    def __init__(self, daemon, url, stack):
        self.daemon, self.url, self._stack = daemon, url, stack

    def token(self, name, role="decide"):
        return self.daemon("token", "create", name, "--role", role).out.strip()

    def client(self, **options):
        return self._stack.enter_context(httpx.Client(base_url=self.url, trust_env=False, timeout=60, **options))

    def api(self, token):
        return self.client(headers={"Authorization": f"Bearer {token}"})

    def signed_in(self, token):
        client = self.client(follow_redirects=True)
        client.csrf = re.search(r'name="csrf" value="(\w+)"', client.post("/sign-in", data={"token": token}).text)[1]
        client.submit = lambda path, **fields: client.post(path, data={"csrf": client.csrf} | fields)
        return client


@contextmanager
def served(settings):
    port, stop = Future(), threading.Event()

    async def serve():
        try:
            async with open_daemon(settings) as daemon, serving(build_app(daemon), "127.0.0.1", 0) as listening:
                port.set_result(listening)
                await asyncio.to_thread(stop.wait)
        except Exception as error:
            port.set_exception(error)

    thread = threading.Thread(target=asyncio.run, args=[serve()])
    thread.start()
    try:
        yield f"http://127.0.0.1:{port.result()}"
    finally:
        stop.set()
        thread.join()


@pytest.fixture
def console(daemon, monkeypatch):
    for name, value in daemon.env.items():
        monkeypatch.setenv(name, str(value))
    with served(load({})) as url, ExitStack() as stack:
        yield Console(daemon, url, stack)
