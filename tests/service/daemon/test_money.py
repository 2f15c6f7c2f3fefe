import pytest

from tests.stories import BUGGY, SOUND


@pytest.mark.parametrize("period", ["daily", "monthly"])
def test_at_a_shared_cap_work_waits_says_why_and_goes_on_when_it_is_raised(daemon, repo, model, period):
    cap = f"TERCET_{period.upper()}_BUDGET_USD"
    model.on("*", " " * 20_000 + '{"score": 9, "findings": []}')
    pulls = [repo.open_pull({f"page_{number}.py": "x = 1\n"}) for number in range(3)]

    daemon.poll(**{cap: 0.2, "TERCET_CONCURRENCY": 2})

    assert 0.1 < model.cost() <= 0.2
    waiting = [review for review in map(daemon.show, pulls) if review["status"] != "done"]
    assert len(waiting) >= 2
    assert all(review["status"] == "queued" and cap in review["reason"] for review in waiting)

    daemon.poll(**{cap: 5})

    assert [daemon.show(pull)["verdict"] for pull in pulls] == ["APPROVE"] * 3
    assert len(model.calls) == 9
    assert daemon.sql("SELECT sum(usd) FROM spend") == [(pytest.approx(model.cost()),)]


def test_what_earlier_periods_spent_does_not_count(daemon, repo):
    daemon.sql("INSERT INTO spend VALUES (current_date - 32, 1000), (current_date - 2, 2)")
    pull = repo.open_pull(SOUND)
    daemon.poll(TERCET_DAILY_BUDGET_USD=1)
    assert daemon.show(pull)["verdict"] == "APPROVE"


def test_a_pull_request_that_has_used_its_budget_goes_to_a_person_and_others_go_on(daemon, repo, model):
    costly = repo.open_pull(SOUND)
    daemon.poll()
    daemon.sql("UPDATE calls SET cost_usd = 5.0 / 3")
    model.calls.clear()

    costly.push(BUGGY)
    other = repo.open_pull({"page.py": "x = 1\n"})
    daemon.poll()

    assert [daemon.show(pull)["verdict"] for pull in (costly, other)] == ["NEEDS_HUMAN", "APPROVE"]
    assert "budget of $5 ran out" in costly.comments[0].body.replace("\\", "")
    assert len(model.calls) == 3
