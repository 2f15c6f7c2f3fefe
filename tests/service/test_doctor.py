import pytest

from tests.fakes.model import Error
from tests.repos import Repo


@pytest.fixture(autouse=True)
def ready(model):
    model.on("unknown", {"ready": True})


def failures(result):
    return [(check["name"], check["detail"]) for check in result.json["checks"] if check["status"] == "failed"]


def test_a_sound_setup_passes_with_one_request_to_each_model(daemon, model, repo):
    (daemon.folder / ".tercet.yml").write_text("exclude: [docs/]\n")

    result = daemon("doctor")

    assert (result.code, result.out.splitlines()[-1]) == (0, "No check failed."), result.out
    assert [line.partition(":")[0].split(maxsplit=1) for line in result.out.splitlines()[:-2]] == [
        ["ok", name]
        for name in (
            *("settings", "home", "database", "git", "languages", "model", "fix model"),
            *("access to acme/shop", "rules of acme/shop", "rules in this folder"),
        )
    ]
    assert [call.model for call in model.calls] == ["claude-sonnet-5-5", "claude-haiku-5-5"]


def test_every_fault_is_found_in_one_run_with_its_cure(daemon, model, github, tmp_path):
    model.retired = {"claude-haiku-5-5"}
    model.on("unknown", Error(401, message=f"bad key {model.key}"))
    github.create("acme/broken", {".tercet.yml": "exclud: [docs/]\n"})
    local = Repo(tmp_path / "local")
    local.commit({".tercet.yml": "exclude: [\n"})
    local.write({".tercet.yml": "\nexclud: []\n", "src/a.py": ""})

    result = daemon(
        *("doctor", "--json", "--repo", "acme/gone", "--repo", "acme/broken", "--repo", local.path),
        cwd=local.path / "src",
        TERCET_POL_SECONDS=5,
        TERCET_GITHUB_TOKEN="misplaced-secret",
        TERCET_MODE="loud",
        TERCET_CONCURRENCY=0,
        TERCET_DATABASE_URL="password-secret, and no URL",
    )

    assert (result.code, result.json["ok"]) == (1, False)
    expected = [
        ("settings", "Did you mean TERCET_POLL_SECONDS?"),
        ("settings", "Did you mean GITHUB_TOKEN?"),
        ("settings", "TERCET_MODE should be"),
        ("settings", "TERCET_CONCURRENCY should be"),
        ("database", "TERCET_DATABASE_URL"),
        ("model", "ANTHROPIC_API_KEY was refused"),
        ("fix model", "may be retired"),
        ("access to acme/gone", "Check the name"),
        ("rules of acme/broken", ".tercet.yml line 1"),
        (f"rules of {local.path}", "Fix this on the default branch"),
        ("rules in this folder", ".tercet.yml line 2"),
    ]
    found = failures(result)
    assert len(found) == len(expected), found
    for name, words in expected:
        assert any(name == each and words in detail for each, detail in found), (name, found)
    for secret in (model.key, github.token, "-secret"):
        assert secret not in result.out + result.err


def test_a_bad_home_a_server_that_ignores_schemas_and_bad_usage(daemon, model, tmp_path):
    (tmp_path / "file").touch()
    model.on("unknown", "Ready!")

    found = dict(failures(daemon("doctor", "--json", TERCET_HOME=tmp_path / "file", TERCET_REPOS="")))

    assert list(found) == ["home", "model", "fix model"]
    assert "move TERCET_HOME" in found["home"]
    assert "enforces JSON schemas" in found["model"]
    assert daemon("doctor", "--no-such-flag").code == 2
