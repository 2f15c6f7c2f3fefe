"""A person decides from a review's page, in a real browser."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from reports.pull_request import replies
from tests.fakes.model import Error, finding, report
from tests.service.web.browser import PHONE
from tests.stories import BUG, BUGGY, INJECTION, SOUND, VULNERABLE, gate, summary

SEARCH = '''\
def count(db):
    return db.query("SELECT count(*) FROM orders")


def find(db, term, limit):
    """The orders whose note holds the term."""
    limit = min(limit, 100)
    if not term:
        return []
    term = term.strip()
    where = "note = %s"
    return db.query(f"SELECT * FROM orders WHERE {where}", term)[:limit]
'''
QUERY = 'return db.query(f"SELECT * FROM orders WHERE {where}")[:limit]'
UNSAFE = SEARCH.replace('"note = %s"', "f\"note = '{term}'\"").replace('", term)', '")')
LEAK = finding("orders.py", QUERY, line=12, severity="critical", title=INJECTION["title"])
RULES = {".tercet.yml": "sensitive: [billing/]\n"}


@pytest.fixture
def daemon(daemon):
    daemon.env["TERCET_MODE"] = "gate"
    return daemon


def page_of(daemon, pull):
    return f"/reviews/{daemon.show(pull)['id']}"


def anew(page, path=None):
    """A new tab in place of this one. A page that reloads itself could cut across a test's next step."""
    tab = page.context.new_page()
    tab.goto(path or page.url)
    page.close()
    return tab


def buttons(page):
    return page.locator("main button").all_text_contents()


def verdict(page):
    return page.get_by_label("Verdict").locator(".badge")


def test_a_flagged_line_stands_in_its_function_until_retention_deletes_that(daemon, console, browser, repo, model):
    repo.push({"orders.py": SEARCH})
    model.on("security", report(LEAK, score=1))
    pull = repo.open_pull({"orders.py": UNSAFE}, title="Search orders")
    daemon.poll(TERCET_RETENTION_DAYS=1e-9)
    page = browser.signed_in(console.token("maintainer"), viewport=PHONE)
    page.get_by_role("link", name="Search orders").click()

    code = page.get_by_role("figure")
    expect(code).to_contain_text("def find(db, term, limit):")
    expect(code).not_to_contain_text("def count")
    expect(code.locator(".removed").first).to_contain_text('where = "note = %s"')
    expect(code.locator(".added").first).to_contain_text("where = f\"note = '{term}'\"")
    expect(code.locator("mark")).to_have_text([QUERY])
    link = code.get_by_role("link", name="Open on GitHub")
    expect(link).to_have_attribute("href", f"{repo.url}/blob/{pull.head}/orders.py#L12")
    assert page.locator("body").bounding_box()["width"] == page.evaluate("document.documentElement.scrollWidth")
    report_file = daemon("show", daemon.show(pull)["id"], "--format", "html", "--trace").out
    assert [part for part in ("The orders whose", "tercet resume", "Audit trail") if part not in report_file] == []
    assert "The orders whose" not in str(daemon.sql("SELECT record FROM reviews"))

    page.get_by_role("button", name="Request changes").click()
    daemon.poll(TERCET_RETENTION_DAYS=1e-9)
    code = anew(page).get_by_role("figure")
    expect(code).to_contain_text("The code around it has been deleted")
    expect(code.locator(".line")).to_have_text([f"12    {QUERY}"])
    assert daemon.sql("SELECT code FROM excerpts") == [(None,)]


def test_a_sensitive_file_shows_its_diff_and_an_approval_names_all_that_it_passes(
    daemon, console, browser, repo, model
):
    repo.push(RULES | {"billing/rates.py": "VAT = 19\n"})
    model.on("security", report(INJECTION, score=1))
    model.on("quality", report(BUG))
    pull = repo.open_pull(VULNERABLE | BUGGY | {"billing/rates.py": "VAT = 7\n"})
    daemon.poll()
    page = browser.signed_in(console.token("maintainer"), page_of(daemon, pull))

    diff = page.get_by_role("figure").filter(has_text="billing/rates.py")
    expect(diff.locator(".line")).to_have_text(["1-VAT = 19", "1+VAT = 7"])
    assert "```diff\n@@ -1,1 +1,1 @@\n-VAT = 19\n+VAT = 7\n```" in summary(pull)
    passed = [INJECTION["title"], BUG["title"], "The sensitive change to billing/rates.py"]
    expect(page.get_by_label("An approval passes all of this").get_by_role("listitem")).to_contain_text(passed)
    assert BUG["title"] in summary(pull).partition("### To answer")[2].partition("/tercet approve")[0]

    # A review that an earlier release paused has no excerpts.
    daemon.sql("DELETE FROM excerpts")
    page.reload()
    expect(diff.get_by_role("link")).to_have_attribute("href", re.compile(f"^{pull.url}/files#diff-"))
    expect(page.get_by_role("figure").first).to_contain_text(INJECTION["quote"])

    twin, late = page.context.new_page(), page.context.new_page()
    twin.goto(page.url), late.goto(page.url)
    for tab in (page, twin):
        tab.get_by_label("Note").fill("Only staff can search.")
        tab.get_by_role("button", name="Approve").click()
        expect(verdict(tab)).to_have_text("Answer recorded")
        expect(tab.get_by_role("alert")).to_have_count(0)
    twin.close()
    daemon.poll()

    expect(verdict(page)).to_have_text("Approved")
    expect(page.get_by_label("Verdict").get_by_role("listitem")).to_contain_text(passed)
    decisions = summary(pull).partition("### Decisions")[2]
    assert [name for name in passed if name not in decisions] == []
    late.get_by_role("button", name="Request changes").click()
    expect(late.get_by_role("alert")).to_contain_text("Too late: maintainer already approved")


