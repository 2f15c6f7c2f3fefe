"""Polling Gitea, and what happens to repositories meanwhile."""

from tests.fakes.model import report
from tests.gitea.repos import Repo
from tests.stories import BUG, BUGGY, SOUND, obeyed, threads
from tests.tester import eventually


def test_an_idle_poll_is_two_requests_and_a_reply_is_still_heard(daemon, repo, proxy, model):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY)
    daemon.start()
    eventually(lambda: pull.comments)

    idle = [f"GET /api/v1{repo.api}/pulls", f"GET /api/v1{repo.api}/branches/main"]
    eventually(lambda: proxy.requests[-20:] == idle * 10)

    reply = pull.reply(threads(pull)[0], "/tercet remember Carts are never empty")
    eventually(lambda: obeyed(reply))


def test_a_webhook_brings_the_poll_forward(daemon, repo, gitea):
    url = daemon.address(daemon.start(TERCET_POLL_SECONDS=600, TERCET_WEBHOOK_SECRET="shared"))
    eventually(lambda: daemon.sql("SELECT * FROM repositories WHERE polled_at IS NOT NULL"))
    config = {"url": f"{url}/webhook", "content_type": "json", "secret": "shared"}
    gitea("POST", f"{repo.api}/hooks", type="gitea", active=True, events=["pull_request"], config=config)

    pull = repo.open_pull(SOUND)

    eventually(lambda: pull.comments)


def test_a_renamed_repository_keeps_its_reviews(daemon, repo, model):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY)
    daemon.poll()

    repo.edit(name="store")
    pull.push(SOUND)
    daemon.poll()

    assert (daemon.show(pull)["head"], len(threads(pull)), len(pull.comments)) == (pull.head, 1, 1)


def test_a_deleted_pull_request_ends_its_pause(daemon, repo, gitea):
    repo.push({".tercet.yml": "sensitive: [tax.py]\n"})
    pull = repo.open_pull(SOUND)
    daemon.poll()
    assert daemon.show(pull)["status"] == "awaiting_human"

    gitea("DELETE", pull.issue)
    daemon.poll()

    assert daemon.show(pull)["status"] != "awaiting_human"


def test_an_empty_repository_and_one_without_issues_are_watched_quietly(daemon, repo, gitea):
    Repo.create(gitea, repo.owner, "empty", {})
    repo.edit(has_issues=False)
    daemon.env["TERCET_REPOS"] = f"gitea:{repo.owner}/*"
    pull = repo.open_pull(SOUND)
    logs = daemon.poll().err
    lesson = pull.comment("/tercet remember Use cents")

    logs += daemon.poll().err

    assert obeyed(lesson), logs
    assert not any(f'"level": "{level}"' in logs for level in ("warning", "error")), logs
