import json
import subprocess
import sys

import pytest

from tests.fakes.model import report
from tests.stories import BUG, BUGGY, INJECTION, SOUND, VULNERABLE
from tests.tester import MAIN


def test_each_way_to_name_a_change_reviews_just_that(tercet, shop, tmp_path):
    shop.commit(SOUND)
    patch = shop.git("diff", "main") + "\n"
    (tmp_path / "a.patch").write_text(patch)
    shop.write(BUGGY)
    shop.git("add", "stats.py")
    shop.write(VULNERABLE)

    def read(*arguments, **options):
        return sorted(each["path"] for each in tercet.review(*arguments, **options)["files"] if not each["reason"])

    assert read(cwd=shop.path) == ["orders.py", "stats.py", "tax.py"]
    assert read(shop.path, "--staged") == ["stats.py"]
    assert read(shop.path, "--base", "main", "--head", "change") == ["tax.py"]
    assert read("--diff", "a.patch") == read("--diff", "-", stdin=patch) == ["tax.py"]


@pytest.mark.parametrize(
    ("files", "form", "code", "shown"),
    [(SOUND, "json", 0, '"APPROVE"'), (BUGGY, "text", 1, "stats.py:2"), (VULNERABLE, "markdown", 3, "orders.py")],
)
def test_each_verdict_has_its_exit_code_and_is_archived(tercet, model, shop, tmp_path, files, form, code, shown):
    model.on("quality", report(BUG))
    model.on("security", report(INJECTION, score=1))
    shop.commit(files)
    result = tercet("review", shop.path, "--format", form)
    assert (result.code, shown in result.out) == (code, True)
    [run] = (tmp_path / "home/history").iterdir()
    assert json.loads((run / "result.json").read_text())["usage"]["requests"] == len(model.calls)
    assert len((run / "calls.jsonl").read_text().splitlines()) == len(model.calls)
    assert tercet("review", shop.path, "--fail-on", "never").code == 0


def test_a_review_is_posted_only_when_asked_and_only_once(online, model, repo, github):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY)
    assert online("review", f"acme/shop#{pull.number}").code == 1
    assert not github.writes
    for _ in range(2):
        assert online("review", f"acme/shop#{pull.number}", "--post").code == 1
    assert (len(pull.comments), [(each.path, each.line) for each in pull.inline]) == (1, [("stats.py", 2)])


def test_without_a_key_nothing_passes_unless_no_model_is_wanted(tercet, model, shop):
    shop.commit(SOUND)
    keyless = tercet.review(shop.path, ANTHROPIC_API_KEY="")
    assert (keyless["verdict"], "ANTHROPIC_API_KEY" in keyless["files"][0]["reason"]) == ("NEEDS_HUMAN", True)
    static = tercet.review(shop.path, "--model", "none")
    assert (static["verdict"], static["model"], model.calls) == ("APPROVE", None, [])


def test_only_lock_files_give_no_verdict_and_cost_nothing(tercet, model, shop):
    shop.commit({"uv.lock": "version = 1\n"})
    result = tercet("review", shop.path, "--format", "json")
    assert (result.code, result.json["status"], result.json["verdict"], model.calls) == (0, "skipped", None, [])


@pytest.mark.parametrize(
    ("arguments", "named"),
    [("shop --base nope", "nope"), ("shop --head nope", "nope"), (".", "repository"), ("shop --post", "--post")],
)
def test_bad_usage_is_named_in_a_line(tercet, shop, arguments, named):
    result = tercet("review", *arguments.split())
    assert (result.code, result.out) == (2, "")
    assert named in result.err.splitlines()[-1]


def test_a_shallow_clone_is_told_to_fetch_more(tercet, shop, tmp_path):
    shop.commit(SOUND)
    shop.git("clone", "--depth=1", "--no-single-branch", shop.path.as_uri(), tmp_path / "shallow")
    result = tercet("review", "shallow", "--base", "origin/main")
    assert (result.code, "--unshallow" in result.err) == (2, True)


def test_an_env_file_from_windows_works(tercet, shop, tmp_path):
    shop.commit(SOUND)
    (tmp_path / "settings.env").write_bytes("TERCET_MODEL=none\r\n".encode("utf-8-sig"))
    review = tercet.review(shop.path, "--env-file", "settings.env")
    assert (review["verdict"], review["model"]) == ("APPROVE", None)


def test_a_terminal_that_is_not_utf_8_still_gets_the_review(tercet, shop):
    shop.commit(SOUND)
    process = tercet.launch("review", shop.path, "--model", "none", PYTHONIOENCODING="ascii")
    assert process.wait() == 0
    assert "Security 10/10 ? Quality 10/10" in process.log.read_text()


def test_help_imports_no_sdk():
    done = subprocess.run([sys.executable, "-X", "importtime", MAIN, "--help"], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, "typer" in imported) == (0, True)
    assert not imported & {"anthropic", "openai", "langgraph", "github", "psycopg"}
