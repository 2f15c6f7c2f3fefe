from tests.fakes.model import Error
from tests.stories import BUGGY, SOUND
from tests.tester import eventually


def test_a_model_outage_makes_all_work_wait_and_uses_no_attempts(daemon, repo, model):
    model.on("*", Error(529, retry_after=60))
    pulls = [repo.open_pull(SOUND), repo.open_pull(BUGGY)]
    daemon.poll(TERCET_CONCURRENCY=1)
    daemon.poll()
    assert len(model.calls) == 1
    assert all(daemon.show(pull)["reason"].startswith("Waiting.") for pull in pulls)

    daemon.sql("UPDATE reviews SET attempts = 3")
    daemon.wake()
    daemon.poll()
    assert daemon.sql("SELECT status, attempts FROM reviews") == [("queued", 3)] * 2
    assert not any(pull.comments for pull in pulls)

    model.on("*", None)
    daemon.wake()
    daemon.poll()
    assert [daemon.show(pull)["verdict"] for pull in pulls] == ["APPROVE"] * 2
    assert daemon.sql("SELECT * FROM holds") == []


def test_githubs_demand_for_a_pause_outlives_a_restart_and_the_finished_review_is_kept(daemon, repo, model, github):
    pull = repo.open_pull(SOUND)
    github.fail("POST", "/comments$", 403, headers={"Retry-After": "60"})
    daemon.poll()
    calls = len(model.calls)
    github.requests.clear()

    daemon.poll()
    assert [each.path for each in github.requests if "/pulls" in each.path or "/issues" in each.path] == []

    daemon.wake()
    daemon.poll()
    assert (len(pull.comments), len(model.calls)) == (1, calls)


def test_broken_repositories_do_not_stop_the_others(daemon, repo, github):
    for name in ("unlisted", "unfetched"):
        github.create(f"acme/{name}", SOUND).open_pull(BUGGY)
    github.fail("GET", "/unlisted/pulls$", 500, times=99)
    github.fail("GET", "/unfetched.git/", 403, times=99)
    daemon.env["TERCET_REPOS"] = "acme/unlisted,acme/unfetched,acme/shop"
    daemon.poll()
    assert daemon.sql("SELECT * FROM holds") == []

    pull = repo.open_pull(SOUND)
    daemon.poll(TERCET_CONCURRENCY=1)

    assert daemon.show(pull)["verdict"] == "APPROVE"
    assert "refused to let git fetch" in daemon("show", "acme/unfetched#1", "--format", "json").json["reason"]


def test_one_replica_polls_a_repository_until_it_dies(daemon, repo, github):
    tokens = [github.issue_token("tercet") for _ in range(2)]
    replicas = {token: daemon.start(GITHUB_TOKEN=token, TERCET_STALL_SECONDS=2) for token in tokens}
    for process in replicas.values():
        daemon.address(process)

    def pollers():
        github.requests.clear()
        eventually(lambda: len(github.requests) >= 5)
        return {each.headers["authorization"].split()[1] for each in github.requests if each.path.endswith("/pulls")}

    [first] = pollers()
    replicas.pop(first).kill()
    eventually(lambda: pollers() == set(replicas))
