import pytest

from tests.fakes.model import Error, Raw, Stop, Tools, finding, report, rule
from tests.stories import BUG, BUGGY, SOUND

LOOKUP = Tools(("read_file", {"path": "cart.py"}))
INVENTED = finding("stats.py", "launch(rockets)", severity="critical", title="Rockets")


@pytest.mark.parametrize(
    "answer",
    [{}, Stop("end_turn", "Fine!"), Stop("end_turn", '{"score": 9,'), Stop("max_tokens"), Stop("refusal"), LOOKUP],
)
def test_nonsense_is_a_failure_after_few_requests(tercet, model, shop, answer):
    model.on("*", answer)
    shop.commit(SOUND)
    review = tercet.review(shop.path)
    assert (review["verdict"], review["revisions"], review["files"][0]["state"]) == ("NEEDS_HUMAN", 0, "unreviewed")
    assert set(review["scores"].values()) == {None}
    assert len(model.calls) <= (20 if answer is LOOKUP else 9)


def test_a_retired_verifier_is_loud_and_verifies_nothing(tercet, model, shop):
    model.on("quality", report(BUG))
    model.on("verifier", Error(404))
    shop.commit(BUGGY)
    result = tercet("review", shop.path)
    assert (result.code, result.out) == (2, "")
    assert model.calls[-1].model in result.err


@pytest.mark.parametrize("answer", [Error(429), Error(500), Error(529, in_stream=True)])
def test_a_limited_or_broken_model_is_retried_and_gives_no_verdict(tercet, model, shop, short_pauses, answer):
    model.on("*", answer)
    shop.commit(SOUND)
    result = tercet("review", shop.path, "--fail-on", "never")
    assert (result.code, result.out) == (4, "")
    assert 3 < len(model.calls) <= 20


def test_a_web_page_in_place_of_the_model_is_a_bad_setting(tercet, model, shop):
    model.on("*", Raw("<p>Sign in</p>"))
    shop.commit(SOUND)
    result = tercet("review", shop.path)
    assert (result.code, result.out, "ANTHROPIC_BASE_URL" in result.err) == (2, "", True)


def test_an_invented_quote_is_dropped_and_the_rest_stands(tercet, model, shop):
    model.on("quality", {"score": 3, "findings": [INVENTED, BUG | {"line": 102}]})
    shop.commit(BUGGY)
    review = tercet.review(shop.path)
    assert [each["title"] for each in review["dropped"]] == ["Rockets"]
    assert [(each["title"], each["line"]) for each in review["findings"]] == [(BUG["title"], 2)]


def test_a_suggestion_does_not_excuse_a_score_whose_serious_finding_was_misquoted(tercet, model, shop):
    model.on("security", {"score": 1, "findings": [INVENTED, BUG | {"severity": "suggestion"}]})
    shop.commit(BUGGY)
    assert tercet.review(shop.path)["verdict"] == "NEEDS_HUMAN"


def test_the_hint_picks_the_second_of_two_equal_lines(tercet, model, shop):
    model.on("quality", report(BUG | {"line": 5}))
    shop.commit({"stats.py": BUGGY["stats.py"] * 2})
    assert [each["line"] for each in tercet.review(shop.path)["findings"]] == [4]


def test_an_old_flaw_is_not_blamed_on_the_change(tercet, model, shop):
    model.on("quality", {"score": 4, "findings": [BUG]})
    old = shop.commit({"stats.py": BUGGY["stats.py"] + "\n" * 20})
    shop.commit({"stats.py": BUGGY["stats.py"] + "\n" * 20 + "LIMIT = 3\n"})
    review = tercet.review(shop.path, "--base", old)
    assert (review["verdict"], review["set_aside"][0]["ruling"]["kind"]) == ("APPROVE", "preexisting")


@pytest.mark.parametrize(("fix", "offered"), [("    return mean(prices", False), ("    return mean(prices)", True)])
def test_a_fix_is_offered_only_if_it_parses(tercet, model, shop, fix, offered):
    model.on("quality", report(BUG))
    model.on("fixer", {"replacement": fix})
    shop.commit(BUGGY)
    assert tercet.review(shop.path)["findings"][0]["fix"] == (fix if offered else None)


