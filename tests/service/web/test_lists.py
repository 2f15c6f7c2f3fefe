"""The console's lists, as someone finds them in a browser."""

import re

from playwright.sync_api import expect

from tests.fakes.model import Error, report
from tests.service.web.browser import PHONE
from tests.stories import BUG, BUGGY, FIXED, INJECTION, SOUND, VULNERABLE
from tests.tester import eventually

# They straddle two of the index's blocks.
COPIES = """
    INSERT INTO reviews (id, position, repository_id, change_key, status, verdict, record) OVERRIDING SYSTEM VALUE
    SELECT 'copy' || n, 4000 + n, repository_id, n::text, 'done', 'APPROVE', jsonb_set(
        record::jsonb || jsonb_build_object('id', 'copy' || n), '{change}',
        record::jsonb->'change' || jsonb_build_object(
            'number', n, 'title', 'Bump a dependency', 'author', 'robot', 'branch', 'bump', 'head', repeat('0', 40)))
    FROM reviews, generate_series(9, 206) n WHERE id = %s"""


def rows(page):
    return page.get_by_role("main").get_by_role("listitem")


def test_one_pull_request_is_found_among_two_hundred_reviews(daemon, console, browser, repo, model):
    model.on("quality", report(BUG))
    title = "Étude: 100% of cart_totals <b>can't</b> be ПУСТО"
    pull = repo.open_pull(BUGGY, title=title, author="Ada", branch="fix/empty-carts")
    daemon.poll()
    first = daemon.show(pull)
    model.on("quality", report())
    pull.push(FIXED)
    daemon.poll()
    daemon.sql(COPIES, first["id"])
    token = console.token("viewer", "view")

    page = browser.signed_in(token, "/reviews?q=bump&verdict=APPROVE#main", viewport=PHONE)
    assert page.url.endswith("/reviews?q=bump&verdict=APPROVE#main")
    page.get_by_role("link", name="Older reviews").click()
    expect(rows(page).first).to_contain_text(f"{repo.name}#181")
    expect(page.get_by_label("Verdict")).to_have_value("APPROVE")
    page.get_by_label("Search").fill("éTU cart")
    page.get_by_label("Repository").select_option(repo.name)
    page.get_by_label("Verdict").select_option("Changes requested")
    page.get_by_role("button", name="Find").click()
    expect(rows(page)).to_contain_text([title])
    expect(rows(page)).to_have_count(1)
    page.get_by_role("link", name="review 1 of 2").click()
    expect(rows(page)).to_have_text(
        [re.compile(f"{pull.head[:7]}[^$]*1 fixed"), re.compile(f"{first['head'][:7]}[^$]*1 finding")]
    )

    api = console.api(token)

    def found(q="", **filters):
        return [item["number"] for item in api.get("/api/reviews", params={"q": q, **filters}).json()["items"]]

    names = ("1", "#1", "ACME/Shop#1", "shop#01", pull.url, f"{pull.url}/files?w=1", f"{repo.name} ada")
    for q in (*names, "@ADA", "fix/empty", "пуст", "100%", "cart_totals", "can't", title):
        assert [number for number in found(q) if number != 100] == [1, 1], q
    assert found(first["head"][:5].upper()) == found(first["head"]) == found(first["id"]) == [1]
    assert found("#20") == found("20") == [20]
    for q in ("%", "_", "'", '"\\', "!bump & ada", "ada | bump:*", "%1$s", "\0", "acme/shed#1", "art", "#" + "9" * 99):
        assert found(q) == [], q
    assert found(repository="acme/shed") == found(status="failed") == found("ada", change="2") == []
    assert found(repository="ACME/shop", change=1, status="done", verdict="approve") == [1]
    assert found("bump", order="oldest", after=4094, limit=3) == [95, 96, 97]
    assert found("bump", after=4098, limit=3) == [97, 96, 95]
    assert [review["id"] for review in daemon("list", "ÉTUDE", "--json").json][1:] == [first["id"]]
    assert "No review matches" in daemon("list", "nowhere").out
    assert "query.verdict" in api.get("/api/reviews?verdict=maybe").json()["detail"]