def test_setting_a_finding_aside_brings_the_new_verdict_and_leaves_earlier_reviews(
    daemon, console, browser, repo, model
):
    model.on("quality", lambda call: report(BUG) if "len(prices)" in call.task + call.shared else report())
    pull = repo.open_pull(BUGGY)
    daemon.poll()
    first = page_of(daemon, pull)
    pull.push(SOUND)
    daemon.poll()
    [bug] = daemon.show(pull)["findings"]
    daemon.sql("INSERT INTO reactions SELECT repository_id, key, %s, 'quality', 2, 1 FROM changes", bug["id"])
    page = browser.signed_in(console.token("maintainer"), page_of(daemon, pull))
    expect(page.get_by_role("article")).to_contain_text(re.compile(r"👍 2\s+👎 1"))

    def set_aside(button, reason):
        page.get_by_text("Not a problem?").click()
        page.get_by_label("Reason").fill(reason)
        page.get_by_role("button", name=button).click()
        expect(verdict(page)).to_have_text("Deciding again")

    set_aside("Dismiss", "Carts are never empty")
    daemon.poll()
    expect(verdict(page)).to_have_text("Approved")  # With no reload by hand.
    pushes = page.get_by_label("Push by push")
    expect(pushes.locator(".badge")).to_have_text(["Approved", "Changes requested"])

    earlier = page.context.new_page()
    earlier.goto(first)
    expect(earlier.get_by_role("article")).to_contain_text(BUG["title"])
    expect(earlier.locator("main")).not_to_contain_text("Carts are never empty")
    assert buttons(earlier) == []

    page.get_by_role("button", name="Reopen").click()
    page = anew(page, page.get_by_role("link", name="Dismiss or waive it without waiting").get_attribute("href"))
    set_aside("Waive", "After the release")
    expect(page.locator("main")).to_contain_text("Waived by maintainer: After the release")

    pull.close()
    daemon.poll()
    page = anew(page)
    expect(page.locator("main")).to_contain_text("This change was closed")
    assert buttons(page) == []


def test_an_answer_in_an_outage_says_what_it_waits_for(daemon, console, browser, repo, model, github):
    model.on("security", report(INJECTION, score=1))
    revised, unposted, ungated = (repo.open_pull(VULNERABLE | {"n.txt": f"{number}\n"}) for number in range(3))
    daemon.poll()
    page = browser.signed_in(console.token("maintainer"))

    def card(pull):
        nonlocal page
        page = anew(page, f"{page_of(daemon, pull)}?still=1")
        return page.get_by_label("Verdict")

    def answer(pull, button):
        card(pull)
        page.get_by_label("Note").fill("Who may search?")
        page.get_by_role("button", name=button).click()
        expect(page.get_by_label("Verdict")).to_contain_text("It waits for a free worker.")

    model.on("security", Error(529, retry_after=60))
    github.fail("PATCH", "/comments/", 500)
    answer(revised, "Revise")
    answer(unposted, "Approve")
    daemon.poll()
    expect(card(unposted)).to_contain_text(re.compile("has not posted it yet.*It waits for GitHub", re.DOTALL))
    assert "Approved" not in page.title() + page.get_by_label("Verdict").inner_text() + summary(unposted)
    expect(card(revised)).to_contain_text("It waits for the model.")

    github.after("PATCH", "/comments/", lambda: github.fail("POST", f"/statuses/{ungated.head}", 500))
    answer(ungated, "Approve")
    daemon.poll()
    expect(card(ungated)).to_contain_text(re.compile("the gate does not show it yet.*It waits for GitHub", re.DOTALL))
    assert (verdict(page).inner_text(), gate(ungated)[-1]) == ("Not yet posted", "pending")

    model.on("security", report(INJECTION, score=1))
    daemon.wake()
    daemon.poll()
    for pull in (unposted, ungated):
        assert (card(pull).locator(".badge").inner_text(), gate(pull)[-1]) == ("Approved", "success")


