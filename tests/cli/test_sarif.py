from tests.fakes.model import Error, report
from tests.stories import AVERAGE, BUG, BUGGY

PATH = "plan b/#1: 100% café.py"


def run_of(tercet, checkout, **env):
    return tercet("review", checkout.path, "--format", "sarif", **env).json["runs"][0]


def test_a_fingerprint_survives_a_shift_and_a_rewording(tercet, model, checkout):
    checkout.commit({PATH: AVERAGE})
    model.on("quality", report(BUG | {"path": PATH}))
    [before] = run_of(tercet, checkout)["results"]
    checkout.commit({PATH: f"import math\n\n\n{AVERAGE}"})
    model.on("quality", report(BUG | {"path": PATH, "title": "Checkout crashes", "message": "Guard the list."}))
    run = run_of(tercet, checkout)

    [after] = run["results"]
    at = after["locations"][0]["physicalLocation"]
    assert after["partialFingerprints"] == before["partialFingerprints"]
    assert (at["artifactLocation"]["uri"], at["region"]["startLine"]) == ("plan%20b/%231%3A%20100%25%20caf%C3%A9.py", 5)
    assert run["invocations"][0]["executionSuccessful"]


def test_a_partial_or_failed_review_does_not_look_clean(tercet, model, checkout):
    checkout.commit(BUGGY)
    partial = run_of(tercet, checkout, ANTHROPIC_API_KEY="")
    model.on("*", Error(401))
    failed = run_of(tercet, checkout)

    for run in (partial, failed):
        [invocation] = run["invocations"]
        assert (invocation["executionSuccessful"], invocation["toolExecutionNotifications"][0]["level"]) == (
            False,
            "error",
        )
    assert failed["results"] == [], "upload-sarif refuses a run without the list"
