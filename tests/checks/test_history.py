"""A secret in any commit of a change has leaked, whether or not it is at the head."""

import pytest

from tests.checks.samples import github_token, key_body, noise, pem

TOKEN = github_token()
LEAK = f'token = "{TOKEN}"\n'


def findings(tercet, path, *arguments):
    review = tercet.review(path, "--model", "none", *arguments)
    assert TOKEN not in repr(review)
    return [(found["path"], found["severity"]) for found in review["findings"]]


@pytest.mark.parametrize(
    "content",
    [LEAK, pem(key_body()), LEAK.encode("utf-16"), bytes(50) + LEAK.encode(), "# padding\n" * 300_000 + LEAK],
    ids=["token", "key", "wide", "binary", "large"],
)
def test_a_secret_that_the_next_commit_removes_is_reported(tercet, shop, content):
    added = shop.commit({"my settings.txt": content})
    shop.commit({"my settings.txt": None})
    review = tercet.review(shop.path)
    [found] = review["findings"]
    assert (review["verdict"], review["files"], found["severity"]) == ("NEEDS_HUMAN", [], "critical")
    assert (found["path"], found["side"], added[:7] in found["message"]) == ("my settings.txt", "old", True)
    assert "revoked" in review["questions"][0]["why"]


def test_only_the_commits_under_review_count(tercet, shop):
    added = shop.commit({"a.py": LEAK})
    shop.write({"a.py": "token = None\n"})
    assert findings(tercet, shop.path) == [("a.py", "critical")]
    shop.git("add", "--all")
    assert findings(tercet, shop.path, "--staged") == []
    removed = shop.commit({})
    assert findings(tercet, shop.path, "--base", "main", "--head", removed) == [("a.py", "critical")]
    assert findings(tercet, shop.path, "--base", added, "--head", removed) == []


def test_uncommitted_work_is_no_leak_yet(tercet, shop):
    shop.write({"a.py": LEAK})
    shop.git("add", "--all")
    for command in (("review", shop.path), ("audit", shop.path)):
        [found] = tercet(*command, "--format", "json").json["findings"]
        assert "history" not in found["message"]
    shop.write({"a.py": "token = None\n"})
    for command in (("review", shop.path), ("audit", shop.path)):
        assert tercet(*command, "--format", "json").json["findings"] == []


def test_a_secret_is_reported_once_however_many_commits_carry_it(tercet, shop):
    shop.commit({"a.py": LEAK, "id.pem": pem(key_body())})
    shop.commit({"a.py": None, "b.py": f"new_{LEAK}", "id.pem": f"# ours\n{pem(key_body())}"})
    assert findings(tercet, shop.path) == [("b.py", "critical"), ("id.pem", "critical")]
    shop.commit({"b.py": None, "id.pem": None})
    assert findings(tercet, shop.path) == [("a.py", "critical"), ("id.pem", "critical")]


def test_a_key_that_replaces_another_between_the_same_headers_is_reported(tercet, shop):
    shop.switch("main")
    shop.commit({"id.pem": pem(key_body(1))})
    shop.branch("rotate")
    shop.commit({"id.pem": pem(key_body(2))})
    assert findings(tercet, shop.path) == [("id.pem", "critical")]
    shop.commit({"id.pem": pem(key_body(1))})
    assert findings(tercet, shop.path) == [("id.pem", "critical")]


def test_the_bases_own_secrets_are_not_blamed_on_the_change(tercet, shop):
    shop.commit({"note.txt": "ours\n"})
    shop.switch("main")
    shop.commit({"a.py": LEAK})
    shop.switch("change")
    shop.git("merge", "--quiet", "--no-edit", "main")
    shop.commit({"a.py": None})
    shop.commit({"b.py": LEAK})
    shop.commit({"a.py": LEAK, "b.py": None})
    assert findings(tercet, shop.path) == []


@pytest.mark.parametrize("where", ["side branch", "merge commit"])
def test_a_merge_hides_no_secret(tercet, shop, where):
    shop.commit({"note.txt": "ours\n"})
    shop.branch("side")
    shop.commit({"a.py": LEAK if where == "side branch" else "a = 1\n"})
    shop.switch("change")
    shop.git("merge", "--quiet", "--no-commit", "--strategy=ours", "side")
    shop.commit({"a.py": LEAK} if where == "merge commit" else {})
    shop.commit({"a.py": "a = 2\n"})
    assert findings(tercet, shop.path) == [("a.py", "critical")]


def test_what_is_only_possibly_a_secret_is_a_suggestion_and_a_public_key_is_nothing(tercet, shop):
    files = {"url.txt": f"db://app:{noise(9)}@db", "google-services.json": f'{{"key": "AIza{noise(35)}"}}'}
    shop.commit(files)
    shop.commit(dict.fromkeys(files))
    assert findings(tercet, shop.path) == [("url.txt", "suggestion")]


def test_a_clone_that_lacks_a_version_says_so(tercet, shop, tmp_path):
    shop.commit({"a.py": LEAK})
    shop.commit({"a.py": "token = None\n"})
    shop.git("config", "uploadpack.allowFilter", "true")
    shop.git("clone", "--quiet", "--filter=blob:none", f"file://{shop.path}", tmp_path / "partial")
    [found] = tercet.review(tmp_path / "partial", "--base", "origin/main")["findings"]
    assert (found["check"], found["severity"]) == ("history/unsearched", "suggestion")


def test_a_shallow_clone_is_searched_as_far_as_the_base(tercet, shop, tmp_path):
    for text in ("a = 1\n", "a = 2\n", LEAK, "a = 3\n"):
        shop.commit({"a.py": text})
    shop.git("clone", "--quiet", "--depth=3", f"file://{shop.path}", tmp_path / "shallow")
    assert findings(tercet, tmp_path / "shallow", "--base", "HEAD~2") == [("a.py", "critical")]
