import json
import re

import pytest

from review.change import Change
from review.diff import FileDiff, Hunk, Line
from review.evaluation import Defect, claims, interval, pair_by_lines, posted
from review.finding import Absorbed, Finding
from review.intent import Requirement
from review.record import Review
from service.oneshot.evaluation.behaviour import rewritten_lines
from tests.fakes.model import Error, finding, report, rule
from tests.repos import Repo
from tests.stories import AVERAGE, BUG, BUGGY, SOUND


@pytest.fixture
def shop(tmp_path):
    repo = Repo(tmp_path / "clones" / "acme" / "shop")
    repo.commit({"README.md": "A shop.\n"})
    return repo


def label(shop, name, files, **fields):
    base = shop.git("rev-parse", "HEAD")
    return {"id": name, "repo": "acme/shop", "base": base, "head": shop.commit(files), "kind": "bug"} | fields


@pytest.fixture
def evaluate(tercet, tmp_path):
    def run(cases, *arguments, **env):
        (tmp_path / "cases.json").write_text(json.dumps(cases), encoding="utf-8-sig")
        return tercet("eval", "cases.json", "--clones", "clones", *arguments, **env)

    return run


@pytest.fixture
def pair(shop, model):
    model.on("quality", report(BUG))
    return [
        label(shop, "bug", BUGGY, path="stats.py", line=2, what="Divides by zero"),
        label(shop, "fine", SOUND, kind="Control"),
    ]


def test_each_missed_bug_is_put_down_to_the_stage_that_lost_it(evaluate, shop, model):
    def lines(name):
        return "".join(f"{name}_{n} = {n}\n" for n in range(1, 60))

    def claim(name, line, **fields):
        return finding(f"{name}.py", f"{name}_{line} = {line}", line=line, **fields)

    names = ["caught", "missed", "misquoted", "merged", "refuted", "capped"]
    cases = [label(shop, name, {f"{name}.py": lines(name)}, path=f"{name}.py", line=50) for name in names]
    cases.append(label(shop, "hidden", {"vendor/a.py": "a = 1\n"}, path="vendor/a.py", line=1))
    many = [claim("capped", line) for line in (1, 6, 11, 16, 21, 26, 50)]
    known = report(claim("caught", 50), claim("merged", 1), claim("merged", 50), claim("refuted", 50), *many)
    misquoted = {"score": 9, "findings": [finding("misquoted.py", "no such code", line=50)]}
    model.on("quality", lambda call: misquoted if "misquoted_1" in call.text else known)

    def verifier(call):
        answer = rule("refuted" if "refuted_50" in call.text else "confirmed", evidence="refuted_50 = 50")(call)
        if "merged_50" in call.text:
            answer["rulings"][1]["same_as"] = answer["rulings"][0]["id"]
        return answer

    model.on("verifier", verifier)

    run = evaluate(cases, "--json").json

    assert {each["id"]: each["lost_at"] for each in run["cases"]} == {
        "caught": None,
        "hidden": "not shown to the model",
        "missed": "not found",
        "misquoted": "quote rejected",
        "merged": "merged away",
        "refuted": "refuted",
        "capped": "over the cap",
    }
    assert (run["bugs_caught"]["count"], run["bugs_caught"]["of"]) == (1, 7)
    assert run["cost_usd"] == pytest.approx(model.cost(), abs=1e-5)


def test_a_run_is_taken_up_again_replayed_with_no_key_and_compared(evaluate, tercet, pair, model):
    model.on("security", lambda call: Error(429, retry_after=60) if "cents" in call.text else None)
    cut_short = evaluate(pair, "-o", "first.json")
    assert (cut_short.code, "counted neither way" in cut_short.out) == (4, True)

    model.on("security", None)
    finished = evaluate(pair, "-o", "first.json")
    assert "1 of 2 cases to review: about $" in finished.err
    assert (finished.code, "1 of 1 (95%: 21% to 100%)" in finished.out) == (0, True)

    model.calls.clear()
    replayed = evaluate(pair, "--json", ANTHROPIC_API_KEY="").json
    assert (replayed["bugs_caught"]["count"], replayed["controls_blocked"]["count"], model.calls) == (1, 0, [])

    evaluate(pair, "-o", "second.json", "--model", "none")
    compared = tercet("eval", "--compare", "first.json", "second.json").out
    assert "bug  REQUEST_CHANGES, caught  APPROVE, not shown to the model" in compared


