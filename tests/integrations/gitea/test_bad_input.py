"""Each mistake gets a line or two, with its cause and its cure."""

import pytest

from tests.gitea.people import BOT
from tests.stories import SOUND, said
from tests.tester import eventually


def complaint(result):
    assert (result.code != 0, "Traceback" in result.err) == (True, False), result
    assert len(result.err.splitlines()) <= 2, result.err
    return result.err


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ({"GITEA_URL": ""}, "GITEA_URL is not set"),
        ({"GITEA_URL": "git.example.com"}, "must look like https://"),
        ({"GITEA_URL": "http://me:secret@127.0.0.1:1"}, "no user or password"),
        ({"GITEA_URL": "http://127.0.0.1:1"}, "Check the network and GITEA_URL"),
        ({"GITEA_URL": "{url}/explore"}, "is not Gitea's API"),
        ({"GITEA_TOKEN": ""}, "Set GITEA_TOKEN"),
        ({"GITEA_TOKEN": "wrong-secret"}, "/user/settings/applications"),
        ({"GITEA_TOKEN": "two secret words"}, "Copy it again"),
        ({"TERCET_REPOS": "gitea:nobody/nothing"}, "no repository nobody/nothing"),
        ({"TERCET_REPOS": "gitea:nobody/*"}, "no user or organisation nobody"),
        ({"TERCET_REPOS": "gitea:shop"}, "gitea:OWNER/NAME"),
    ],
)
def test_a_wrong_setting_stops_the_start(daemon, gitea, setting, words):
    result = daemon("serve", "--once", **{name: value.format(url=gitea.url) for name, value in setting.items()})

    assert words in result.err.splitlines()[-1]
    assert result.code != 0
    assert not any(text in result.err for text in ("secret", gitea.token, "Traceback"))


def test_a_token_that_may_not_write_is_named_by_doctor_and_by_a_post(daemon, repo, gitea, model):
    model.on("unknown", {"ready": True})
    pull = repo.open_pull(SOUND)
    token = gitea.site.new_token(BOT, "read:repository", "read:issue", "read:user")

    assert "lacks the scope write:repository" in " ".join(daemon("doctor", GITEA_TOKEN=token).out.split())
    assert "lacks the scope write:issue" in complaint(daemon("review", pull.url, "--post", GITEA_TOKEN=token))

    repo.grant(BOT, "read")
    assert "Give it write access" in " ".join(daemon("doctor").out.split())
    assert said(pull) == []
    assert "write access" in complaint(daemon("review", pull.url, "--post", TERCET_MODE="gate"))


def test_a_missing_pull_request_is_named(daemon, repo):
    assert f"no pull request {repo.path}#7" in complaint(daemon("review", f"{repo.name}#7"))


@pytest.mark.parametrize("ending", ["/", "/api/v1", "/api/v1/"])
def test_the_usual_ways_to_write_the_address_work(daemon, repo, gitea, ending):
    daemon.poll(GITEA_URL=gitea.url + ending)

    assert daemon.sql("SELECT name FROM repositories") == [(repo.name,)]


def test_an_archived_repository_is_named(daemon, repo):
    pull = repo.open_pull(SOUND)
    repo.edit(archived=True)

    assert "Unarchive it" in complaint(daemon("review", pull.url, "--post"))


def test_a_repository_that_goes_while_it_is_watched_is_named(daemon, repo, gitea):
    process = daemon.start()
    eventually(lambda: daemon.sql("SELECT * FROM repositories WHERE polled_at IS NOT NULL"))

    gitea("DELETE", repo.api)

    eventually(lambda: f"Gitea no longer shows {repo.path}. Check" in process.log.read_text())


@pytest.mark.parametrize("name", ["{name}", "{url}", "{url}/pulls", "{url}/issues/1", "{name}#one"])
def test_a_name_that_is_no_pull_request_is_shown_how_to_be_one(daemon, repo, gitea, name):
    result = daemon("review", name.format(name=repo.name, url=f"{gitea.url}/{repo.path}"))

    assert "is no folder, nor a pull request" in complaint(result)


def test_a_pause_takes_no_pattern(daemon, repo):
    daemon.poll()

    assert "one repository" in complaint(daemon("pause", f"gitea:{repo.owner}/*"))