def test_parallel_lookups_stay_under_a_small_budget(tercet, model, shop):
    model.on("*", Tools(("read_file", {"path": "data.txt"})))
    shop.commit({"data.txt": f"{'some words ' * 4}\n" * 200})
    review = tercet.review(shop.path, "--budget", 0.08)
    assert 0 < model.cost() <= 0.08
    assert review["usage"]["cost_usd"] == pytest.approx(model.cost(), abs=1e-5)
    assert "budget" in review["files"][0]["reason"]


@pytest.mark.parametrize(
    ("evidence", "verdict"),
    [("assert prices, 'the cart is empty'", "APPROVE")]
    + [(each, "NEEDS_HUMAN") for each in ("", "guard()", "(", "if")],
)
def test_a_refutation_needs_real_evidence(tercet, model, shop, evidence, verdict):
    model.on("quality", report(BUG))
    model.on("verifier", rule("refuted", evidence=evidence))
    shop.commit({"stats.py": BUGGY["stats.py"] + "\n\ndef verify(prices):\n    assert prices, 'the cart is empty'\n"})
    assert tercet.review(shop.path)["verdict"] == verdict


@pytest.mark.parametrize(("scores", "revisions"), [([6, 5, 4, 3, 2], 3), ([5], 1)])
def test_revising_stops_at_its_bound_or_when_nothing_changed(tercet, model, shop, scores, revisions):
    model.on("quality", [{"score": score, "findings": []} for score in scores])
    shop.commit(SOUND)
    review = tercet.review(shop.path)
    assert (review["verdict"], review["revisions"]) == ("NEEDS_HUMAN", revisions)
    assert len({call.text for call in model.calls}) == len(model.calls) == 3 + revisions


def test_an_uncertain_finding_goes_back_to_the_verifier_with_its_question(tercet, model, shop):
    model.on("quality", report(BUG))
    model.on("verifier", [rule("uncertain", "Can the cart be empty?"), rule("confirmed")])
    shop.commit(BUGGY)
    assert tercet.review(shop.path)["verdict"] == "REQUEST_CHANGES"
    assert [call.role for call in model.calls[3:]] == ["verifier", "verifier", "fixer"]
    assert "Can the cart be empty?" in model.calls[4].task


def test_the_specialists_write_one_cached_prefix_and_read_it_twice(tercet, model, shop):
    model.first_event_delay = 0.1
    shop.commit({"data.txt": "some words\n" * 1_000})
    tercet.review(shop.path)
    cached = [(call.usage.cache_write_tokens > 0, call.usage.cache_read_tokens > 0) for call in model.calls]
    assert cached == [(True, False), (False, True), (False, True)]


def test_one_flaw_seen_by_all_is_one_finding_and_a_rerun_sends_nothing(tercet, model, shop):
    model.on("security", report(BUG))
    model.on("tests", report(BUG))
    model.on("quality", [Stop("end_turn", "Hmm."), LOOKUP, report(BUG)])
    shop.commit(BUGGY)
    first, sent = tercet.review(shop.path), len(model.calls)
    again = tercet.review(shop.path)
    assert [each["also"] for each in first["findings"]] == [["quality", "tests"]]
    assert (again["findings"], again["usage"]["cost_usd"], len(model.calls)) == (first["findings"], 0, sent)


def test_the_next_change_reads_the_instructions_from_the_cache(tercet, model, shop):
    for words in ("some words\n", "other words\n"):
        model.calls.clear()
        shop.commit({"data.txt": words * 1_000})
        tercet.review(shop.path)
    lead, follower = model.calls[0].usage, model.calls[-1].usage
    assert 0 < lead.cache_read_tokens < follower.cache_read_tokens


@pytest.mark.parametrize("line", [10**20, -(10**20), -3, 2**31, 1e20, str(10**20)])
def test_an_impossible_line_number_is_only_a_bad_hint(tercet, model, shop, line):
    lookup = Tools(("read_file", {"path": "stats.py", "start_line": line, "end_line": line}))
    model.on("quality", [lookup, {"score": 3, "findings": [INVENTED | {"line": line}, BUG | {"line": line}]}])
    shop.commit(BUGGY)
    review = tercet.review(shop.path)
    assert [(each["title"], each["line"]) for each in review["dropped"]] == [("Rockets", 0)]
    assert [(each["title"], each["line"]) for each in review["findings"]] == [(BUG["title"], 2)]
    assert any("def average" in result for call in model.calls for result in call.results)
