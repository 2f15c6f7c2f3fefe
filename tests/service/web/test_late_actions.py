"""The review, the rules or the session has moved on since the page was read."""

import pytest
from playwright.sync_api import expect

from memory.lessons import MAX_LESSON_LENGTH
from reports.pull_request import replies
from tests.fakes.model import Error, report, rule
from tests.service.web.browser import PHONE
from tests.stories import BUG, BUGGY, FIXED, INJECTION, SOUND, VULNERABLE, gate, summary


@pytest.fixture
def daemon(daemon):
    daemon.env["TERCET_MODE"] = "gate"
    return daemon


def addresses(daemon, pull):
    """Of the latest review, and of each of its findings."""
    shown = daemon.show(pull)
    review = f"/reviews/{shown['id']}"
    return review, *(f"{review}/findings/{finding['id']}" for finding in shown["findings"])


def test_a_merged_change_keeps_its_review_though_a_dismissal_still_teaches(daemon, console, repo, model):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY)
    daemon.poll()
    pull.merge()
    daemon.poll()
    (review, bug), api = addresses(daemon, pull), console.api(console.token("maintainer"))
    before = summary(pull), gate(pull), daemon.sql("SELECT record::text FROM reviews")

    answers = [
        api.post(f"/api{bug}/{verb}", json={"reason": "Wrong. " * 5000}) for verb in ("waive", "dismiss", "reopen")
    ]
    daemon.poll()

    assert [answer.status_code for answer in answers] == [409, 202, 409]
    assert "was merged, so its review stays as it was" in answers[0].json()["detail"]
    assert (summary(pull), gate(pull), daemon.sql("SELECT record::text FROM reviews")) == before
    assert api.get(f"/api{review}").json()["verdict"] == "REQUEST_CHANGES"
    assert [len(lesson["text"]) for lesson in api.get("/api/lessons").json()["items"]] == [MAX_LESSON_LENGTH]
    assert ("(merged)" in daemon("list").out, daemon.show(pull)["ending"]) == (True, "merged")
    assert daemon("show", review.removeprefix("/reviews/")).err == "This change was merged.\n"


def test_an_earlier_review_dismisses_nothing_that_has_since_been_fixed_or_grown_worse(daemon, console, repo, model):
    model.on("quality", report(BUG))
    fixed, worse = (repo.open_pull(BUGGY | {"n.txt": f"{number}\n"}) for number in range(2))
    daemon.poll()
    bugs, api = [addresses(daemon, pull)[1] for pull in (fixed, worse)], console.api(console.token("maintainer"))

    model.on("quality", report(BUG | {"severity": "critical"}, score=1))
    worse.push({"stats.py": BUGGY["stats.py"] + "# Checkout calls this.\n"})
    daemon.poll()
    model.on("quality", report())
    model.on("verifier", rule("refuted", evidence="return statistics.fmean(prices or [0])"))
    fixed.push(FIXED)
    daemon.poll()

    gone, grown = (api.post(f"/api{bug}/dismiss", json={"reason": "Harmless"}).json()["detail"] for bug in bugs)
    assert ("is fixed or gone" in gone, "has become more severe" in grown) == (True, True)
    assert api.get("/api/lessons").json()["items"] == []


def test_an_approval_by_the_api_passes_only_what_was_seen_and_is_not_shown_before_it_is_posted(
    daemon, console, repo, model, github
):
    model.on("security", report(INJECTION, score=1))
    model.on("quality", report(BUG))
    pull = repo.open_pull(VULNERABLE | BUGGY)
    daemon.poll()
    (review, _, bug), api = addresses(daemon, pull), console.api(console.token("maintainer"))

    def approve(read):
        return api.post(
            f"/api{review}/answer", json={"answer": "approve", "pause": read["pause"], "seen": read["seen"]}
        )

    api.post(f"/api{bug}/waive", json={"reason": "Later"})
    daemon.poll()
    earlier = api.get(f"/api{review}").json()
    api.post(f"/api{bug}/reopen")
    daemon.poll()
    assert "has changed since you read" in approve(earlier).json()["detail"]

    assert approve(api.get(f"/api{review}").json()).status_code == 202
    github.fail("POST", "/statuses/", 422)
    daemon("serve", "--once")
    assert ("Not yet posted" in daemon("list").out, gate(pull)[-1]) == (True, "pending")
    assert "the gate does not show it yet" in daemon("show", earlier["id"]).err
    daemon.poll()
    assert ("Approved" in daemon("list").out, daemon.show(pull)["waiting"], gate(pull)[-1]) == (True, None, "success")


