import re
import threading
from pathlib import Path

import httpx
import psycopg
import pytest
from prometheus_client.parser import text_string_to_metric_families

from review.change import Repository
from service.store import repositories, stats
from tests.fakes.model import Error, report
from tests.stories import AVERAGE, BUG, BUGGY, INJECTION, SOUND, VULNERABLE
from tests.tester import eventually

ALERTS = Path(__file__).parents[3] / "deploy" / "alerts.yml"


def test_stats_and_the_audit_trail_tell_what_happened(daemon, repo, model):
    model.on("quality", report(BUG))
    model.on("security", lambda call: report(INJECTION, score=1) if "orders.py" in call.text else report())
    dismissed, asked = repo.open_pull(BUGGY), repo.open_pull(VULNERABLE)
    conflicted = repo.open_pull({"notes.txt": "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> change\n"})
    daemon.poll()
    dismissed.reply(dismissed.inline[0], "/tercet dismiss Carts are never empty")
    daemon("resume", daemon.show(asked)["id"], "request-changes", "--note", "[red]Bind it")
    conflicted.push({"notes.txt": "a\n"})
    daemon.poll()

    [counted] = daemon("stats", "--json", "--repo", repo.name).json["repositories"]
    assert counted["findings"] == {"fixed": 1, "dismissed": 1}
    assert (counted["to_review"]["count"], counted["to_answer"]["count"]) == (4, 1)
    assert counted["cost_usd"] == pytest.approx(model.cost(), abs=1e-5)
    assert re.search(rf"{repo.name} +2 +3 +1 +0 +1 +1 ", daemon("stats").out)

    events = daemon("show", f"{repo.name}#{dismissed.number}", "--trace", "--format", "json").json["events"]
    told = [(each["kind"], each["actor"] or each["detail"]["verdict"]) for each in events if each["kind"] != "call"]
    by_maintainer = [(kind, "maintainer") for kind in ("dismissal", "lesson", "command")]
    assert told == [("verdict", "REQUEST_CHANGES"), *by_maintainer, ("verdict", "APPROVE")]
    assert daemon.sql("SELECT count(*) FROM events WHERE kind = 'call'") == [(len(model.calls),)]
    shown = daemon("show", f"{repo.name}#{asked.number}", "--trace").out
    assert re.search(r"decision +by \S+ · request-changes · \[red\]Bind it", shown)
    for statement in ("UPDATE events SET actor = 'nobody'", "DELETE FROM events", "TRUNCATE events"):
        with pytest.raises(psycopg.Error, match="append-only"):
            daemon.sql(statement)


def test_a_pause_loses_nothing(daemon, repo):
    moved = repo.open_pull(SOUND)
    daemon.poll()
    assert daemon("pause").out == f"Paused {repo.name}.\n"
    moved.push(BUGGY)
    opened, held = repo.open_pull({"mean.py": AVERAGE}), repo.open_pull(VULNERABLE)
    daemon("pause", f"{repo.name.upper()}#{held.number}")
    daemon.poll()
    listed = daemon("list", "--json")
    assert (len(listed.json), "until `tercet unpause`" in listed.err) == (1, True)

    assert f"Still paused: {repo.name}#{held.number}." in daemon("unpause").out
    daemon.poll()
    assert {each["head"] for each in daemon("list", "--json").json[:-1]} == {moved.head, opened.head}
    assert daemon.sql("SELECT kind FROM events WHERE actor IS NOT NULL ORDER BY id") == [
        ("pause",),
        ("pause",),
        ("unpause",),
    ]
    for arguments in (["pause", "acme/unknown"], ["retry"], ["retry", f"{repo.name}#1"], ["cancel", f"{repo.name}#1"]):
        assert daemon(*arguments).code == 2


def test_an_operator_watches_cancels_and_retries(daemon, repo, model):
    asked, release = threading.Event(), threading.Event()
    pull = repo.open_pull(SOUND)
    name = f"{repo.name}#{pull.number}"
    url = daemon.address(daemon.start("serve", TERCET_MODE="gate"))

    def get(path):
        return httpx.get(url + path, trust_env=False)

    def scrape():
        families = text_string_to_metric_families(get("/metrics").text)
        return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}

    def slow(call):
        asked.set()
        release.wait(30)
        return report()

    eventually(lambda: daemon.sql("SELECT 1 FROM reviews WHERE status = 'done'"))
    metrics = scrape()
    assert get("/readyz").status_code == 200
    assert metrics["tercet_verdicts_total", "APPROVE"] == metrics["tercet_time_to_review_seconds_bucket", "+Inf"] == 1
    assert metrics["tercet_spend_usd", "day"] == pytest.approx(model.cost())
    assert set(re.findall(r"tercet_\w+", ALERTS.read_text())) <= {key[0] for key in metrics}

    model.on("security", slow)
    pull.push(BUGGY)
    assert asked.wait(30)
    assert daemon("cancel", name).code == 0
    release.set()
    eventually(lambda: pull.statuses[-1].state == "error")
    [(cancelled_at,)] = daemon.sql("SELECT now()")
    eventually(lambda: daemon.sql("SELECT 1 FROM repositories WHERE polled_at > %s + interval '0.3 s'", cancelled_at))
    daemon.sql("UPDATE reviews SET status = 'running' WHERE status = 'failed'")  # As its worker might, late.
    assert [each["status"] for each in daemon("list", "--json").json] == ["failed", "done"]
    assert "success" not in [each.state for each in pull.statuses]

    assert "Queued review" in daemon("retry", "--failed").out
    eventually(lambda: pull.statuses[-1].state == "success")

    model.on("security", Error(401))
    pull.push({"mean.py": AVERAGE})
    eventually(lambda: get("/readyz").status_code == 503)
    assert get("/readyz").json()["causes"][0] in daemon("stats").err
    assert scrape()["tercet_denied", "model"] == 1
    model.on("security", report())
    eventually(lambda: daemon.wake() or pull.statuses[-1].state == "success")
    eventually(lambda: get("/readyz").status_code == 200)

    with psycopg.connect(daemon.env["TERCET_DATABASE_URL"]) as stuck:
        stuck.execute("LOCK holds")
        assert "did not answer" in get("/readyz").json()["causes"][0]
        assert (scrape()["tercet_database_up",], get("/healthz").status_code) == (0, 200)


async def test_an_open_transaction_holds_up_neither_counting_nor_folding(database):
    await repositories.register(database, Repository(id="shop", name="acme/shop"))
    count = "SELECT tally('shop', 'verdict', 'APPROVE')"
    async with database.transaction() as frozen:
        await frozen.run(count)
        async with database.transaction() as other:
            await other.run("SET LOCAL lock_timeout = '1s'")
            await other.run(count)
            await stats.fold(other)

    for _ in ("half folded", "folded"):
        recent = await stats.recent(database, 7)
        assert (recent.total, len(recent.daily)) == (await stats.all_time(database), 7)
        assert recent.repositories["acme/shop"].verdicts["APPROVE"] == 2
        await stats.fold(database)
    assert await database.rows("TABLE tallies") == []
