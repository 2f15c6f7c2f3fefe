import pytest

from tests.fakes.model import report
from tests.repos import Repo
from tests.stories import BUG, BUGGY, SOUND

STEPS = "".join(f"    total = total * {n} + len(rows)\n" for n in range(101))
PROJECT = {
    **BUGGY,
    **SOUND,
    **{f"page_{n}.py": f"from tax import tax\n\n\ndef page():\n    return tax({n})\n" for n in range(3)},
    "login.py": "def find(db, name):\n    try:\n        db.execute(f'SELECT * FROM users WHERE name = {name}')\n"
    "    except Exception:\n        pass\n",
    "report.py": f"def long(rows, total):\n{STEPS}",
    "summary.py": f"def short(rows, total):\n{STEPS[:400].rpartition('    total =')[0]}",
    "vendor/other.py": "x = 1\n",
    "sales.ipynb": '{"cells": [{"cell_type": "code", "source": "from tax import tax\\ntax(1)"}]}',
    "README.md": "A shop.\n",
}


@pytest.fixture
def project(tmp_path):
    for name, text in PROJECT.items():
        (path := tmp_path / "shop" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return tmp_path / "shop"


def audit(tercet, *arguments, **env):
    return tercet("audit", *arguments, "--format", "json", **env).json


def test_an_audit_reads_everything_once_and_then_only_what_changed(tercet, project, model):
    model.on("quality", report(BUG))
    first = audit(tercet, project)
    assert (first["verdict"], [each["title"] for each in first["findings"]]) == ("REQUEST_CHANGES", [BUG["title"]])
    assert first["audit"]["coverage"]["files"] == {"read": 8, "of": 8, "percent": 100, "gate": 85}
    assert first["audit"]["coverage"]["high_risk_files"]["of"] == 1
    assert {each["name"]: [e["path"] for e in each["evidence"]] for each in first["audit"]["measures"]} == {
        "SQL built from strings": ["login.py"],
        "Swallowed errors": ["login.py"],
        "Duplicated code": ["summary.py"],
        "Oversized functions": ["report.py"],
        "Much-used code that no test reaches": ["tax.py"],
    }

    model.calls.clear()
    assert (tercet("audit", project).code, model.calls) == (1, [])

    (project / "page_1.py").write_text("EDITED = 1\n")
    assert audit(tercet, project)["verdict"] == "REQUEST_CHANGES"
    assert [(call.text.count("\n=== "), "EDITED" in call.text) for call in model.calls] == [(1, True)] * 3


def test_a_shortfall_comes_first_is_no_pass_and_is_made_up_later(tercet, project, model):
    small = {"TERCET_CONTEXT_TOKENS": 4_000}
    short = tercet("audit", project, "--budget", "0.028", **small)
    assert (short.code, short.out.startswith("Coverage falls short:")) == (3, True)
    assert "login.py" in model.calls[0].text.partition("<diff>")[2]
    assert model.cost() <= 0.028

    assert tercet("audit", project, "--budget", "0", "--min-files", "0", "--min-high-risk", "0", **small).code == 0
    assert audit(tercet, project, **small)["audit"]["coverage"]["lines"]["percent"] == 100


@pytest.mark.parametrize("focus", ["tax.py", "tax", "cents 8"])
def test_a_focus_is_widened_by_its_blast_radius(tercet, project, focus):
    paths = {each["path"] for each in audit(tercet, project, "--focus", focus, "--model", "none")["files"]}
    assert paths == {"tax.py", "page_0.py", "page_1.py", "page_2.py"}


def test_a_focus_may_describe_the_code_and_is_told_what_it_found(tercet, project):
    focus = "--focus", "where do we select users by name"
    result = tercet("audit", project, *focus, "--model", "none", "--search-model", "none", "--format", "json")
    assert [file["path"] for file in result.json["files"]] == ["login.py"]
    assert "login.py::find" in result.err


@pytest.mark.parametrize("focus", ["no such thing", "users who pay late", "users/login.py"])
def test_a_focus_that_names_nothing_is_refused(tercet, project, focus):
    assert "Check --focus" in tercet("audit", project, "--focus", focus, "--search-model", "none").err


def test_specialists_join_by_tier_and_change_and_a_team_can_define_its_own(tercet, tmp_path, model):
    repo = Repo(tmp_path / "repo")
    repo.commit(
        {".tercet.yml": "specialists:\n  - name: money\n    brief: Amounts are whole cents.\n    paths: stats.py\n"}
    )
    repo.write(SOUND | {"migrations/2.sql": "ALTER TABLE carts ADD note text;\n"})
    three = ["security", "quality", "tests"]
    assert list(tercet.review(repo.path, "--tier", "fast")["scores"]) == three
    assert list(tercet.review(repo.path)["scores"]) == [*three, "data-migration"]
    assert list(tercet.review(repo.path, "--tier", "STRICT")["scores"]) == [*three, "data-migration", "performance"]

    repo.write(BUGGY)
    model.on("money", report(BUG))
    model.calls.clear()
    review = tercet.review(repo.path)

    assert (review["verdict"], review["scores"]["money"]) == ("REQUEST_CHANGES", 5)
    [own] = [call for call in model.calls if call.role == "money"]
    assert "Amounts are whole cents." in own.task
    assert own.usage.cache_read_tokens > 0
