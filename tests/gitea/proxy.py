"""A reverse proxy that lists Tercet's requests, and can fail them or act between a request and its answer."""

import ssl
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

from tests.fakes.drip import Drip

HOP_BY_HOP = ("connection", "content-encoding", "content-length", "transfer-encoding")


class Proxy:
    def __init__(self, target, tls=None):
        self.requests = []
        self.down = False
        self.after = lambda request: None
        """Called with `METHOD /path` once Gitea has acted, and before Tercet hears of it."""
        self.instead = lambda request, response: response
        """Gives what Tercet gets in place of Gitea's answer: a response, or a `Drip`."""
        self._http = httpx.Client(base_url=target, timeout=60)
        forward = self._forward

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                with suppress(ConnectionError, ssl.SSLError):
                    forward(self)

            do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,)).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        self._http.close()

    def _forward(self, call):
        request = f"{call.command} {call.path.partition('?')[0]}"
        body = call.rfile.read(int(call.headers.get("content-length", 0)))
        self.requests.append(request)
        if self.down:
            response = httpx.Response(502, text="Bad Gateway")
        else:
            response = self._http.request(call.command, call.path, headers=call.headers.items(), content=body)
            self.after(request)
            response = self.instead(request, response)
        if isinstance(response, Drip):
            response.send(call.wfile)
        call.send_response_only(response.status_code)
        for name, value in response.headers.items():
            if name not in HOP_BY_HOP:
                call.send_header(name, value)
        call.send_header("content-length", len(response.content))
        call.end_headers()
        call.wfile.write(response.content)
