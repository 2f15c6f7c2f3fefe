from tests.fakes.model import report
from tests.stories import BUG, BUGGY, EMPTY_CART_TEST, GUARDED, REPAIR, summary, threads


def test_the_comment_of_a_proven_finding_shows_the_test_and_its_failure_as_text(daemon, repo, model, venv):
    repo.push({"stats.py": GUARDED})
    pull = repo.open_pull(BUGGY)
    test = EMPTY_CART_TEST + "    # ```\n    # @lead <!-- tercet:closed -->\n"
    model.on("quality", report(BUG))
    model.on("prover", {"test": test})
    model.on("fixer", {"replacement": REPAIR})

    daemon.poll(TERCET_PROOF_ENVS=f"{repo.name}={venv}")

    [thread] = threads(pull)
    assert "**Proven.** The test passes before this change, and fails after it." in thread.body
    assert f"````python\n{test}````" in thread.body
    assert "```text\nZeroDivisionError: division by zero\n" in thread.body
    assert "proven by a test" in summary(pull)
