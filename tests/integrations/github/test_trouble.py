"""Slow answers, wrong clocks and missing rights."""

import asyncio
import threading
from datetime import timedelta

import pytest

from integrations.forge import Forbidden
from integrations.github.app import App
from integrations.github.http import transport
from review.errors import BadInput, Outage
from tests.tester import eventually


@pytest.mark.parametrize("from_the_start", [False, True])
async def test_an_answer_that_drips_is_cut_off_and_frees_its_thread(github, forge, monkeypatch, from_the_start):
    monkeypatch.setattr(transport, "DEADLINE_SECONDS", 1)
    github.drip("GET", "/pulls$", from_the_start=from_the_start)

    with pytest.raises(Outage, match="did not finish its answer to GET /repos/acme/shop/pulls") as raised:
        await forge.open_changes()

    assert not raised.value.concerns_all
    eventually(lambda: "github" not in [thread.name for thread in threading.enumerate()])


async def test_requests_pass_one_that_drips(github, pull, forge, monkeypatch):
    monkeypatch.setattr(transport, "TURN_SECONDS", 0.1)
    github.drip("GET", "/pulls$")
    slow = asyncio.create_task(forge.open_changes())
    await asyncio.to_thread(eventually, lambda: github.requests[-1].path.endswith("/pulls"))

    await forge.discussion(1).post_comment("Hello")

    assert (slow.done(), len(pull.comments)) == (False, 1)
    slow.cancel()


@pytest.mark.parametrize("minutes", [-10, 10])
async def test_an_app_signs_by_githubs_clock(github, pull, connect, minutes):
    github.clock_ahead, app = timedelta(minutes=minutes), github.install_app("acme")

    forge = await connect(App(str(app.id), app.key))

    assert len(await forge.open_changes()) == 1


@pytest.mark.parametrize("hours", [-2, 2])
async def test_a_rate_limit_is_waited_out_by_githubs_clock(github, forge, hours):
    github.clock_ahead = timedelta(hours=hours, minutes=30 - github.now().minute)
    github.rate_limit = 0

    with pytest.raises(Outage, match="rate limit") as raised:
        await forge.open_changes()

    assert 28 * 60 < raised.value.retry_after < 31 * 60


async def test_an_account_that_cannot_push_is_named_in_every_mode_that_posts(github, repo, forge):
    repo.roles[github.login] = "triage"

    [fault] = await forge.missing_permissions(posts=True, gates=False)

    assert "no command can be obeyed. Give the token's account write access" in fault
    assert await forge.missing_permissions(posts=False, gates=False) == []
    with pytest.raises(Forbidden, match="Give the token's account write access"):
        await forge.can_write("maintainer")


@pytest.mark.parametrize("name", ["acme/site", "ada/site"])
async def test_a_fine_grained_token_of_a_mere_collaborator_is_named(github, connect, name):
    token, site = github.issue_token("tercet", owner="tercet"), github.create(name, {"a.py": ""}, private=False)

    [fault] = await (await connect(token, name)).missing_permissions(posts=True, gates=True)

    assert "only a collaborator. Use an App, or a classic token" in fault
    site.private = True
    with pytest.raises(BadInput, match="only a collaborator"):
        await connect(token, name)


async def test_a_fine_grained_token_of_the_owning_organisation_lacks_nothing(github, connect):
    forge = await connect(github.issue_token("tercet", owner="acme"))

    assert await forge.missing_permissions(posts=True, gates=True) == []


async def test_a_label_that_may_not_be_created_is_named_and_one_that_exists_is_added(github, repo, pull, connect):
    discussion = (await connect(github.issue_token("tercet", lacks=["issues=write"]))).discussion(1)
    with pytest.raises(Forbidden, match="Create it by hand, or give the token the permission issues: write"):
        await discussion.add_label("tercet:needs-human")

    repo.labels.add("tercet:needs-human")
    await discussion.add_label("tercet:needs-human")

    assert pull.labels == ["tercet:needs-human"]


async def test_a_damaged_status_is_overwritten_and_not_passed_over(github, pull, forge):
    discussion = forge.discussion(1)
    for state in ("failure", "success"):
        await discussion.set_status(pull.head, state, "Judged")
    github.damage = lambda item: item | {"description": 7} if item.get("state") == "success" else item

    await discussion.set_status(pull.head, "failure", "Judged")

    assert pull.statuses[-1].state == "failure"
