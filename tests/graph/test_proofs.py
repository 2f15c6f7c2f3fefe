"""A finding is proved by a test, as an author sees it. The model is scripted; the sandbox and pytest are real."""

import json
import re

import pytest

from tests.fakes.model import Error, finding, report, rule
from tests.graph.test_fixes import edit, fixing
from tests.stories import AVERAGE, BUG, BUGGY, EMPTY_CART_TEST, GUARDED, REPAIR


@pytest.fixture
def proving(tercet, model, shop, venv):
    """Reviews a change that takes the guard out of `average`, or else adds the function."""

    def review(*arguments, new=False, **settings):
        if not shop.git("branch", "--list", "before"):
            shop.commit({} if new else {"stats.py": GUARDED})
            shop.git("branch", "before")
            shop.commit(BUGGY)
        return tercet("review", shop.path, "--base", "before", "--prove", venv, *arguments, **settings)

    model.on("quality", report(BUG))
    model.on("prover", {"test": EMPTY_CART_TEST})
    model.on("fixer", {"replacement": REPAIR})
    return review


def only_finding(result):
    [found] = result.json["findings"]
    return found


def tasks(model, role):
    return [call.task for call in model.calls if call.role == role]


JSON = ("--format", "json")
USELESS = {"replacement": "    return sum(prices) // len(prices)"}


def test_a_proven_finding_shows_its_test_in_every_report_and_a_rerun_runs_nothing(proving, tercet, model, monkeypatch):
    found = only_finding(proving(*JSON))

    assert found["proof"] == {
        "state": "proven",
        "test": EMPTY_CART_TEST,
        "file": "test_tercet_proof.py",
        "base": "passed",
        "head": "failed",
        "fixed": "passed",
        "failure": "ZeroDivisionError: division by zero\n"
        "test_tercet_proof.py:5: assert average([]) == 0\n"
        "stats.py:2: return sum(prices) / len(prices)",
        "why": "The test passes before this change, and fails after it. "
        "The suggested fix was tested, and makes it pass.",
    }
    assert "test_an_empty_cart" in tasks(model, "fixer")[0]
    paid = len(model.calls)
    monkeypatch.setattr("proofs.executor.run_sandboxed", None)
    for shown in (
        *(proving("--format", form) for form in ("text", "markdown", "html")),
        tercet("explain", found["id"]),
    ):
        assert all(text in shown.out for text in ("Proven.", "test_an_empty_cart", "ZeroDivisionError")), shown
    assert len(model.calls) == paid


def test_new_code_is_reproduced_once_a_second_fix_makes_its_test_pass(proving, model):
    model.on("prover", [{"test": EMPTY_CART_TEST.replace("[]", "nothing")}, {"test": EMPTY_CART_TEST}])
    model.on("fixer", [USELESS, {"replacement": REPAIR}])

    found = only_finding(proving(*JSON, new=True))

    assert [found["proof"][run] for run in ("state", "base", "head", "fixed")] == [
        *("reproduced", "error", "failed", "passed")
    ]
    assert found["fix"] == REPAIR
    assert "NameError: name 'nothing' is not defined" in tasks(model, "prover")[1]
    assert "sum(prices) // len(prices)" in tasks(model, "fixer")[1].partition("the test did not pass with it")[2]


def test_a_fix_that_does_not_make_the_test_pass_is_withheld(proving, model):
    model.on("fixer", USELESS)

    found = only_finding(proving(*JSON))

    assert (found["proof"]["state"], found["proof"]["fixed"], found["fix"]) == ("proven", "failed", None)
    assert "No fix is offered" in found["proof"]["why"]
    assert len(tasks(model, "fixer")) == 2


@pytest.mark.parametrize(("second", "verdict"), [("confirmed", "REQUEST_CHANGES"), ("advice", "APPROVE")])
def test_the_verifier_has_the_last_word_on_an_uncertain_finding_with_a_failing_test(proving, model, second, verdict):
    model.on("verifier", [rule("uncertain", "Can a cart be empty?"), rule(second)])

    review = proving(*JSON, "--max-revisions", "0").json

    first, again = tasks(model, "verifier")
    assert "test_an_empty_cart" not in first
    assert "It passes before the change, and fails after it" in again
    assert "ZeroDivisionError" in again
    assert review["verdict"] == verdict


@pytest.mark.parametrize(
    ("test", "state"), [("def test_it():\n    pass\n", "not_reproduced"), ("def test_it():\n    assert 0\n", "not_run")]
)
def test_a_test_that_always_passes_or_always_fails_changes_nothing(proving, model, test, state):
    model.on("quality", report(BUG | {"severity": "critical"}))
    model.on("verifier", rule("uncertain", "Can a cart be empty?"))
    model.on("prover", {"test": test})

    review = proving(*JSON).json

    [found] = review["findings"]
    assert (review["verdict"], found["severity"], found["proof"]["state"]) == ("NEEDS_HUMAN", "critical", state)
    assert not any("test_it" in task for task in tasks(model, "verifier"))
    assert "test_it" not in proving("--format", "markdown").out


