"""What is gathered around a change before a model reads it."""

import pytest

from checks.masking import masked_change
from integrations.git.checkout import open_checkout
from review.errors import Outage
from review.record import Review
from service.intent import MAX_BODY_LENGTH, MAX_MESSAGES_LENGTH, with_intent
from tests.checks.samples import github_token
from tests.stories import SOUND

SECRET = github_token()


async def gathered(forge, pull):
    async with forge.checkout(await forge.change(pull.number)) as (change, source):
        return await with_intent(Review(change=masked_change(change)), source, forge)


async def commits(shop):
    async with open_checkout(shop.path) as (change, source):
        return (await with_intent(Review(change=masked_change(change)), source, None)).intent.commits


async def test_commit_messages_say_only_what_the_title_and_description_do_not(shop):
    shop.commit(SOUND, f"Add tax\n\nTried with {SECRET}\n\nSigned-off-by: Ann <ann@example.com>")
    assert await commits(shop) == ()

    shop.switch("main")
    shop.commit({"NEWS": "Soon.\n"}, "Promise news")
    shop.switch("change")
    shop.git("merge", "--quiet", "--message", "Catch up", "main")
    shop.commit({}, "Round down\n\nAs the law of Zürich says.")

    first, second = await commits(shop)
    assert (first.startswith("Add tax\n\nTried with "), SECRET in first, "Ann" in first) == (True, False, False)
    assert second == "As the law of Zürich says."


async def test_of_many_long_messages_the_latest_are_kept(shop):
    for step in range(7):
        shop.commit({}, f"Step {step}\n\n{step} {'word ' * 500}")

    kept = await commits(shop)

    assert [message[:6] for message in kept] == ["Step 3", "Step 4", "Step 5", "6 word"]
    assert sum(map(len, kept)) <= MAX_MESSAGES_LENGTH


async def test_only_this_repositorys_own_issues_are_read_and_closing_ones_first(github, repo, forge, pull):
    mentioned, moved = repo.open_issue("Carts are slow"), repo.open_issue("A secret plan", "Not for the shop.")
    closed = repo.open_issue("Add tax", f"{'a ' * (MAX_BODY_LENGTH // 2 - 10)}{SECRET} and more")
    moved.transfer(github.create("acme/plans", {"README": "Plans.\n"}))
    body = f"Like #{mentioned.number}. Fixes #{pull.number}, #{moved.number}, #77 and {closed.url}"

    review = await gathered(forge, repo.open_pull(SOUND, body=body))

    issues = review.intent.issues
    assert [(issue.title, issue.closes) for issue in issues] == [("Add tax", True), ("Carts are slow", False)]
    assert (len(issues[0].body), SECRET[:10] in issues[0].body) == (MAX_BODY_LENGTH, False)
    assert review.notices == ("Only the first 6,000 characters of #4 were read.",)


async def test_an_issue_that_is_not_read_is_named_and_an_outage_is_waited_out(github, repo, connect):
    for _ in range(4):
        repo.open_issue("Add tax")
    pull, forge = repo.open_pull(SOUND, body="Fixes #1, #2, #3, #4"), await connect()
    barred = await connect(github.issue_token("tercet", ["issues=read"]))

    assert (await gathered(forge, pull)).notices == (
        "The change was not checked against #4. At most 3 linked issues are read.",
    )
    [notice] = (await gathered(barred, pull)).notices
    assert notice.startswith("The change was not checked against #1, #2, #3 and 1 more.")
    assert notice.endswith("Give the token the permission issues: read.")
    github.fail("GET", "/issues/2", 502)
    with pytest.raises(Outage):
        await gathered(forge, pull)


async def test_a_check_fails_by_its_latest_result_and_trouble_with_checks_stops_nothing(github, repo, connect, pull):
    for name, state in [("lint", "failure"), ("lint", "success"), ("build", "error"), ("tercet", "failure")]:
        pull.report(name, state)
    runs = [("unit", "timed_out"), ("again", "failure"), ("again", None), ("old", "cancelled"), ("tercet", "failure")]
    for number, (name, conclusion) in enumerate(runs):
        run = {"id": number, "check_suite": {"id": number}, "app": {"slug": "ci"}, "head_sha": pull.head}
        repo.check_runs.append(run | {"name": name, "conclusion": conclusion})

    async def failing(*lacks):
        return (await gathered(await connect(github.issue_token("tercet", lacks)), pull)).intent.failing_checks

    assert await failing() == ("build", "unit")
    assert (await failing("checks=read"), await failing("statuses=read")) == (("build",), ("unit",))
    github.fail("GET", "/check-runs", 502)
    assert await failing() == ()


def test_a_single_review_reads_the_issue_or_says_why_not_and_a_failing_check_costs_nothing(online, github, repo, model):
    repo.open_issue("Add tax", "Books are exempt.")
    pull = repo.open_pull(SOUND, body="Fixes #1")
    online.review(pull.url)
    assert all("Books are exempt." in call.shared for call in model.calls[:3])

    calls = len(model.calls)
    pull.report("ci/unit", "failure")
    assert (online.review(pull.url)["failing_checks"], len(model.calls)) == (["ci/unit"], calls)

    review = online.review(pull.url, GITHUB_TOKEN=github.issue_token("tercet", ["issues=read"]))
    assert (review["verdict"], "not checked against #1" in review["notices"][0]) == ("APPROVE", True)
