"""What `stats` says became of findings."""

import re

from prometheus_client.parser import text_string_to_metric_families

from review.change import Change, Repository
from review.finding import Dismissal, Finding, Ruling
from review.record import Review, Step
from service.actions import decisions
from service.store import changes, repositories, reviews, stats
from tests.fakes.model import finding, report
from tests.stories import BUG, BUGGY, FIXED, threads

LOGGED = {"pay.py": "def pay(card):\n    print(card.number)\n"}
LEAK = finding("pay.py", "print(card.number)", line=2, title="The card's number is logged")


def test_stats_tell_what_became_of_each_finding_and_name_nobody(daemon, console, repo, model):
    model.on("quality", report(BUG))
    model.on("security", report(LEAK, score=6))
    fixed, merged = repo.open_pull(BUGGY), repo.open_pull(BUGGY | LOGGED)
    daemon.poll()
    wrong, later = sorted(threads(merged), key=lambda thread: thread.path)
    merged.reply(wrong, "/tercet dismiss These are test cards")
    merged.reply(later, "/tercet waive Next sprint")
    merged.react(wrong, "maintainer", "-1")
    fixed.push(FIXED)
    daemon.poll()

    def metrics():
        families = text_string_to_metric_families(console.client().get("/metrics").text)
        return {
            (sample.name, *sample.labels.values()): sample.value for family in families for sample in family.samples
        }

    assert metrics()["tercet_finding_fates", "waived"] == 1
    merged.reply(later, "/tercet reopen")
    daemon.poll()
    merged.merge()
    daemon.poll()

    assert (metrics()["tercet_finding_fates", "waived"], metrics()["tercet_findings_total", "waived"]) == (0, 1)
    api = console.api(token := console.token("viewer", "view"))
    figures = api.get("/api/stats").json()
    assert figures == daemon("stats", "--json").json
    [shop] = figures["repositories"]
    assert {name: given(outcomes) for name, outcomes in shop["specialists"].items()} == {
        "quality": {"fixed": 1, "merged_open": 1},
        "security": {"dismissed": 1, "thumbs_down": 1},
    }
    text, page = daemon("stats").out, console.signed_in(token).get("/overview").text
    assert re.search(r"acme/shop +1 +1 +0 +0 +1 +33% +0 +1\n(?s:.*)quality +1 +0 +0 +0 +1 +50% ", text)
    assert "Of 3 findings settled in the last 30 days, <b>1 was fixed</b> (33%)" in page
    assert "maintainer" not in f"{figures}{text}{page}"


async def test_each_finding_has_one_fate(database):
    await repositories.register(database, Repository(id="shop", name="acme/shop"))
    latest: list[Review] = []

    async def push(head, *findings):
        change = Change(repository="acme/shop", number=1, head=head)
        review = await changes.start_review(database, "shop", change, replacing=latest[-1].id if latest else None)
        trace = [Step(node="decide", round=0, seconds=0)]
        latest.append(review.but(status="done", verdict="REQUEST_CHANGES", findings=findings, trace=trace))
        await reviews.save(database, latest[-1])

    async def fates():
        """Each finding has a specialist of its own, named for its story."""
        recent = await stats.recent(database, 1)
        await stats.fold(database)
        return {name: given(outcomes.model_dump()) for name, outcomes in recent.total.specialists.items()}

    def flaw(story, ruling="confirmed", severity="warning"):
        place = {"path": "a.py", "line": 1, "end_line": 1, "title": "Flaw", "message": "", "quote": ""}
        return Finding(id=story, specialist=story, severity=severity, ruling=Ruling(kind=ruling), **place)

    fixed, wrong, waived, worse, disputed, reread = map(
        flaw, ("fixed", "wrong", "waived", "worse", "disputed", "reread")
    )
    unsaid = [flaw("refuted", "refuted"), flaw("old", "preexisting"), flaw("withheld", "uncertain", "suggestion")]
    await push("a", fixed, wrong, waived, worse, disputed, reread, *unsaid)
    for story, kind in {"wrong": "dismissed", "waived": "waived", "worse": "dismissed"}.items():
        await decisions.dismiss(database, latest[-1].id, story, "maintainer", "Because", kind)
    await decisions.withdraw(database, latest[-1].id, "disputed", Ruling(kind="refuted"))
    await reviews.save(database, latest[-1].with_findings([disputed := flaw("disputed", "refuted")]))
    await push("a", fixed, wrong, waived, worse, disputed, reread.but(fixed_in="a"), *unsaid)
    lasting = {"wrong": {"dismissed": 1}, "disputed": {"withdrawn": 1}}
    assert await fates() == lasting | {"waived": {"waived": 1}, "worse": {"dismissed": 1}}

    wrong = wrong.but(dismissal=Dismissal(author="maintainer", reason="Because"))
    gone = [finding.but(fixed_in="b") for finding in (fixed, wrong, waived, disputed, *unsaid)]
    await push("b", *gone, worse.but(severity="critical"))
    assert await fates() == lasting | {"waived": {"fixed": 1}, "fixed": {"fixed": 1}}

    await push("c", gone[0].but(returned=True), *gone[1:])
    assert await fates() == lasting | {"waived": {"fixed": 1}}


def given(outcomes):
    return {name: number for name, number in outcomes.items() if number}
