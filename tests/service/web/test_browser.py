from playwright.sync_api import expect

from tests.fakes.model import report
from tests.service.web.browser import PHONE
from tests.stories import INJECTION, VULNERABLE


def test_a_maintainer_approves_in_a_browser_and_a_second_answer_is_too_late(daemon, console, browser, repo, model):
    model.on("security", report(INJECTION, score=1))
    pull = repo.open_pull(VULNERABLE, title="Search orders")
    daemon.poll()
    page = browser.signed_in(console.token("maintainer"), viewport=PHONE)
    expect(page.get_by_role("listitem")).to_contain_text(INJECTION["title"])
    page.get_by_role("link", name="Search orders").click()
    stale = page.context.new_page()
    stale.goto(page.url)

    page.get_by_label("Note").fill("Only staff can search.")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Verdict")).to_contain_text("The answer is recorded")
    daemon.poll()

    expect(page.get_by_label("Verdict")).to_contain_text("maintainer approved this change")
    assert any("Tercet: Approved" in each.body and "Only staff can search." in each.body for each in pull.comments)
    stale.get_by_role("button", name="Request changes").click()
    expect(stale.get_by_role("alert")).to_contain_text("Too late: maintainer already approved")
    expect(stale.get_by_label("Verdict")).to_contain_text("Approved")
