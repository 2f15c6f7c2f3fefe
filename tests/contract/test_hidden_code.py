"""Code and secrets that the final diff does not show never turn the gate green."""

from contextlib import contextmanager

import pytest

from tests.checks.samples import github_token, noise
from tests.fakes.model import finding, report
from tests.repos import Repo
from tests.stories import SOUND, gate, obeyed, said, summary, threads
from tests.tester import eventually

LEAK = {"keys.py": f'TOKEN = "{github_token()}"\n'}
OTHER_LEAK = {"keys.py": f'TOKEN = "{github_token(2)}"\n'}
CLEAN = {"keys.py": "TOKEN = None\n"}


@pytest.fixture(autouse=True)
def gating(daemon):
    daemon.env["TERCET_MODE"] = "gate"


@contextmanager
def force_push(pull, folder):
    """Yields a clone of the target. What is staged in it becomes the pull request's only commit."""
    clone, gitea = Repo(folder / "clone"), getattr(pull, "gitea", None)
    remote = f"{gitea.url}/{pull.repo.path}.git" if gitea else pull.repo.store.path
    if gitea:
        token = gitea.site.new_token("author", "write:repository")
        clone.git("config", "http.extraHeader", f"Authorization: token {token}")
    clone.git("pull", "--quiet", remote, "main")
    yield clone
    clone.git("commit", "--quiet", "--message", "Rewritten")
    head = clone.git("rev-parse", "HEAD")
    clone.git("push", "--force", remote, f"HEAD:refs/heads/{pull.branch}")
    if gitea:
        eventually(lambda: any(head in event["body"] for event in gitea("GET", f"{pull.issue}/timeline")))
        pull.head = head
    else:
        pull.force_push(head)


def held(daemon, pull):
    """The titles of the open findings, after a poll that must not pass the change."""
    daemon.poll()
    review = daemon.show(pull)
    assert (review["head"], review["verdict"]) == (pull.head, "NEEDS_HUMAN")
    assert gate(pull)
    assert "success" not in gate(pull)
    return [found["title"] for found in review["findings"]]


def test_nuls_hide_neither_a_script_nor_a_key_in_it(daemon, repo):
    script = "# " + "\0" * 8 + "\nrm -rf data\n"
    plain = repo.open_pull(dict.fromkeys(["bin/deploy", "app.mts", "task.rake"], script))
    leaking = repo.open_pull({"bin/deploy": f"{script}T={github_token()}\n"})
    assert (held(daemon, plain), held(daemon, leaking)) == ([], ["GitHub token committed"])
    assert [file["state"] for file in daemon.show(plain)["files"] + daemon.show(leaking)["files"]] == ["unreviewed"] * 4
    assert github_token() not in repr(said(leaking))


def test_a_file_that_is_replaced_by_a_submodule_waits_for_a_person(daemon, repo, tmp_path):
    pull = repo.open_pull(SOUND)
    with force_push(pull, tmp_path) as clone:
        clone.git("update-index", "--cacheinfo", f"160000,{'a' * 40},cart.py")
    assert held(daemon, pull) == []
    assert "submodule" in summary(pull)


def test_a_secret_that_was_removed_before_the_first_review_waits_until_it_is_revoked(daemon, repo):
    pull = repo.open_pull(LEAK)
    pull.push(CLEAN)
    assert (held(daemon, pull), threads(pull)) == (["GitHub token committed"], [])

    [leak] = daemon.show(pull)["findings"]
    assert leak["id"] in summary(pull)
    answer = pull.comment(f"/tercet dismiss {leak['id']} It is revoked", "lead")
    daemon.poll()
    assert (obeyed(answer), gate(pull)[-1]) == (True, "success")

    pull.push(SOUND)
    daemon.poll()
    assert gate(pull)[-1] == "success"


def test_neither_a_push_nor_a_force_push_fixes_a_leak(daemon, repo, tmp_path):
    pull = repo.open_pull(LEAK)
    assert held(daemon, pull) == ["GitHub token committed"]
    pull.push(CLEAN)
    assert held(daemon, pull) == ["GitHub token committed"]
    with force_push(pull, tmp_path) as clone:
        clone.write(SOUND)
        clone.git("add", "--all")
    assert (held(daemon, pull), len(threads(pull))) == (["GitHub token committed"], 1)

    pull.comment(f"/tercet approve {pull.head[:7]} It is revoked", "lead")
    daemon.poll()
    assert gate(pull)[-1] == "success"


@pytest.mark.parametrize("repo", ["github"], indirect=True)
@pytest.mark.parametrize("command", ["dismiss {id} It is revoked", "approve {head}"])
def test_a_decision_covers_that_secret_wherever_it_goes_and_no_other(daemon, repo, command):
    pull = repo.open_pull(LEAK)
    daemon.poll()
    pull.comment("/tercet " + command.format(id=daemon.show(pull)["findings"][0]["id"], head=pull.head), "lead")
    daemon.poll()
    for files in ({"keys.py": None, "moved.py": LEAK["keys.py"]}, {"moved.py": None} | CLEAN):
        pull.push(files)
        daemon.poll()
        assert gate(pull)[-1] == "success"

    pull.push(OTHER_LEAK)
    held(daemon, pull)
    assert len(daemon.show(pull)["questions"]) == 1


@pytest.mark.parametrize("repo", ["github"], indirect=True)
def test_a_password_that_the_model_reports_is_a_leak_too(daemon, repo, model):
    title, code = "The password is real", 'PASSWORD = "{}"\n'
    reported = finding("db.py", code.format("[masked password]"), severity="critical", title=title)
    model.on("security", lambda call: report(reported, score=1) if "[masked password]" in call.shared else report())
    pull = repo.open_pull({"db.py": code.format("a1b2" + noise(12, seed=1))})
    assert held(daemon, pull) == [title]
    pull.comment(f"/tercet dismiss {daemon.show(pull)['findings'][0]['id']} It is a dummy", "lead")
    daemon.poll()
    assert gate(pull)[-1] == "success"

    pull.push({"db.py": code.format("a1b2" + noise(12, seed=2))})
    assert held(daemon, pull) == [title]
    pull.push({"db.py": "PASSWORD = None\n"})
    assert held(daemon, pull) == [title]


@pytest.mark.parametrize("repo", ["github"], indirect=True)
def test_allowing_a_secret_on_the_base_branch_ends_the_wait(daemon, repo):
    pull = repo.open_pull(LEAK)
    held(daemon, pull)
    repo.push({".tercet.yml": f"allow_secrets: {daemon.show(pull)['findings'][0]['fingerprint']}\n"})
    pull.push(SOUND)
    daemon.poll()
    assert gate(pull)[-1] == "success"