def test_an_approval_does_not_pass_a_finding_that_was_reopened_a_moment_before(daemon, console, repo, model):
    model.on("security", report(INJECTION, score=1))
    model.on("quality", report(BUG))
    pull = repo.open_pull(VULNERABLE | BUGGY)
    daemon.poll()
    (review, _, bug), api = addresses(daemon, pull), console.api(console.token("maintainer"))
    api.post(f"/api{bug}/waive", json={"reason": "Later"})
    daemon.poll()

    api.post(f"/api{bug}/reopen")
    api.post(f"/api{review}/answer", json={"answer": "approve", "pause": 0})
    daemon.poll()

    assert (daemon.show(pull)["verdict"], gate(pull)[-1]) == ("REQUEST_CHANGES", "failure")


def test_rules_that_tighten_bind_an_open_page_and_the_lessons(daemon, console, repo, model):
    repo.roles["lead"] = "write"
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY)
    daemon.poll()
    pull.comment("/tercet remember Prices are cents")
    daemon.poll()
    [(lesson,)] = daemon.sql("SELECT id FROM lessons")
    token = console.token("maintainer")
    repo.push({".tercet.yml": "approvers: [lead]\nonly_approvers_decide: true\n"})

    refused = console.signed_in(token).submit(f"{addresses(daemon, pull)[1]}/dismiss", reason="Harmless")
    assert (refused.status_code, "<button" in refused.text.partition("<main")[2]) == (403, False)
    assert console.api(token).delete(f"/api/lessons/{lesson}").json()["detail"] == replies.APPROVERS_ONLY

    model.on("*", Error(400))
    model.on("quality", Error(400))
    unread = repo.open_pull(SOUND)
    daemon.poll()
    visitor, lead = console.signed_in(token), console.signed_in(console.token("lead"))
    for path, button in {"/memory": ">Forget<", f"{addresses(daemon, unread)[0]}?still=1": ">Override<"}.items():
        assert (button in visitor.get(path).text, button in lead.get(path).text) == (False, True)
    assert lead.submit(f"/memory/{lesson}/forget").status_code == 200


def test_a_note_and_its_page_outlast_the_session_and_the_diff_outlasts_the_answer(daemon, console, browser, repo):
    repo.push({".tercet.yml": "sensitive: [ops/]\n"})
    pull = repo.open_pull({"ops/db.ini": "password = Sommer2024!\npool = 5\n", "ops/.envrc": "DB=Sommer2024!\n"})
    daemon.poll()
    [review], token = addresses(daemon, pull), console.token("maintainer")
    page = browser.signed_in(token, review, viewport=PHONE)
    assert "Sommer" not in page.content() + summary(pull) + str(daemon.sql("SELECT code FROM excerpts"))

    daemon.sql("UPDATE sessions SET expires_at = now()")
    page.get_by_label("Note").fill("Five <is> too few")
    page.get_by_role("button", name="Request changes").click()
    expect(page.get_by_label("What you wrote")).to_have_value("Five <is> too few")
    page.get_by_label("Token").fill(token)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("button", name="Request changes").click()
    daemon.poll()

    expect(page.get_by_label("Verdict").locator(".badge")).to_have_text("Changes requested")
    expect(page.get_by_role("figure").filter(has_text="db.ini")).to_contain_text("password = [masked value]")


def test_a_review_that_was_waiting_when_its_change_was_merged_no_longer_says_so(daemon, repo, model):
    model.on("*", Error(529, retry_after=60))
    pull = repo.open_pull(SOUND)
    daemon.poll()
    pull.merge()
    daemon.poll()

    assert daemon.show(pull)["reason"] == "It ended while it waited, before there was a verdict."
