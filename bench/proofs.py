"""What proofs add to the cost of a review, and to the time of other reviews."""

import statistics
import sys
import time

from bench.rig import check, module, rig
from tests.fakes.model import Tools, finding, report
from tests.repos import Repo
from tests.stories import BUG, BUGGY
from tests.tester import eventually

NAMES = ("mean", "share", "rate", "ratio", "split")
MODEL_SECONDS = 1
WAVES = 5


def code(name, guard):
    return f"{module('charge', 4)}def {name}(xs):\n    return sum(xs) / {guard}\n"


def prove(call):
    """Looks the function up, and then writes its test."""
    name = next(name for name in NAMES if f'path="{name}.py"' in call.task)
    if not call.results and call.allows_tools:
        return Tools(("read_file", {"path": f"{name}.py"}))
    return {"test": f"from {name} import {name}\n\n\ndef test_nothing():\n    assert {name}([]) == 0\n"}


def fix(call):
    return {"replacement": "    return sum(xs) / (len(xs) or 1)"}


def cost(findings, label, **settings):
    with rig(**settings) as (tercet, _, model, _):
        repo = Repo(tercet.folder / "shop")
        repo.commit({f"{name}.py": code(name, "(len(xs) or 1)") for name in NAMES[:findings]})
        repo.branch("change")
        repo.commit({f"{name}.py": code(name, "len(xs)") for name in NAMES[:findings]})
        flaws = (finding(f"{name}.py", "return sum(xs) / len(xs)", title=f"{name} fails") for name in NAMES[:findings])
        model.on("quality", report(*flaws))
        model.on("prover", prove)
        model.on("fixer", fix)
        plain = tercet.review(repo.path, TERCET_HOME=tercet.folder / "plain")
        model.expire_cache()
        proved = tercet.review(repo.path, "--prove", sys.prefix)
    proven = sum(found["proof"]["state"] == "proven" for found in proved["findings"])
    added = proved["usage"]["cost_usd"] / plain["usage"]["cost_usd"] - 1
    return check(f"added cost, {label}, {proven} of {findings} proven", added, at_most=0.333)


def beside():
    """One worker, and a test that spins for as long as it may."""

    def slowly(call):
        time.sleep(MODEL_SECONDS)
        return report(BUG)(call)

    def seconds_to_review(wave):
        pull, began = repo.open_pull({f"{wave}.py": module(wave, 20)}), time.monotonic()
        eventually(lambda: any("Tercet: Approved" in comment.body for comment in pull.comments))
        return time.monotonic() - began

    with rig(TERCET_CONCURRENCY=1, TERCET_POLL_SECONDS=0.1, TERCET_PROOF_SECONDS=120) as (tercet, github, model, _):
        repo = github.create("acme/shop", {"README.md": "A shop.\n"})
        model.on("quality", slowly)
        model.on("prover", {"test": "def test_spins():\n    while True:\n        pass\n"})
        tercet.launch("serve", "--repo", repo.name, TERCET_PROOF_ENVS=f"{repo.name}={sys.prefix}")
        seconds_to_review("warm")
        alone = statistics.median(seconds_to_review(f"alone_{wave}") for wave in range(WAVES))
        repo.open_pull(BUGGY)
        eventually(lambda: any(call.role == "prover" for call in model.calls))
        crowded = statistics.median(seconds_to_review(f"beside_{wave}") for wave in range(WAVES))
        assert sum(call.role == "prover" for call in model.calls) == 1, "the slow test ended too soon"
    print(f"From opening to verdict: {alone:.2f} s alone, {crowded:.2f} s beside the test")
    return check("time of a review beside a spinning test, over its time alone", crowded / alone, at_most=1.25)


if __name__ == "__main__":
    setups = {"default models": {}, "one model": {"TERCET_FIX_MODEL": "claude-sonnet-5-5"}}
    met = [cost(findings, label, **settings) for label, settings in setups.items() for findings in (1, 5)]
    sys.exit(not all([*met, beside()]))