def test_the_prover_gets_three_tries(proving, model):
    model.on("prover", {"test": "import not_installed\n"})

    review = proving(*JSON).json

    assert len(tasks(model, "prover")) == 3
    assert (review["verdict"], review["findings"][0]["fix"]) == ("REQUEST_CHANGES", REPAIR)
    cause = "The test did not run: ModuleNotFoundError: No module named 'not_installed'"
    assert proving().out.count("No proof for 1 finding.") == 1
    assert review["notices"] == [f"No proof for 1 finding. {cause}"]


def test_an_outage_of_the_provers_model_does_not_hold_the_verdict(proving, model, short_pauses):
    model.on("prover", Error(500))

    result = proving(*JSON, TERCET_MODEL_WAIT_SECONDS=0)

    assert (result.code, only_finding(result)["proof"]["state"]) == (1, "not_run")


def test_with_no_sandbox_nothing_is_run_or_paid_for_and_the_review_says_why_once(
    tercet, model, shop, venv, monkeypatch
):
    shop.commit(BUGGY)
    model.on("quality", report(BUG, finding("stats.py", "def average(prices):", title="Shadows a helper")))
    assert [found["proof"] for found in tercet.review(shop.path)["findings"]] == [None, None]
    monkeypatch.setattr("proofs.bubblewrap.shutil.which", lambda *_, **__: None)

    review = tercet.review(shop.path, TERCET_PROOF_ENVS=f"{shop.path}/={venv}")
    doctor = tercet("doctor", "--prove", venv, "--model", "none", TERCET_DATABASE_URL="postgresql://127.0.0.1:1/none")

    assert review["notices"] == [
        "No proof for 2 findings. The sandbox is not installed. `tercet doctor` names the cure."
    ]
    assert (review["verdict"], tasks(model, "prover")) == ("REQUEST_CHANGES", [])
    assert "failed   sandbox: The sandbox is not installed. Install bubblewrap" in doctor.out


def test_doctor_tries_each_environment(tercet, venv, tmp_path):
    envs = f"acme/shop={venv}, acme/blog={tmp_path}"
    doctor = tercet(
        "doctor", "--model", "none", TERCET_PROOF_ENVS=envs, TERCET_DATABASE_URL="postgresql://127.0.0.1:1/none"
    )

    assert f"ok       test environment {venv}: a test runs with pytest, for acme/shop" in doctor.out
    assert f"{tmp_path} is no virtual environment" in doctor.out


def test_proofs_stop_at_a_third_of_the_cost_when_one_model_does_everything(tercet, model, shop, venv):
    lines = [f"total_{number} = {number}" for number in range(8)]
    shop.commit({"totals.py": "\n".join(lines)})
    model.on("quality", report(*(finding("totals.py", line, title=f"Flaw {line[6]}") for line in lines)))

    review = tercet.review(shop.path, "--prove", venv, TERCET_FIX_MODEL="claude-sonnet-5-5")

    proving = sum(call["usage"]["cost_usd"] for call in review["calls"] if call["role"] == "prover")
    assert 0 < len(tasks(model, "prover")) < 8
    assert proving <= (review["usage"]["cost_usd"] - proving) / 3


def test_eval_counts_the_bugs_that_a_test_shows(proving, tercet, shop, venv, tmp_path):
    proving()
    case = {"id": "a", "repo": "shop", "base": "before", "head": "change", "kind": "bug", "path": "stats.py", "line": 2}
    (tmp_path / "cases.json").write_text(json.dumps([case]))

    run = tercet("eval", "cases.json", "--prove", venv, "--json").json

    assert (run["bugs_shown_by_a_test"]["count"], run["proofs"]["proven"], run["cases"][0]["proof"]) == (1, 1, "proven")


@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        (["--prove", "missing"], {}, "missing is no folder"),
        (["--prove", ".", "--model", "none"], {}, "needs a model"),
        (["--prove", ".", "--diff", "-"], {}, "needs the whole code"),
        ([], {"TERCET_PROOF_ENVS": "/srv/env"}, "TERCET_PROOF_ENVS should name each repository with its folder"),
    ],
)
def test_bad_input_names_its_cause(tercet, arguments, settings, cause):
    result = tercet("review", *arguments, stdin=AVERAGE, **settings)

    assert (result.code, cause in result.err) == (2, True), result.err


def test_two_flaws_on_one_path_keep_their_fixes_and_a_fix_that_plays_no_part_does_not(tercet, model, shop, venv):
    code = (
        "def top(xs):\n    return max(xs)\n\n\ndef mean(xs):\n    return 1 / len(xs)\n\n\ndef low(xs):\n    return 0\n"
    )
    shop.commit({"stats.py": code})
    repairs = {"return max(xs)": "max(xs or [0])", "return 1 / len(xs)": "1 / (len(xs) or 1)", "return 0": "-1"}
    model.on("quality", report(*(finding("stats.py", old, title=old) for old in repairs)))
    model.on("prover", {"test": "from stats import mean, top\n\ndef test_it():\n    top([]), mean([])\n"})
    edits = ((re.escape(old), edit("stats.py", old, f"return {new}")) for old, new in repairs.items())
    model.on("fixer", fixing(*edits))

    found = tercet.review(shop.path, "--prove", venv)["findings"]

    assert [(each["proof"]["state"], bool(each["fix"])) for each in found] == [
        *[("reproduced", True)] * 2,
        ("not_run", False),
    ]
    assert "makes it pass together with the other fixes" in found[0]["proof"]["why"]
