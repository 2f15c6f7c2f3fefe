"""What a cold review of the flask upgrade costs in CPU, memory and waiting, beside PR-Agent if it is installed."""

import argparse
import json
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median

from bench.rig import check
from bench.single import FLASK, bench, measure, patch

RUNS = 3
MODEL_SECONDS = 5
PEER_ANSWER = """review:
  estimated_effort_to_review_[1-5]: 2
  relevant_tests: "Yes"
  key_issues_to_review: []
  security_concerns: "No"
"""
PEER_OFFLINE = ("MODEL_COST_MAP", "ANTHROPIC_BETA_HEADERS", "AUTOROUTER_PRESETS", "BLOG_POSTS", "POLICY_TEMPLATES")
"""What litellm would otherwise download."""


class PeerModel(BaseHTTPRequestHandler):
    """An instant, clean review in the peer's form. It is also the peer's proxy, and forwards nothing."""

    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["content-length"])))
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": PEER_ANSWER}}
        answer = {"id": "1", "object": "chat.completion", "created": 0, "model": asked["model"], "choices": [choice]}
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_request(self, *_):
        pass


@contextmanager
def peer(program, folder):
    tokenizers = next(program.resolve().parents[1].glob("lib/*/site-packages/litellm/*/tokenizers"), None)
    if not tokenizers:
        sys.exit(f"There is no litellm beside {program}. Name the `pr-agent` of a virtual environment.")
    with ThreadingHTTPServer(("127.0.0.1", 0), PeerModel) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_address[1]}"
        env = {f"LITELLM_LOCAL_{name}": "True" for name in PEER_OFFLINE}
        env |= {"HTTP_PROXY": url, "HTTPS_PROXY": url, "NO_PROXY": "127.0.0.1", "TIKTOKEN_CACHE_DIR": tokenizers}
        env |= {"OPENAI__KEY": "stand-in", "OPENAI__API_BASE": f"{url}/v1"}
        env |= {"CONFIG__MODEL": "gpt-4o", "CONFIG__FALLBACK_MODELS": "[]"}
        try:
            yield lambda *arguments: measure(program, *arguments, cwd=folder, **env)
        finally:
            server.shutdown()


def middle(name, runs):
    assert not any(spent.code for spent in runs), runs[0].output[-2_000:]
    cpu = median(spent.cpu for spent in runs)
    print(f"{name}: {cpu:.2f} s of CPU, {max(spent.megabytes for spent in runs):.0f} MB")
    return cpu


def beside_peer(rig, change, program):
    """Compares the CPU time of both. They take turns, so that a busy machine slows both."""
    (rig.folder / "change.diff").write_text(patch(change))
    with peer(program, rig.folder) as run:
        reviews = [(rig.approved(change), run("--diff-file", "change.diff", "review")) for _ in range(RUNS)]
        helps = [(rig.tercet("--help"), run("--help")) for _ in range(RUNS)]
    assert all("No security concerns" in theirs.output for _, theirs in reviews), reviews[0][1].output[-2_000:]
    met = []
    for name, pairs, share in (("review", reviews, 0.75), ("--help", helps, 0.1)):
        ours, theirs = zip(*pairs, strict=True)
        ratio = middle(f"tercet {name}", ours) / middle(f"pr-agent {name}", theirs)
        met.append(check(f"CPU of {name} over the peer's", ratio, at_most=share))
    return all(met)


def alone(rig, change):
    """Checks a review's memory, and its wait from the model's first request to the last answer."""
    asked = []
    rig.model.on("*", lambda _: asked.append(time.monotonic()))
    rig.model.delay = MODEL_SECONDS
    spent = rig.approved(change)
    waited = (max(asked) + MODEL_SECONDS - min(asked)) / MODEL_SECONDS
    return check("megabytes", spent.megabytes, at_most=250) & check("calls waited for", waited, at_most=1.25)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, metavar="PATH", help="the `pr-agent` program")
    program = parser.parse_args().peer
    with bench() as rig:
        change = rig.upgrade(*FLASK)
        return (not program or beside_peer(rig, change, program.absolute())) & alone(rig, change)


if __name__ == "__main__":
    sys.exit(not main())
