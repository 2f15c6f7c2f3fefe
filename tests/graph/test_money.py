import pytest

from tests.fakes.model import Tools, report, rule
from tests.stories import BUG, BUGGY


def ledger(number, lines=200):
    body = f"cart.price_with_tax() + shipping_for(cart.destination, {number}) - discount"
    return "".join(f"def total_{number}_{row}(cart):\n    return {body}\n" for row in range(lines // 2))


def insatiable(then):
    """Asks for lookups whenever the request allows any, whatever it is told."""
    lookups = Tools(*(("read_file", {"path": f"ledger_{number}.py"}) for number in range(5)))
    return lambda call: lookups if call.allows_tools else then


@pytest.mark.parametrize("cache", ["works", "misses", "none"])
def test_a_large_change_is_read_and_verified_by_a_model_that_thinks_long_and_wants_ever_more(
    tercet, model, shop, cache
):
    model.thinking_tokens, model.prompt_cache = 3_000, cache
    model.on("*", insatiable(None))
    model.on("quality", insatiable(report(BUG)))
    shop.commit(BUGGY | {f"ledger_{number}.py": ledger(number) for number in range(10)})

    review = tercet.review(shop.path)

    assert [file["state"] for file in review["files"]] == ["reviewed"] * 11
    assert (review["verdict"], review["findings"][0]["ruling"]["kind"]) == ("REQUEST_CHANGES", "confirmed")
    assert review["usage"]["cost_usd"] == pytest.approx(model.cost(), abs=1e-5)
    assert model.cost() <= 0.5
    if cache == "works":
        model.calls.clear()
        assert (tercet.review(shop.path)["verdict"], model.calls) == ("REQUEST_CHANGES", [])


@pytest.mark.parametrize(
    ("budget", "rounds", "verdict"), [(0.5, 3, "APPROVE"), (0.17, 3, "NEEDS_HUMAN"), (0.17, 0, "APPROVE")]
)
def test_lack_of_money_does_not_settle_a_doubt(tercet, model, shop, budget, rounds, verdict):
    model.thinking_tokens = 3_000
    model.on("quality", report(BUG))
    model.on("verifier", rule("uncertain", "Can a cart be empty?"))
    shop.commit(BUGGY)
    tercet.env["TERCET_MAX_REVISIONS"] = rounds

    review = tercet.review(shop.path, "--budget", budget)

    assert (review["verdict"], review["findings"][0]["ruling"]["kind"]) == (verdict, "uncertain")
