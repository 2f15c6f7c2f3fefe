"""The fake's HTTP server, its log of requests, and its injected faults."""

import json
import math
import re
import socket
import ssl
import sys
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from secrets import token_hex
from typing import Any
from urllib.parse import unquote

from tests.fakes.drip import Drip
from tests.fakes.github.accounts import App
from tests.fakes.github.calls import Account, Reply
from tests.fakes.github.gateway import GIT_PATH, serve
from tests.fakes.github.state import Repo


@dataclass
class Request:
    method: str
    path: str
    query: str
    headers: dict = field(repr=False)
    body: Any = field(repr=False)
    """Parsed, if it was JSON."""
    status: int | None = None
    """None if the connection was cut."""


@dataclass
class Interception:
    method: str
    pattern: str
    times: float
    answer: Callable


class FakeGitHub:
    def __init__(self, folder, *, login="tercet", prefix="", rate_limit=5000, tls=None):
        """A `prefix` of "/api/v3" makes it an Enterprise Server. A `rate_limit` of None turns the limit off."""
        self.folder, self.login, self.prefix, self.rate_limit = Path(folder).resolve(), login, prefix, rate_limit
        self.lock, self.tls = threading.RLock(), tls
        self.clock_ahead = timedelta()
        """How far its clock is ahead of this machine's."""
        self.damage = lambda item: item
        """From an item's JSON to what is sent instead. "NOT-UTF-8" in it is sent as such bytes."""
        self.next_id = count(1000).__next__
        self.repos, self.accounts, self.spent = {}, {}, Counter()
        self.requests = []
        self.app, self.organisations = None, {"acme"}
        self.keeps_refused_reviews = False
        """Leave a review's body behind when its comments are refused, as GitHub does on some large diffs."""
        self.has_merge_queues = True
        """An Enterprise Server before 3.12 has none."""
        self.token = self.issue_token(login)
        self._interceptions = []

    def __enter__(self):
        self._server = Server(self)
        self.web_url = f"{'https' if self.tls else 'http'}://127.0.0.1:{self._server.server_port}"
        self.url = self.web_url + self.prefix
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.stop()
        if self._server.crashes:
            raise self._server.crashes[0]

    @property
    def writes(self):
        """The REST requests that tried to change something."""
        sent = (request for request in self.requests if request.method != "GET")
        return [
            request
            for request in sent
            if not (GIT_PATH.fullmatch(request.path) or request.path.endswith(("/graphql", "/access_tokens")))
        ]

    def now(self):
        return datetime.now(UTC) + self.clock_ahead

    def timestamp(self, later=timedelta()):
        return f"{self.now() + later:%Y-%m-%dT%H:%M:%SZ}"

    def create(self, name, files, *, private=True):
        with self.lock:
            self.repos[name.lower()] = Repo(self, name, files, private)
            return self.repos[name.lower()]

    def issue_token(self, login, lacks=(), owner=None):
        """A login such as "app[bot]" gets an installation's token. `lacks` is like ["pull_requests=write"]."""
        # A person's token that is confined to one owner is a fine-grained one.
        prefix = "github_pat_" if owner and not login.endswith("[bot]") else ""
        token = f"{prefix}fake-token-{token_hex(8)}"
        self.accounts[token] = Account(login, frozenset(lacks), owner)
        return token

    def install_app(self, *owners, slug="tercet-app"):
        self.app = App(self, slug, owners)
        return self.app

    def revoke(self, token):
        del self.accounts[token]

    def fail(self, method, path_regex, status, times=1, stored=False, headers=None, message=None):
        """Fail the next matching requests, after carrying them out if `stored`. A status of None cuts the line."""

        def answer(request):
            if stored:
                serve(self, request)
            return status and Reply(status, {"message": message or HTTPStatus(status).phrase}, headers)

        self._interceptions.append(Interception(method, path_regex, times, answer))

    def drip(self, method, path_regex, *, from_the_start=False, every=0.05):
        """Send each matching answer a byte at a time, without end: its body, or even its headers."""
        self._interceptions.append(
            Interception(method, path_regex, math.inf, lambda request: Drip(from_the_start, every))
        )

    def after(self, method, path_regex, action):
        """Run `action` once, between carrying out a matching request and answering it."""

        def answer(request):
            reply = serve(self, request)
            action()
            return reply

        self._interceptions.append(Interception(method, path_regex, 1, answer))

    def answer(self, request):
        interception = self._claim(request)
        reply = interception.answer(request) if interception else serve(self, request)
        request.status = reply and reply.status
        self.requests.append(request)
        return reply

    def _claim(self, request):
        with self.lock:
            for interception in self._interceptions:
                if (
                    interception.times > 0
                    and interception.method == request.method
                    and re.search(interception.pattern, request.path)
                ):
                    interception.times -= 1
                    return interception
        return None


class Server(ThreadingHTTPServer):
    daemon_threads = False
    request_queue_size = 128

    def __init__(self, github):
        super().__init__(("127.0.0.1", 0), Handler)
        self.github, self.connections, self.crashes = github, set(), []
        if github.tls:
            self.socket = github.tls.wrap_socket(self.socket, server_side=True)

    def process_request(self, request, client_address):
        self.connections.add(request)
        super().process_request(request, client_address)

    def close_request(self, request):
        self.connections.discard(request)
        super().close_request(request)

    def handle_error(self, request, client_address):
        # A killed client is ordinary. A bug in the fake must not pass for an outage.
        if not isinstance(error := sys.exception(), ConnectionError | ssl.SSLError):
            self.crashes.append(error)

    def stop(self):
        self.shutdown()
        for connection in list(self.connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def respond(self):
        path, _, query = self.path.partition("?")
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = self.read_body() or None
        if body and "json" in headers.get("content-type", ""):
            with suppress(ValueError):
                body = json.loads(body)
        reply = self.server.github.answer(Request(self.command, unquote(path), query, headers, body))
        if isinstance(reply, Drip):
            reply.send(self.wfile)
        elif reply:
            self.send(reply)
        else:
            self.close_connection = True

    do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = respond

    def read_body(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            length = int(self.headers.get("Content-Length", 0))
            if len(body := self.rfile.read(length)) < length:
                raise ConnectionAbortedError
            return body
        chunks = []
        while size := int(self.rfile.readline() or b"0", 16):
            chunks.append(self.rfile.read(size + 2)[:size])
        self.rfile.readline()
        return b"".join(chunks)

    def send(self, reply):
        body = json.dumps(reply.body).encode() if isinstance(reply.body, dict | list) else reply.body or b""
        standard = {"Content-Type": "application/json; charset=utf-8", "Content-Length": len(body)}
        self.send_response(reply.status)
        for name, value in (standard | (reply.headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def date_time_string(self, timestamp=None):
        return super().date_time_string(self.server.github.now().timestamp())

    def log_message(self, *_):
        pass
