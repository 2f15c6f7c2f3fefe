"""What `stats` says became of findings."""

from review.change import Change, Repository
from review.finding import Dismissal, Finding, Ruling
from review.record import Review, Step
from service.actions import decisions
from service.store import changes, repositories, reviews, stats
from tests.fakes.model import finding

LOGGED = {"pay.py": "def pay(card):\n    print(card.number)\n"}
LEAK = finding("pay.py", "print(card.number)", line=2, title="The card's number is logged")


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
