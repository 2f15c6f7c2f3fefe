from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.fakes.model import report
from tests.service.web.browser import CHROMIUM, chromium
from tests.stories import INJECTION, VULNERABLE


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH. `scripts/provide chromium` installs it.")
def test_a_maintainer_approves_in_a_browser_and_a_second_answer_is_too_late(daemon, console, repo, model):
    model.on("security", report(INJECTION, score=1))
    pull = repo.open_pull(VULNERABLE, title="Search orders")
    daemon.poll()
    token = console.token("maintainer")
    expect.set_options(timeout=30_000)

    # Playwright occupies this thread's event loop.
    with chromium() as browser, ThreadPoolExecutor() as elsewhere:
        context = browser.new_context(java_script_enabled=False, viewport={"width": 360, "height": 740})
        page, complaints = context.new_page(), []
        context.on("console", lambda message: complaints.append(message.text))
        page.goto(console.url)
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        expect(page.get_by_role("listitem")).to_contain_text(INJECTION["title"])
        page.get_by_role("link", name="Search orders").click()
        stale = context.new_page()
        stale.goto(page.url)

        page.get_by_label("Note").fill("Only staff can search.")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(page.get_by_label("Verdict")).to_contain_text("The answer is recorded")
        elsewhere.submit(daemon.poll).result()

        expect(page.get_by_label("Verdict")).to_contain_text("maintainer approved this change")
        assert any("Tercet: Approved" in each.body and "Only staff can search." in each.body for each in pull.comments)
        stale.get_by_role("button", name="Request changes").click()
        expect(stale.get_by_role("alert")).to_contain_text("Too late: maintainer already approved")
        expect(stale.get_by_label("Verdict")).to_contain_text("Approved")
        assert [each for each in complaints if "Content Security Policy" in each] == []
