import json
import subprocess
import sys
from pathlib import Path

from tests.fakes.model import report, rule
from tests.stories import AVERAGE, BUG, BUGGY

WORKFLOW = """on: pull_request_target
permissions: {}
jobs:
  greet:
    runs-on: ubuntu-latest
    steps:
      - run: echo "${{ github.event.pull_request.title }}"
"""


def output_of(tool, *arguments, cwd):
    return subprocess.run([Path(sys.executable).with_name(tool), *arguments], cwd=cwd, capture_output=True).stdout


def result(uri, line, text, *, base=None, snippet=None, **fields):
    region = {"startLine": line, "snippet": snippet and {"text": snippet}}
    at = {"artifactLocation": {"uri": uri, "uriBaseId": base}, "region": region}
    return {"ruleId": text.split()[0], "message": {"text": text}, "locations": [{"physicalLocation": at}], **fields}


def sarif(path, *results, **run):
    runs = [{"tool": {"driver": {"name": "scan"}}, "results": results, **run}]
    path.write_text(json.dumps({"version": "2.1.0", "runs": runs}))
    return path


def test_ruff_and_zizmor_import_in_any_encoding(tercet, checkout, tmp_path):
    checkout.commit(
        {
            "cart.py": "import os\n\nLIMIT = 4\n",
            "plan b/café.py": "import json\n\n\ndef run(text):\n    return eval(text)\n",
            ".github/workflows/greet.yml": WORKFLOW,
        }
    )
    ruff = output_of("ruff", "check", "--isolated", "-n", "--select=F,S307", "--output-format=sarif", cwd=checkout.path)
    zizmor = output_of("zizmor", "--offline", "--format=sarif", ".", cwd=checkout.path)
    (tmp_path / "ruff.sarif").write_bytes(ruff.decode().encode("utf-16"))
    (tmp_path / "again.sarif").write_bytes(ruff.decode().encode("utf-16-le"))
    (tmp_path / "zizmor.sarif").write_bytes(zizmor.decode().encode("utf-8-sig"))

    files = [f"--import={name}.sarif" for name in ("ruff", "again", "zizmor")]
    review = tercet.review(checkout.path, "--model", "none", *files)

    found = [(source, each["line"], each["specialist"]) for each in review["findings"] for source in each["imported"]]
    assert sorted(found) == [
        ("ruff/F401", 1, "quality"),
        ("ruff/S307", 5, "security"),
        ("zizmor/dangerous-triggers", 1, "security"),
        ("zizmor/template-injection", 7, "security"),
    ]
    places = [(each["path"], each["line"]) for each in review["findings"]]
    assert len(places) == len(set(places))
    assert "Imported 2 of 4 findings from ruff.sarif (ruff). Dropped: 2 about untouched code." in review["notices"]
    assert "No model verified" in review["notices"][-1]


def test_results_are_placed_graded_and_masked_and_wait_for_a_person_without_a_model(tercet, checkout, tmp_path):
    password = "zq81Kd0" + "pWm3Xv7Rt2Ya9"
    lines = "".join(f"rate_{n} = {n}\n" for n in range(1, 6))
    checkout.commit({"src/a b.py": lines, "cart.py": "import re\n", "db.py": f'URL = "postgres://a:{password}@db/x"\n'})
    file = sarif(
        tmp_path / "scan.sarif",
        result("file:///C:/build/shop/src/a%20b.py", 1, "Windows path", level="note"),
        result("a%20b.py", 2, "Based path", base="SRC", properties={"security-severity": "9.1"}),
        result("/runner/shop/src/a b.py", 1, "Moved line", snippet="rate_3 = 3", properties={"tags": ["security"]}),
        result("src/a%20b.py", 4, "Silenced here", suppressions=[{"kind": "inSource"}]),
        result("src/a%20b.py", 5, "Gone code", snippet="rate_9 = 9"),
        result("/runner/shop/lib/cart.py", 1, "Namesake file"),
        result("db.py", 1, f"Leak of postgres://a:{password}@db/x", level="note"),
        originalUriBaseIds={"SRC": {"uri": "src/", "uriBaseId": "TOP"}, "TOP": {"uri": "file:///elsewhere/"}},
    )
    ran = tercet("review", checkout.path, "--model", "none", "--import", file, "--format", "json")

    graded = {
        each["line"]: (each["severity"], each["specialist"]) for each in ran.json["findings"] if " " in each["path"]
    }
    assert graded == {1: ("suggestion", "quality"), 2: ("critical", "security"), 3: ("warning", "security")}
    assert "1 suppressed, 1 about code that is not in this commit, 1 about untouched code" in ran.json["notices"][0]
    assert (ran.code, password in ran.out) == (3, False)
    assert "scan/Based reported it, and there was no model to verify it." in ran.out
    for form in ("text", "markdown", "html", "sarif"):
        assert "scan/Based" in tercet("show", ran.json["id"], "--format", form).out


def test_open_code_review_is_merged_with_the_specialists_and_verified(tercet, model, checkout, tmp_path):
    checkout.commit(BUGGY)
    comment = {"path": "stats.py", "content": "Divides by zero for an empty cart.", "start_line": 0, "end_line": 0}
    comment |= {"existing_code": BUG["quote"], "category": "bug", "severity": "high"}
    (tmp_path / "ocr.json").write_text(json.dumps({"status": "partial", "comments": [comment]}))
    model.on("quality", report(BUG))

    review = tercet.review(checkout.path, "--import", "ocr.json")
    [found] = review["findings"]
    assert (found["title"], found["line"], found["imported"]) == (BUG["title"], 2, ["OpenCodeReview"])
    assert (review["verdict"], "did not finish" in review["notices"][0]) == ("REQUEST_CHANGES", True)

    checkout.commit({"stats.py": f"# Callers check for an empty cart.\n{AVERAGE}"})
    model.on("quality", report())
    model.on("verifier", rule("refuted", evidence="# Callers check for an empty cart."))
    review = tercet.review(checkout.path, "--import", "ocr.json")
    assert (review["verdict"], review["set_aside"][0]["imported"]) == ("APPROVE", ["OpenCodeReview"])


def test_a_file_of_another_commit_or_form_is_named(tercet, model, checkout, tmp_path):
    earlier = checkout.commit(BUGGY)
    file = sarif(tmp_path / "old", result("stats.py", 2, "Zero"), versionControlProvenance=[{"revisionId": earlier}])
    checkout.commit({"notes.txt": "more\n"})
    assert "another commit" in tercet.review(checkout.path, "--model", "none", "--import", file)["notices"][0]

    checkout.commit({"stats.py": f"\n\n{AVERAGE}"})
    contents = {"[]": "another form", "<xml/>": "not JSON", "": "empty", '{"runs": [{}]}': "malformed at runs.0"}
    contents |= {'{"version": "1.0.0", "runs": []}': "SARIF 1.0.0", file.read_text(): f"another commit ({earlier[:7]}"}
    for content, named in contents.items():
        file.write_text(content)
        refused = tercet("review", checkout.path, "--import", file)
        assert (refused.code, named in refused.err, model.calls) == (2, True, []), refused.err