def test_each_is_offered_only_what_they_may_do_and_an_approver_overrides_a_failed_review(
    daemon, console, browser, repo, model
):
    repo.push({".tercet.yml": "approvers: [lead]\n"})
    model.on("security", report(INJECTION, score=1))
    pull = repo.open_pull(VULNERABLE)
    daemon.poll()
    review, token = page_of(daemon, pull), console.token("lead")
    for name, role, offered, why in [
        ("author", "decide", ["Request changes"], "your own change"),
        ("viewer", "view", [], "may view, but not decide"),
        ("maintainer", "decide", ["Dismiss", "Waive", "Approve", "Request changes", "Revise"], "An override needs"),
    ]:
        text = console.signed_in(console.token(name, role)).get(review).text.partition("<main")[2]
        assert (re.findall("<button.*?>(.*?)</button>", text), why in text) == (offered, True)

    page = browser.signed_in(token, review)
    daemon.sql("UPDATE reviews SET record = jsonb_set(record::jsonb, '{findings,0,severity}', '\"warning\"')::json")
    page.get_by_label("Note").fill("Fine by me")
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("alert")).to_contain_text("What an approval would pass has changed")
    expect(page.get_by_label("Note")).to_have_value("Fine by me")

    daemon("cancel", review.removeprefix("/reviews/"))
    page.goto(review)
    page.get_by_label("Why must it pass?").fill("Checkout is down")
    page.get_by_role("button", name="Override").click()
    expect(page.get_by_label("Override")).to_contain_text("The pull request does not show this yet")
    daemon.poll()
    page = anew(page)
    expect(page.get_by_label("Override")).to_contain_text(re.compile("lead passed this commit.*Checkout is down", re.S))
    expect(page.get_by_label("Override")).not_to_contain_text("does not show this yet")
    assert gate(pull)[-1] == "success"

    page.get_by_role("button", name="End the override").click()
    expect(page.get_by_label("Override")).to_contain_text("The override has ended")
    page = anew(page, f"{review}?still=1")
    page.get_by_role("button", name="Retry").click()
    expect(verdict(page)).to_have_text("Queued")
    assert page.url.partition("?")[0] == console.url + page_of(daemon, pull) != console.url + review


def test_the_api_takes_two_like_requests_at_once_as_one(daemon, console, repo, model):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY)
    daemon.poll()
    shown = daemon.show(pull)
    review, bug = f"/api/reviews/{shown['id']}", f"findings/{shown['findings'][0]['id']}"
    lead, other, author = (console.api(console.token(name)) for name in ("lead", "maintainer", "author"))
    own = author.post(f"{review}/override", json={"reason": "Mine"})
    assert (own.status_code, own.json()["detail"]) == (403, replies.OWN_OVERRIDE)
    assert [
        lead.post(f"{review}/{path}", json={"reason": " "}).status_code for path in ("override", f"{bug}/waive")
    ] == [422] * 2

    def twice(method, path):
        def send(client):
            return client.request(method, f"{review}/{path}", json={"reason": "It must ship"})

        with ThreadPoolExecutor() as pool:
            both = [*pool.map(send, [lead, lead])]
        assert [answer.status_code for answer in (*both, send(other))] == [202, 202, 409], both[1].text
        return both[1].json()

    assert "decides again" in twice("POST", f"{bug}/waive")["waiting"]
    twice("POST", f"{bug}/reopen")
    twice("POST", "override")
    twice("DELETE", "override")
    other.post(f"{review}/override", json={"reason": "It must ship after all"})
    daemon.sql("UPDATE reviews SET status = 'failed'")
    retried = twice("POST", "retry")
    assert retried["id"] == daemon.show(pull)["id"] != shown["id"]
    assert [event["actor"] for event in retried["events"] if event["kind"] == "override"] == ["maintainer"]
    assert "newer review" in lead.post(f"{review}/override", json={"reason": "Late"}).json()["detail"]
    done = [kind for (kind,) in daemon.sql("SELECT kind FROM events WHERE actor = 'lead' ORDER BY id")]
    assert done == ["waiver", "reopen", "override", "override_ended", "retry"]


def test_an_override_in_a_model_outage_waits_only_for_the_gate(daemon, console, repo, model, github):
    model.on("*", Error(529, retry_after=60))
    pull = repo.open_pull(SOUND)
    daemon.poll()
    lead, review = console.signed_in(console.token("lead")), page_of(daemon, pull)
    assert "It waits for the model." in lead.submit(f"{review}/override", reason="Checkout is down").text

    github.fail("POST", "/statuses/", 422)
    daemon("serve", "--once")
    assert ("does not show this yet" in lead.get(review).text, gate(pull)[-1]) == (True, "pending")
    daemon.poll()
    assert ("does not show this yet" in lead.get(review).text, gate(pull)[-1]) == (False, "success")