def test_a_case_that_the_budget_cannot_cover_is_not_begun(evaluate, pair, model):
    result = evaluate(pair, "--budget", "0.5", "--json")
    assert (result.code, list(result.json["unfinished"].values())) == (4, ["the run's budget of $0.5 ran out"])
    assert 0 < model.cost() < 0.5


def test_a_judge_can_overrule_the_lines(evaluate, pair, model):
    model.on("unknown", {"matching": []})
    assert evaluate(pair[:1], "--judge", "claude-haiku-5-5", "--json").json["lost"] == {"not found": 1}
    assert "Divides by zero" in model.calls[-1].text


def test_a_change_with_several_defects_gets_recall_by_severity_and_its_needless_comments(evaluate, shop, model):
    def defect(line, severity, what):
        return {"path": "a.py", "line": line, "end_line": line, "severity": severity, "what": what, "kind": "logic"}

    def judge(call):
        claim = re.search(r'Claim (\d+), "a.py" line 10:', call.task)[1]
        return {"matching": [int(claim)] if re.search("Overflows|Rounds down", call.task) else []}

    case = {"id": "many", "repo": "acme/shop", "pr": 7, "base": shop.git("rev-parse", "HEAD")}
    shop.commit({"a.py": "".join(f"a_{n} = {n}\n" for n in range(1, 60))}, "Count in cents")
    case["defects"] = [defect(10, "High", "Overflows"), defect(12, "medium", "Rounds down"), defect(30, "low", "Slow")]
    model.on(
        "quality", report(finding("a.py", "a_10 = 10", line=10), finding("a.py", "a_50 = 50", line=50, title="Hm"))
    )
    model.on("unknown", judge)
    case["head"] = shop.commit({"b.py": "b = 1\n"}, "Add the second")

    by_lines = evaluate([case]).out
    assert any("Count in cents" in call.text for call in model.calls)
    assert re.search(r"Serious defects found +1 of 2 .*\nFound, high severity +1 of 1", by_lines)
    assert "many  a.py:12 (medium)  not found" in by_lines
    assert all(text in by_lines for text in ("many  Hm (a.py:50)", "may still be true", "Use --judge"))

    run = evaluate([case], "--judge", "claude-haiku-5-5", "--json").json
    shares = [run["serious_defects_found"], run["defects_found"]["low"], run["needless_comments"]]
    assert [(share["count"], share["of"]) for share in shares] == [(2, 2), (0, 1), (1, 2)]
    assert (run["lost"], run["cases"][0]["needless"]) == ({"not found": 1}, ["Hm (a.py:50)"])

    assert "At case 1 `defects` item 1 `severity`" in evaluate([case | {"defects": [defect(1, "bad", "")]}]).err
    assert "either a list of `defects`" in evaluate([case | {"kind": "control"}]).err


def test_one_comment_can_make_several_claims_and_an_unmet_requirement_is_one():
    elsewhere = Absorbed(path="b.py", line=5, end_line=5, title="Leaks", adds=True)
    others = [elsewhere, Absorbed(line=9, end_line=9, title="Again")]
    text = dict.fromkeys(["id", "specialist", "title", "message", "quote"], "Hangs")
    merged = Finding(**text, severity="warning", path="a.py", line=1, end_line=1, absorbed=others)
    stated = [Requirement(text="Retry", state="not_met"), Requirement(text="Log", state="met")]
    review = Review(change=Change(repository="r", head="h"), findings=[merged], purpose={"requirements": stated})

    found = hangs, leaks, unmet, again = claims(review, 6)

    assert [claim.lost_at for claim in found] == [None, None, None, "merged away"]
    assert [(comment.label, comment.needless) for comment in posted(found, [leaks])] == [
        ("Hangs (a.py:1)", False),
        ("Not met: Retry", True),
    ]
    assert [comment.needless for comment in posted(found, [again, unmet])] == [True, False]
    defects = [Defect(path=path, line=line, severity="low") for path, line in [("a.py", 4), ("b.py", 5), ("a.py", 40)]]
    assert pair_by_lines(defects, found) == [hangs, leaks, None]


