"""Finding projects, their people and their issues, and what is said when that fails."""

import httpx
import pytest

from tests.fakes.gitlab import FakeGitLab
from tests.stories import SOUND
from tests.tester import eventually


async def test_a_group_stands_for_its_subgroups_projects_too(gitlab, repo, server):
    gitlab.create("acme/mail", SOUND)
    gitlab.create("acme/old", SOUND).archived = True
    gitlab.create("ann/notes", SOUND, personal=True)

    found = {owner: [one.repository.name for one in await server.owned_by(owner)] for owner in ("acme", "ann")}

    assert found == {"acme": ["gitlab:acme/web/shop", "gitlab:acme/mail"], "ann": ["gitlab:ann/notes"]}


async def test_a_role_may_be_inherited_but_a_team_s_members_may_not(gitlab, repo, host):
    gitlab.blocked.add("author")
    people = ["maintainer", "LEAD", "stranger", "author", "nobody"]
    gitlab.groups["acme"][repo.bot] = "guest"

    assert [await host.can_write(login) for login in people] == [True, True, False, False, False]
    assert [await host.in_team(login, "acme/web") for login in people] == [False, True, False, False, False]


async def test_asking_for_a_review_keeps_the_reviewers_that_there_are(gitlab, repo, host):
    gitlab.has_many_reviewers = True
    pull = repo.open_pull(SOUND)

    for login in ("lead", "maintainer", "lead"):
        await host.discussion(1).request_review(login)

    assert pull.requested_reviewers == ["lead", "maintainer"]


async def test_a_confidential_or_moved_issue_is_not_read(gitlab, repo, host):
    repo.open_issue("Open", "Words")
    repo.open_issue("Secret", confidential=True)
    repo.open_issue("Moved").transfer(gitlab.create("acme/mail", SOUND))

    assert [issue and issue.title for issue in [await host.issue(n) for n in range(1, 5)]] == ["Open", None, None, None]


async def test_a_project_is_followed_when_another_takes_its_old_path(gitlab, repo, host):
    pull = repo.open_pull(SOUND)
    repo.rename("acme/store")
    gitlab.create("acme/web/shop", {"other.py": "x = 1\n"})

    [change] = await host.open_changes()

    async with host.checkout(change) as (located, _):
        assert (located.head, located.base, host.outdated) == (pull.head, repo.branches["main"], True)
    assert [*await host.status_holders()] == ["1"]


def test_an_installation_under_a_path_is_reviewed_by_its_address(tercet, tmp_path):
    with FakeGitLab(tmp_path / "gitlab", prefix="/git") as gitlab:
        pull = gitlab.create("acme/web/shop", {"cart.py": "x = 1\n"}).open_pull(SOUND)

        result = tercet("review", f"{pull.url}/diffs", "--post", GITLAB_URL=f"{gitlab.url}/", GITLAB_TOKEN=gitlab.token)

    assert (result.code, len(pull.comments)) == (0, 1), result.err


def test_a_public_project_is_reviewed_with_no_token_and_no_warning(tercet, gitlab):
    pull = gitlab.create("acme/open", {"cart.py": "x = 1\n"}, private=False).open_pull(SOUND)

    result = tercet("review", pull.url, GITLAB_URL=gitlab.url)

    assert (result.code, "token" in result.out + result.err) == (0, False)


def test_a_webhook_with_the_secret_brings_the_poll_forward(daemon, repo):
    url = daemon.address(daemon.start(TERCET_POLL_SECONDS=600, TERCET_WEBHOOK_SECRET="shared"))
    eventually(lambda: daemon.sql("SELECT * FROM repositories WHERE polled_at IS NOT NULL"))
    pull = repo.open_pull(SOUND)

    def deliver(secret):
        headers, payload = repo.webhook(secret)
        return httpx.post(f"{url}/webhook", headers=headers, json=payload)

    assert [deliver(secret).status_code for secret in ("", "guess")] == [401, 401]
    assert deliver("shared").json() == {"woken": True}
    eventually(lambda: pull.comments)


def test_doctor_names_the_scope_the_role_and_the_setting_that_a_gate_lacks(gitlab, daemon, repo):
    repo.grant(repo.bot, "reporter")
    weak = gitlab.issue_token(repo.bot, ["read_api", "read_repository"])

    said = " ".join(daemon("doctor", GITLAB_TOKEN=weak, TERCET_MODE="gate").out.split())

    assert [words in said for words in ("scope api", "role Developer", "Pipelines must succeed")] == [True] * 3
    assert (weak in said, gitlab.writes) == (False, [])


@pytest.mark.parametrize(
    ("name", "settings", "words"),
    [
        ("acme/web/shop!9", {}, "shows no merge request acme/web/shop!9"),
        ("acme/web/gone#1", {}, "shows no project acme/web/gone"),
        ("acme/web/shop#1", {"GITLAB_TOKEN": "expired-token"}, "wants a valid token"),
        ("acme/web/shop#1", {"GITLAB_TOKEN": "two words"}, "GITLAB_TOKEN holds a space"),
        ("acme/web/shop#1", {"GITLAB_URL": "http://ann:hunter2@127.0.0.1:1"}, "GITLAB_URL must look like"),
    ],
)
def test_a_wrong_name_or_setting_is_named(tercet, repo, name, settings, words):
    result = tercet("review", f"gitlab:{name}", **repo.settings | settings)

    assert words in " ".join(result.err.split())
    assert not any(text in result.err for text in ("Traceback", "hunter2", "expired-token", "two words"))


def test_the_token_is_no_flag_and_the_extra_is_named(tercet, repo, monkeypatch):
    monkeypatch.setattr("integrations.gitlab.kind.find_spec", lambda name: None)

    assert "'.[gitlab]'" in tercet("review", f"{repo.name}#1", **repo.settings).err
    assert "No such option" in tercet("review", "--gitlab-token", "x").err
