import asyncio

import pytest

from integrations.forge import Forbidden, NotFound
from integrations.github import app as apps
from review.errors import AccessDenied, BadInput, Outage
from service.servers import open_servers
from service.settings import Settings
from tests.fakes.github import FakeGitHub


@pytest.fixture
def app(github):
    return github.install_app("acme")


@pytest.fixture
async def installed(app, connect):
    return await connect(apps.App(str(app.id), app.key))


def settings(github, home, **given):
    unpaced = {"github_reads_per_minute": 0, "github_writes_per_minute": 0}
    return Settings(github_api_url=github.url, home=home, **unpaced, **given)


def names(result):
    forges, failures = result
    return sorted([*(forge.repository.name for forge in forges), *(f"{failure.name} failed" for failure in failures)])


async def test_a_lapsed_token_is_replaced_once_for_all_callers_and_for_git(app, pull, installed):
    app.expire_tokens()
    change, *_ = await asyncio.gather(*(installed.change(1) for _ in range(8)))
    assert len(app.tokens) == 2

    app.expire_tokens()
    async with installed.checkout(change) as (_, source):
        assert [file.path for file in await source.diff()] == ["cart.py"]
    assert len(app.tokens) == 3


async def test_an_ageing_token_is_replaced_before_it_is_refused(github, app, connect, monkeypatch):
    monkeypatch.setattr(apps, "TOKEN_SECONDS", 0)
    await (await connect(apps.App(str(app.id), app.key))).open_changes()

    assert len(app.tokens) == 2
    assert 401 not in [each.status for each in github.requests]


async def test_a_check_run_fails_closed_and_is_safe_to_repeat(github, repo, pull, installed):
    discussion = installed.discussion(1)
    github.fail("POST", "/check-runs$", 502, stored=True)
    with pytest.raises(Outage):
        await discussion.set_status(pull.head, "pending", "Reviewing")

    for state, text in [("pending", "Reviewing"), ("error", "Failed"), ("error", "Failed"), ("pending", "Again")]:
        await discussion.set_status(pull.head, state, text)

    assert [(run["status"], run["conclusion"]) for run in repo.check_runs] == [
        ("completed", "failure"),
        ("in_progress", None),
    ]
    assert len(github.writes) == 3


async def test_a_check_run_links_to_its_review(github, repo, pull, installed):
    for url in ["https://tercet.example/reviews/a1"] * 2:
        await installed.discussion(1).set_status(pull.head, "success", "Approved", url)

    assert (len(github.writes), repo.check_runs[-1]["details_url"]) == (1, url)


async def test_an_app_tells_its_threads_from_a_namesake_s_and_bots_from_people(github, pull, installed):
    body, discussion = "<!-- tercet:finding a1 -->", installed.discussion(1)
    pull.comment_on("cart.py", 5, body, "tercet-app")
    own = [pull.comment_on("cart.py", 5, body, "tercet-app[bot]") for _ in range(100)]
    for thread, login in zip(own[-4:], ("tercet-app[bot]", "helper[bot]", None, "lead"), strict=True):
        pull.resolve(thread, login)

    states = await discussion.thread_states()

    assert [(state.first, state.resolved_by) for state in states] == [(x.id, None) for x in own[:-1]] + [
        (own[-1].id, "lead")
    ]
    assert sum(request.path == "/graphql" for request in github.requests) == 2
    assert [comment.by_bot for comment in await discussion.inline_comments()][:2] == [False, True]


async def test_a_key_is_taken_in_any_usual_form_and_a_bad_one_is_not_quoted(app, connect, tmp_path):
    (file := tmp_path / "key.pem").write_bytes(b"\xef\xbb\xbf" + app.key.replace("\n", "\r\n").encode())
    for key in (str(file), app.key.replace("\n", "\\n"), app.key.replace("\n", " ")):
        assert await (await connect(apps.App(str(app.id), key))).github.login() == "tercet-app[bot]"
    for key in (app.key[40:], app.key[:200] + app.key[300:], "missing.pem"):
        with pytest.raises(BadInput, match="TERCET_GITHUB_APP_KEY") as raised:
            apps.App("1", key)
        assert key[:60] not in str(raised.value)
    with pytest.raises(AccessDenied, match="TERCET_GITHUB_APP_ID"):
        await connect(apps.App("1", app.key))


async def test_an_app_on_an_enterprise_server_follows_its_installations(tmp_path):
    with FakeGitHub(tmp_path / "enterprise", prefix="/api/v3") as server:
        app = server.install_app("acme", "maintainer")
        shop, old, *_ = [server.create(each, {}) for each in ("acme/shop", "acme/old", "maintainer/notes", "other/x")]
        old.archived = True
        given = settings(server, tmp_path, github_app_id=str(app.id), github_app_key=app.key)
        async with open_servers(given) as forges:
            first = await forges.open_watched()
            assert names(first) == ["acme/shop", "maintainer/notes"]

            server.fail("GET", "/installation/repositories", 502)
            assert (await forges.open_watched())[0] == first[0]

            shop.rename("acme/store")
            app.installations.popitem()
            assert names(await forges.open_watched()) == ["acme/store"]


async def test_a_token_finds_an_owners_repositories_and_reopens_only_what_moved(github, repo, pull, tmp_path):
    for number in range(2):
        github.create(f"maintainer/notes-{number}", {}, private=bool(number))
    wide = settings(github, tmp_path, github_token=github.token, repos=("nobody/*", "ACME/*", "maintainer/*"))
    async with open_servers(wide) as forges:
        found = names(await forges.open_watched())
        assert found == ["acme/shop", "maintainer/notes-0", "maintainer/notes-1", "nobody/* failed"]

    async with open_servers(wide.but(repos=("acme/shop",))) as forges:
        (forge,), _ = await forges.open_watched()
        sent = len(github.requests)
        assert (await forges.open_watched(), len(github.requests)) == (([forge], []), sent)

        repo.rename("acme/store")
        await forge.open_changes()
        assert names(await forges.open_watched()) == ["acme/store"]

        github.create("acme/shop", {}).open_pull({"a.py": "a\n"})
        with pytest.raises(NotFound, match="another repository"):
            await forge.open_changes()


async def test_missing_permissions_are_found_by_reading(github, app, pull, forge, connect, tmp_path):
    del app.permissions["checks"]
    blind = await connect(github.issue_token("tercet", lacks=["contents=read"]))

    assert await forge.missing_permissions(posts=True, gates=True) == []
    (of_app,) = await (await connect(apps.App(str(app.id), app.key))).missing_permissions(posts=True, gates=True)
    (of_token,) = await blind.missing_permissions(posts=True, gates=True)

    assert "checks: write" in of_app
    assert "contents" in of_token
    assert github.writes == []
    with pytest.raises(Forbidden, match="refused to let git fetch"):
        async with blind.checkout(await blind.change(1)):
            pass
