import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from langsmith.utils import get_env_var

from tests.stories import SOUND


class Sink(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.received.append(self.rfile.read(int(self.headers.get("content-length", 0))))
        self.send_response(200)
        self.send_header("content-length", "2")
        self.end_headers()
        self.wfile.write(b"{}")

    do_POST = do_PATCH = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def sink(daemon):
    with ThreadingHTTPServer(("127.0.0.1", 0), Sink) as server:
        server.received = []
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        daemon.env |= {"LANGSMITH_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "LANGSMITH_API_KEY": "dummy"}
        # LangSmith remembers the environment, which these commands share with other tests.
        get_env_var.cache_clear()
        yield server.received
        get_env_var.cache_clear()
        server.shutdown()


def test_only_tercets_own_setting_traces_and_runs_carry_the_review(daemon, repo, sink):
    from langchain_core.tracers.langchain import wait_for_all_tracers

    foreign = dict.fromkeys(("LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2", "LANGCHAIN_TRACING"), "true")
    first = repo.open_pull(SOUND)
    daemon.poll(**foreign)
    assert daemon.review("acme/shop#1", **foreign)["verdict"] == daemon.show(first)["verdict"] == "APPROVE"
    wait_for_all_tracers()
    assert sink == []

    second = repo.open_pull({"rate.py": "RATE = 8\n"})
    daemon.poll(TERCET_TRACING="true")
    for review in (daemon.show(second), daemon.review("acme/shop#1", TERCET_TRACING="true")):
        assert f'"review_id":"{review["id"]}"'.encode() in b"".join(sink)
