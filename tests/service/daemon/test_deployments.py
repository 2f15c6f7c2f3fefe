import hmac
import json

import httpx

from tests.fakes.github import shapes
from tests.stories import SOUND
from tests.tester import eventually


def test_an_app_finds_its_repositories_and_gates_them_through_a_rename(daemon, github, repo):
    app, pull = github.install_app("acme"), repo.open_pull(SOUND)
    github.create("acme/quiet", {})
    daemon.env |= {"TERCET_GITHUB_APP_ID": app.id, "TERCET_GITHUB_APP_KEY": app.key, "TERCET_MODE": "gate"}
    daemon.env |= {"GITHUB_TOKEN": "", "TERCET_REPOS": ""}

    daemon.poll()
    assert [each.author for each in pull.comments] == ["tercet-app[bot]"]
    assert ([run["conclusion"] for run in repo.check_runs], pull.statuses) == (["success"], [])
    assert [each.path for each in github.requests if "quiet" in each.path] == ["/repos/acme/quiet/pulls"]

    before, written = daemon.show(pull)["id"], len(github.writes)
    repo.rename("acme/store")
    assert "acme/missing" in daemon.poll(TERCET_REPOS="acme/missing,acme/shop").err
    assert (daemon.show(pull)["id"], len(github.writes)) == (before, written)


def test_only_a_signed_delivery_wakes_the_poller(daemon, github, repo):
    process = daemon.start("serve", TERCET_WEBHOOK_SECRET="shared", TERCET_POLL_SECONDS=3600, TERCET_MODEL="none")
    url = f"{daemon.address(process)}/webhook"
    eventually(lambda: daemon.sql("SELECT 1 FROM repositories WHERE polled_at IS NOT NULL"))
    pull, event = repo.open_pull(SOUND), json.dumps({"repository": shapes.repository(repo)}).encode()

    def deliver(body, secret=b"shared"):
        signature = f"sha256={hmac.new(secret, body, 'sha256').hexdigest()}"
        return httpx.post(url, content=body, headers={"X-Hub-Signature-256": signature}, trust_env=False)

    assert deliver(event, b"wrong").status_code == 401
    assert deliver(b" " * (5 * 2**20 + 1)).status_code == 413
    assert deliver(b"Hello, World!").json() == {"woken": False}
    assert deliver(event).json() == {"woken": True}
    eventually(lambda: pull.comments)