def test_a_notice_stays_for_as_long_as_the_model_is_down_or_the_money_is_spent(daemon, console, browser, repo, model):
    page = browser.signed_in(console.token("viewer", "view"))

    def notices():
        seen = [page.goto(path) and page.get_by_role("alert").all_inner_texts() for path in ("/", "/overview")]
        assert seen[0] == seen[1]
        return " ".join(seen[0])

    model.on("*", Error(529, retry_after=60))
    pull = repo.open_pull(SOUND)
    daemon.poll()
    during = notices()
    assert re.search(r"(?s)on hold.*is unavailable.*keeps trying.*/tercet override", during)
    daemon.wake()  # The next try is due, and has not been made.
    assert notices() == during
    pull.close()
    daemon.poll()
    assert notices() == ""

    model.on("*", None)
    pull = repo.open_pull(BUGGY)
    daemon.poll(TERCET_DAILY_BUDGET_USD=0.0001)
    daemon.wake()
    assert re.search(r"(?s)daily budget.*TERCET_DAILY_BUDGET_USD.*renews at \S+ 00:00 UTC", notices())
    daemon.sql("UPDATE holds SET renews_at = renews_at - interval '1 day'")
    assert notices() == ""


def test_a_repository_that_cannot_be_watched_comes_first(daemon, console, browser, repo, github):
    """The console's own replica is in order. The trouble is another's."""
    till = github.create("acme/till", SOUND)
    watching = {"TERCET_REPOS": "acme/shop,acme/till,acme/shpo", "TERCET_STALL_SECONDS": 3}
    replica = daemon.start("serve", **watching)
    page = browser.signed_in(console.token("viewer", "view"), "/overview")

    def troubled():
        page.reload()
        return sorted(re.findall(r"trouble with (\S+)\.", " ".join(page.get_by_role("alert").all_inner_texts())))

    def row(name):
        return page.get_by_label("Repositories").get_by_role("listitem").filter(has_text=name)

    eventually(lambda: troubled() == ["acme/shpo"] and "Polled" in row("acme/till").inner_text())
    expect(page.locator("main > *").first).to_contain_text("no repository acme/shpo. Check the name")
    expect(row("acme/shpo")).to_contain_text("Never polled")

    github.fail("GET", f"/{till.name}", 404, times=10**6)
    github.create("acme/shpo", SOUND)
    eventually(lambda: troubled() == ["acme/till"] and "Polled" in row("acme/shpo").inner_text())
    expect(row("acme/till")).to_contain_text("Last good poll")

    replica.kill()
    eventually(lambda: troubled() == [])
    expect(row("acme/till")).to_contain_text("No longer watched")


def test_the_lists_say_what_became_of_a_change_and_offer_only_what_will_work(daemon, console, browser, repo, model):
    model.on("security", report(INJECTION, score=1))
    titles = ("Hotfix", "Merged anyway", "Given up", "Retried", "Paused")
    hotfix, merged, closed, retried, paused = (repo.open_pull(VULNERABLE, title=title) for title in titles)
    daemon.poll()
    for pull in (closed, retried, paused):
        daemon("cancel", f"{repo.name}#{pull.number}")
    daemon("pause", f"{repo.name}#{paused.number}")
    daemon("memory", "add", "Prices are cents")
    hotfix.comment(f"/tercet override {hotfix.head} The shop is down")
    retried.edit(title="Renamed")  # No new review follows, since this one was cancelled.
    merged.merge()
    closed.close()
    daemon.poll()

    page = browser.signed_in(console.token("maintainer"), "/reviews")
    for title, state in zip(titles, ("Passed by override", "Merged", "Closed"), strict=False):
        expect(rows(page).filter(has_text=title)).to_contain_text(state)
    expect(rows(page).filter(has_text="Needs a person")).to_have_count(0)
    page.goto("/reviews?q=renamed")
    expect(rows(page)).to_contain_text(["Renamed"])
    page.goto("/overview")
    expect(page.locator(".tiles")).to_contain_text(re.compile(r"Waiting for a person\s*0\s*Failed\s*2"))
    page.get_by_role("link", name="see and retry").click()
    expect(rows(page)).to_have_count(2)
    page.get_by_role("button", name="Retry").click()
    eventually(lambda: daemon.show(retried)["status"] == "queued")

    page.goto("/memory")
    expect(page.get_by_role("button", name="forget")).to_be_hidden()
    page.get_by_role("link", name="Forget").dblclick()
    page.get_by_role("link", name="Keep it").click()
    page.get_by_role("link", name="Forget").click()
    twin = page.context.new_page()
    twin.goto(page.url)
    for tab in (page, twin):
        tab.get_by_role("button", name="Yes, forget it").click()
        expect(tab.get_by_role("status")).to_contain_text("The lesson is forgotten")
    assert daemon.sql("SELECT actor FROM events WHERE kind = 'forget'") == [("maintainer",)]
