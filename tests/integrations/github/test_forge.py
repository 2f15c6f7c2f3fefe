import asyncio

import pytest

from integrations.forge import Forbidden
from integrations.github.http.client import GitHub
from integrations.github.http.pagination import Listing
from integrations.github.payloads import Comment
from review.errors import AccessDenied, BadInput, Outage
from tests.fakes.github import FakeGitHub
from tests.fakes.github.sample import EDITED_CART

pytest_plugins = ["tests.fakes.github.fixtures"]


async def test_open_pull_requests_are_changes_with_the_latest_first(repo, forge):
    first = repo.open_pull({"a.py": "a\n"}, title="Größe\0", body="Why", branch="size")
    repo.open_pull({"b.py": "b\n"}, draft=True)
    repo.open_pull({"c.py": "c\n"}).close()
    first.edit(labels=["urgent"])

    latest, draft = await forge.open_changes()

    assert (latest.label, latest.head, latest.url) == ("acme/shop#1", first.head, first.url)
    assert (latest.title, latest.description, latest.author) == ("Größe\ufffd", "Why", "author")
    assert (latest.branch, latest.target, latest.target_hint) == ("size", "main", repo.branches["main"])
    assert latest.labels == ("urgent",)
    assert (draft.number, draft.draft, draft.description) == (2, True, "")


async def test_an_idle_poll_costs_nothing_and_a_push_is_seen(github, pull, forge):
    before = await forge.open_changes()
    spent = github.spent.total()

    assert await forge.open_changes() == before
    assert (github.requests[-1].status, github.spent.total()) == (304, spent)

    pull.push({"more.py": "more\n"})
    assert [change.head for change in await forge.open_changes()] == [pull.head]


async def test_each_page_has_its_own_etag_and_a_full_last_page_hides_nothing(github, pull, forge):
    listing = Listing(forge.github, "/repos/acme/shop/issues/1/comments", list[Comment])
    for number in range(100):
        pull.comment(f"note {number}")
    assert len(await listing.read()) == 100

    last = pull.comment("one more")
    assert len(await listing.read()) == 101

    last.edit("edited")
    assert (await listing.read())[-1].body == "edited"
    assert [request.status for request in github.requests[-2:]] == [304, 200]


async def test_a_closed_pull_request_is_not_current_but_can_be_named(pull, forge):
    change = await forge.change(1)
    pull.close()

    assert await forge.current(change) is None
    assert await forge.change(1) == change
    with pytest.raises(BadInput, match="no pull request acme/shop#2"):
        await forge.change(2)


async def test_the_change_of_a_deleted_fork_and_account_is_checked_out(github, repo, forge, tmp_path):
    start = repo.branches["main"]
    pull = repo.open_pull({"cart.py": EDITED_CART}, fork=True, author=None)
    pull.delete_fork()
    repo.push({"later.py": "later\n"})
    (listed,) = await forge.open_changes()

    async with forge.checkout(listed) as (change, source):
        assert (change.author, change.base) == (None, start)
        assert [file.path for file in await source.diff()] == ["cart.py"]
        assert await source.read_trusted("later.py") == b"later\n"
    stored = [file.read_bytes() for file in (tmp_path / "mirrors").rglob("*") if file.is_file()]
    assert stored
    assert not any(github.token.encode() in content for content in stored)


async def test_a_rebase_moves_the_merge_base(repo, pull, forge):
    tip = repo.push({"later.py": "later\n"})
    pull.rebase()

    async with forge.checkout(await forge.change(1)) as (change, source):
        assert change.base == tip
        assert await source.read("cart.py") == EDITED_CART


async def test_a_renamed_repository_keeps_its_id_and_takes_writes(repo, pull, forge, connect):
    repo.rename("acme/store")

    await forge.discussion(1).post_comment("Still here")

    assert [comment.body for comment in pull.comments] == ["Still here"]
    assert (await connect(name="ACME/Shop")).repository == forge.repository.but(name="acme/store")


async def test_concurrent_writes_each_arrive_once(pull, forge):
    discussion = forge.discussion(1)
    notes = [f"note {number:02}" for number in range(40)]

    await asyncio.gather(*map(discussion.post_comment, notes))

    assert sorted(comment.body for comment in pull.comments) == notes


async def test_an_installation_learns_its_name_on_an_enterprise_server(connect, tmp_path):
    with FakeGitHub(tmp_path / "enterprise", login="reviewer[bot]", prefix="/api/v3") as server:
        server.create("acme/shop", {})
        forge = await connect(f" {server.token}\r\n", url=f"{server.url}/")

        assert await forge.github.login() == "reviewer[bot]"


@pytest.mark.parametrize(
    ("status", "headers", "message", "wait"),
    [
        (502, {}, None, None),
        (None, {}, None, None),
        (200, {}, "Sign in to the proxy", None),
        (403, {"Retry-After": "45"}, None, 45),
        (403, {}, "You have exceeded a secondary rate limit", 60),
        (429, {}, None, 60),
        (422, {}, "was submitted too quickly", 60),
    ],
)
async def test_trouble_at_github_is_an_outage_and_is_not_retried(github, forge, status, headers, message, wait):
    github.fail("GET", "/pulls$", status, headers=headers, message=message)

    with pytest.raises(Outage) as raised:
        await forge.open_changes()

    assert (type(raised.value), raised.value.service, raised.value.retry_after) == (Outage, "github", wait)
    if wait is None:
        assert await forge.open_changes() == []
    else:
        sent = len(github.requests)
        with pytest.raises(Outage, match="asked for a pause"):
            await forge.open_changes()
        assert len(github.requests) == sent


async def test_a_spent_rate_limit_waits_for_its_reset(github, forge):
    github.rate_limit = 0

    with pytest.raises(Outage, match="rate limit") as raised:
        await forge.open_changes()

    assert 1 <= raised.value.retry_after <= 3601


async def test_a_revoked_token_is_denied(github, forge):
    github.revoke(github.token)

    with pytest.raises(AccessDenied, match="GITHUB_TOKEN"):
        await forge.open_changes()


async def test_a_missing_permission_is_named(github, pull, connect):
    forge = await connect(github.issue_token("tercet", lacks=["pull_requests=write"]))

    with pytest.raises(Forbidden, match="permission pull_requests: write"):
        await forge.discussion(1).post_comment("Hello")


async def test_a_token_that_is_echoed_stays_out_of_the_message(github, forge):
    github.fail("GET", "/pulls$", 403, message=f"Blocked: {github.token}")

    with pytest.raises(Forbidden, match=r"Blocked: \[token\]"):
        await forge.open_changes()


@pytest.mark.parametrize(
    ("given", "cure"),
    [
        ({"name": "acme/nothing"}, "no repository acme/nothing"),
        ({"token": None}, "set GITHUB_TOKEN if it is private"),
        ({"token": "two\nlines"}, "^GITHUB_TOKEN holds a space"),
    ],
)
async def test_bad_input_names_its_cure(connect, given, cure):
    with pytest.raises(BadInput, match=cure):
        await connect(**given)


@pytest.mark.parametrize("url", ["127.0.0.1", "http://user:secret@127.0.0.1", "http://127.0.0.1:99999"])
def test_a_malformed_address_is_refused_and_not_quoted(url, tmp_path):
    with pytest.raises(BadInput, match="GITHUB_API_URL") as raised:
        GitHub(url, None, tmp_path)

    assert url not in str(raised.value)
