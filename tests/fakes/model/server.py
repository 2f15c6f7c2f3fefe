"""The fake's state and its HTTP server."""

import json
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.fakes.model import billing, rules, stream
from tests.fakes.model.dialects import Messages, dialect
from tests.fakes.model.script import Call, Error, Raw, Silence, Stop, default


class FakeModel:
    def __init__(self, tls=None):
        self._tls = tls
        self.key = "fake-model-key"
        self.calls = []
        self.context_tokens = 1_000_000
        self.retired = set()
        self.takes_tools = self.counts_tokens = True
        """Not every OpenAI-compatible server does."""
        self.old_chat_server = None
        """One from before `max_completion_tokens` either "ignores" that field or "refuses" it."""
        self.aliases = {}
        """The model behind an Azure deployment's name, a Bedrock ARN or a gateway's alias."""
        self.workspace = None
        """Set for a key that spans workspaces: the one that it may use."""
        self.policy_forbids_schemas = False
        """On Vertex."""
        self.thinking_tokens = 0
        """Before every answer and every request for tools."""
        self.prompt_cache = "works"
        """Or it always "misses", and so bills a write each time, or there is "none"."""
        self.delay = 0.0
        """Seconds between the first event and the answer."""
        self.first_event_delay = 0.0
        """Seconds before the first event, during which other requests cannot read this one's cache write."""
        self._scripts = {}
        self._cache = set()
        self._refused = {}
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._connections = set()
        self._faults = []

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.model = self
        if self._tls:
            self._server.socket = self._tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if self._tls else 'http'}://127.0.0.1:{self._server.server_address[1]}"
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._thread.join()
        for connection in list(self._connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        self._server.server_close()
        # A script that raised looked like an outage to the client, which a test might take for a pass.
        if self._faults:
            raise self._faults[0]

    def on(self, role, answer):
        """Script a role, or with "*" every role that has no script. A list's last answer repeats."""
        self._scripts[role] = list(answer) if isinstance(answer, list) else [answer]

    def expire_cache(self):
        self._cache.clear()

    def billed_input(self):
        """Input so far, in tokens at the base price."""
        usages = [call.usage for call in self.calls]
        return sum(billing.uncached(u) + 1.25 * u.cache_write_tokens + 0.1 * u.cache_read_tokens for u in usages)

    def cost(self):
        return sum(billing.dollars(call.model, call.usage) for call in self.calls)

    def behind(self, name):
        return self.aliases.get(name, name)

    def _refusal(self, call, wire, path, headers):
        if type(wire) is Messages and path.partition("?")[0] != wire.path:
            return Error(404)
        if wire.keys(headers) != {self.key}:
            return Error(401, message="invalid API key")
        if self.workspace and not (workspace := headers["anthropic-workspace-id"]):
            cause = "anthropic-workspace-id is required when authenticating with an identity-linked API key"
            return Error(400, message=f"{cause}; send the id of the workspace this request acts in.")
        if self.workspace and workspace != self.workspace:
            return Error(404, message=f"Workspace `{workspace}` not found.")
        if call.model in self.retired:
            return Error(404, message=f"model: {call.model}")
        try:
            rules.check(call.body, self.behind(call.model))
        except (rules.Invalid, KeyError, TypeError, AttributeError) as fault:
            return Error(400, message=str(fault))
        if not call.body.get("stream"):
            return Error(400, message="stream: this fake only streams")
        return None

    def _answer(self, call, size):
        if size > self.context_tokens:
            return Error(400, message=f"prompt is too long: {size} tokens > {self.context_tokens} maximum")
        # A conversation that goes on after a refusal is refused again.
        if len(call.body["messages"]) > 1 and (refusal := self._refused.get((call.shared, call.task))):
            return refusal
        with self._lock:
            script = self._scripts.get(call.role) or self._scripts.get("*") or [default]
            answer = script.pop(0) if len(script) > 1 else script[0]
        try:
            while callable(answer):
                answer = answer(call)
        except Exception as fault:
            self._faults.append(fault)
            return Error(500, message=f"the script raised {fault!r}")
        self._refused[call.shared, call.task] = (
            answer if isinstance(answer, Stop) and answer.reason == "refusal" else None
        )
        return default(call) if answer is None else answer


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        connections = self.server.model._connections
        connections.add(self.connection)
        try:
            with suppress(ConnectionError):
                super().handle()
        finally:
            connections.discard(self.connection)

    def log_message(self, *_):
        pass

    def do_POST(self):
        model = self.server.model
        length = int(self.headers["content-length"])
        sent = self.rfile.read(length)
        if len(sent) < length:
            raise ConnectionAbortedError
        call = Call(json.loads(sent))
        model.calls.append(call)
        self.wire = dialect(model, self.path)
        try:
            call.body = self.wire.read(call.body)
        except rules.Invalid as fault:
            return self._fail(call, Error(400, message=str(fault)))
        if refusal := model._refusal(call, self.wire, self.path, self.headers):
            return self._fail(call, refusal)
        prompt = billing.prefixes(call.body)
        usage, written = billing.bill(prompt, model._cache if model.prompt_cache == "works" else ())
        if model.prompt_cache == "none":
            usage = usage.but(cache_write_tokens=0)
        answer = model._answer(call, usage.input_tokens)
        if isinstance(answer, Raw):
            return self._send(200, answer.content_type, answer.body)
        if isinstance(answer, Error) and not answer.in_stream:
            return self._fail(call, answer)
        call.usage = usage
        model._closing.wait(model.first_event_delay)
        model._cache.update(written)
        return self._stream(call, answer)

    def _stream(self, call, answer):
        self.send_response(200)
        self.send_header("content-type", self.wire.content_type)
        self.send_header("transfer-encoding", "chunked")
        self.end_headers()
        self._emit(call, [*stream.opening(call), {"type": "ping"}])
        if self.server.model._closing.wait(self.server.model.delay):
            raise ConnectionAbortedError
        if isinstance(answer, Error):
            call.status, events = answer.status, [stream.failure(answer)]
        else:
            events, used = stream.answering(answer, call.body["max_tokens"], self.server.model.thinking_tokens)
            call.usage = call.usage.but(output_tokens=used)
        if isinstance(answer, Silence):
            self._emit(call, events)
            self.server.model._closing.wait()
            raise ConnectionAbortedError
        self._emit(call, events, end=b"0\r\n\r\n")

    def _emit(self, call, events, end=b""):
        data = self.wire.encode(events, call)
        self.wfile.write((b"%x\r\n%s\r\n" % (len(data), data) if data else b"") + end)

    def _fail(self, call, error):
        call.status = error.status
        self._send(error.status, "application/json", json.dumps(self.wire.failure(error)), error.retry_after)

    def _send(self, status, content_type, text, retry_after=None):
        data = text.encode()
        self.send_response(status)
        self.send_header("content-type", content_type)
        self.send_header("content-length", str(len(data)))
        if retry_after is not None:
            self.send_header("retry-after", str(retry_after))
        self.end_headers()
        self.wfile.write(data)
