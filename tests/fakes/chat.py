"""A Slack-compatible webhook on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer


class FakeChat(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/hooks/the-secret-part"
        self.messages, self.down = [], False

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        text = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["text"]
        if not self.server.down:
            self.server.messages.append(text)
        self.send_response(503 if self.server.down else 200)
        self.end_headers()

    def log_message(self, *_):
        pass