@pytest.mark.parametrize(
    ("path", "before", "after", "blamed"),
    [
        ("a.py", 'def f():\n    """Old."""\n    go()', 'def f():\n    """New."""\n    go()  # noqa', None),
        ("a.py", "x = f(a, 'b')", 'x = (\n    f(\n        a,\n        "b",\n    )\n)', None),
        ("a.py", "def f(a, b=1): go()", "from typing import Any\ndef f(a: Any, b: int = 1) -> None: go()", None),
        ("a.ts", "const a: A = f('x')", 'const a: B = f("x");', None),
        ("a.go", "package a\n// Old.\nvar a=1", "package a\n// New.\nvar a = 1", None),
        ("a.py", "for a in b:\n    f()\n    g()", "for a in b:\n    f()\ng()", [1, 2, 3]),
        ("a.py", "# Old.\nx = a + b * c", "# New.\nx = (a + b) * c", [2]),
        ("a.py", "x = a[1:]", "x = a[:1]", [1]),
        ("a.py", "x = ','.join(a)", "x = ';'.join(a)", [1]),
        ("a.py", "x = ['a' 'b']", "x = ['a', 'b']", [1]),
    ],
)
def test_only_an_edit_to_what_code_does_is_mined(path, before, after, blamed):
    removed = [Line("-", number, None, text) for number, text in enumerate(before.split("\n"), 1)]
    added = [Line("+", None, number, text) for number, text in enumerate(after.split("\n"), 1)]
    assert rewritten_lines(FileDiff(path, "modified", hunks=(Hunk((*removed, *added)),)), before, after) == blamed


def test_cases_are_mined_from_fixes(tercet, shop):
    sound = shop.commit({"rates.py": "".join(f"RATE_{n} = {n}\n" for n in range(12))}, "Add rates")
    cause = shop.commit(BUGGY, "Add averages")
    shop.commit({"stats.py": f"import os\n{AVERAGE}"}, "Import something")
    shop.commit({"stats.py": "import os\n" + AVERAGE.replace("len(prices)", "max(len(prices), 1)")}, "Fix empty carts")
    shop.commit({"rates.py": "".join(f"RATE_{n} = {n}\n" for n in range(13))}, "Fix a typo")
    shop.commit({"rates.py": "".join(f"RATE_{n}: int = {n}\n" for n in range(13))}, "Fix the rates")

    bug, control = tercet("eval", "--mine", shop.path).json

    assert (bug["head"], bug["path"], bug["line"], bug["what"]) == (cause, "stats.py", 2, "Fix empty carts")
    assert (control["head"], control["kind"]) == (sound, "control")


def test_bad_cases_are_named(evaluate, pair):
    assert "At case 2: a bug needs its `path` and `line`" in evaluate([pair[0], pair[1] | {"kind": "bug"}]).err
    assert "no clone of acme/other" in evaluate([pair[0] | {"repo": "acme/other"}]).out


def test_a_dry_run_lists_batches_exclusions_and_cost_and_calls_no_model(tercet, shop, model):
    shop.write(BUGGY | {"uv.lock": "version = 1\n"})
    result = tercet("review", shop.path, "--dry-run")
    assert (result.code, model.calls) == (0, [])
    assert all(
        each in result.out for each in ("Batch 1: 1 file", "stats.py", "uv.lock: lock file", "Estimated cost: $0.1")
    )


def test_intervals_match_the_published_ones():
    assert interval(8, 10) == pytest.approx((0.490, 0.943), abs=0.001)
