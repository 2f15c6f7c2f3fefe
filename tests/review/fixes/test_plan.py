import ast
import random
from contextlib import suppress
from itertools import combinations

import pytest

from checks.breakage import breakage
from review.fix import as_diff
from review.fixes.document import BOM, Document, InvalidFix, Splice
from review.fixes.plan import FixPlan
from tests.repos import Repo
from tests.review.samples import found

LETTERS = "a = 1\nb = 2\nc = 3\nd = 4\ne = 5\n"
AWKWARD = ("plain.py", "two words.py", 'say "hi".py', "with\ttab.py", "Zürich/tax.py", "back\\slash.py")


def plan_of(*documents, check=breakage):
    return FixPlan({document.path: document for document in documents}, check)


def on(document, line, end_line=None, **fields):
    quote = "\n".join(document.lines[line - 1 : end_line or line])
    place = {"path": document.path, "line": line, "end_line": end_line or line, "quote": quote}
    return found("quality", **{"id": f"line-{line}"} | place | fields)


def python_breakage(path, before, after):
    """The real check asks ruff about every error, which is too slow for thousands."""
    try:
        ast.parse(after)
    except SyntaxError as error:
        return error.msg
    return None


def random_plan(seed):
    dice, documents = random.Random(seed), []
    for path in dice.sample(AWKWARD, 2):
        ending, lines = dice.choice(["\n", "\r\n"]), [f"old_{row} = 0" for row in range(dice.randint(1, 25))]
        text = dice.choice(["", BOM]) + ending.join(lines) + dice.choice(["", ending])
        hidden = frozenset(row for row in range(len(lines)) if dice.random() < 0.05)
        documents.append(Document(f"{seed}/{path}", text, hidden))

    def splice(document, start):
        new = [dice.choice([f"new_{dice.getrandbits(30)} = 1"] * 9 + ["(", "if x:"]) for _ in range(dice.randint(0, 2))]
        return Splice(document.path, start, min(start + dice.randint(0, 2), len(document.lines)), tuple(new))

    plan = plan_of(*documents, check=python_breakage)
    for number in range(8):
        home, other = dice.choice(documents), dice.choice(documents)
        line = dice.randint(1, len(home.lines))
        finding = on(home, line, min(line + dice.randint(0, 2), len(home.lines)), id=str(number))
        elsewhere = [splice(other, dice.randint(0, len(other.lines))) for _ in range(dice.choice([0, 0, 1, 2]))]
        with suppress(InvalidFix):
            plan = plan.adding([finding], [splice(home, line - 1), *elsewhere])
    return plan


def test_all_fixes_of_a_review_apply_together_with_git_and_the_files_then_parse(tmp_path):
    repo, plans = Repo(tmp_path / "repo"), [random_plan(seed) for seed in range(150)]
    repo.write({path: document.text for plan in plans for path, document in plan.documents.items()})
    findings = [list(plan.findings()) for plan in plans]
    for plan, own in zip(plans, findings, strict=True):
        assert not any(one.meets(other) for one, other in combinations(plan.fixes, 2))
        assert {finding.shares_fix for finding in own} - {None} <= {one.id for one in own if not one.shares_fix}
        for finding in sorted((one for one in own if one.fix is not None), key=lambda one: -one.line):
            document = plan.documents[finding.path]
            ending = "\r\n" if "\r" in document.text else "\n"
            lines = (repo.path / finding.path).read_bytes().decode().split(ending)
            lines[finding.line - 1 : finding.end_line] = finding.fix.split("\n") if finding.fix else []
            repo.write({finding.path: ending.join(lines)})

    diffs = [[as_diff(finding.edits) for finding in own if finding.edits] for own in findings]
    (tmp_path / "fix.diff").write_bytes("".join(diff for own in diffs for diff in own).encode())
    repo.git("apply", tmp_path / "fix.diff")

    for plan, own in zip(plans, diffs, strict=True):
        for path, document in plan.documents.items():
            text = (repo.path / path).read_bytes().decode().removeprefix(BOM)
            assert text.splitlines() == document.applied(splice for fix in plan.fixes for splice in fix.splices)
            assert "\r" not in document.text or text.count("\n") == text.count("\r\n")
            ast.parse(text)
            for diff in own:
                shown = "".join(part for part in diff.split("--- ") if path.split("/")[-1][:3] in part.split("\n")[0])
                assert not any(document.lines[row] in shown for row in document.hidden)
    kinds = [(one.fix is not None, bool(one.edits), bool(one.shares_fix)) for own in findings for one in own]
    assert min(map(sum, zip(*kinds, strict=True))) > 50


def test_findings_that_share_lines_or_an_import_share_one_fix():
    document = Document("a.py", f"import re\n\n{LETTERS}")
    slight, grave = on(document, 3, 4), on(document, 4, 5, severity="critical")
    plan = plan_of(document).adding([slight], [document.find("a = 1", "a = 0")])
    carrier, sharer = plan.adding([grave], [document.find("c = 3", "c = 0")]).findings()
    assert (carrier.id, len(carrier.edits), sharer.shares_fix, sharer.fix) == (grave.id, 2, grave.id, None)
    with pytest.raises(InvalidFix, match="overlaps the fix for line-3"):
        plan.adding([grave], [document.find("a = 1", "a = 9")])

    plan, needed = plan_of(document), document.find("import re", "import os\nimport re")
    for line, old in ((4, "b = 2"), (7, "e = 5")):
        plan = plan.adding([on(document, line)], [needed, document.find(old, "os.sync()")])
    assert as_diff(next(plan.findings()).edits) == (
        "--- a/a.py\n+++ b/a.py\n@@ -1,7 +1,8 @@\n"
        "+import os\n import re\n \n a = 1\n-b = 2\n+os.sync()\n c = 3\n d = 4\n-e = 5\n+os.sync()\n"
    )


def test_fixes_that_parse_alone_must_parse_together():
    document = Document("a.py", "if x:\n    a = 1\n\n    b = 2\n")
    plan = plan_of(document).adding([on(document, 2)], [document.find("a = 1", "")])
    with pytest.raises(InvalidFix, match="and the other fixes"):
        plan.adding([on(document, 4)], [document.find("b = 2", "")])


@pytest.mark.parametrize(
    ("old", "hint", "outcome"),
    [
        ("  x()", 3, 2),
        ("x()", 0, "more than once"),
        ("x()", 2, "more than once"),
        ("y()\nx()", 9, 1),
        ("z()", 1, "not in"),
        (" \n", 1, "empty"),
        ("()", 0, "more than once"),
    ],
)
def test_an_edit_has_exactly_one_place(old, hint, outcome):
    document = Document("a.js", "x()\ny()\nx()\n")
    if isinstance(outcome, int):
        assert document.find(old, "w()", hint).start == outcome
    else:
        with pytest.raises(InvalidFix, match=outcome):
            document.find(old, "w()", hint)


@pytest.mark.parametrize(
    "path", [".github/workflows/ci.yml", ".gitlab-ci.yml", ".tercet.yml", "docs/AGENTS.md", "api/.env"]
)
def test_a_file_that_steers_or_holds_credentials_is_edited_only_for_a_finding_in_it(path):
    code, steering = Document("a.py", LETTERS), Document(path, "tier: fast\n")
    plan, edit = plan_of(code, steering), steering.find("tier: fast", "tier: strict")
    assert next(plan.adding([on(steering, 1)], [edit]).findings()).fix == "tier: strict"
    with pytest.raises(InvalidFix, match="steers"):
        plan.adding([on(code, 1)], [edit])


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (LETTERS, 4),
        (f"z = 0\n{LETTERS}", 5),
        (LETTERS.replace("a = 1", "a = 7"), 4),
        (LETTERS.replace("d = 4", "d = 7"), None),
        (LETTERS.replace("e = 5", "e = 7"), None),
        (f"\n{LETTERS * 2}", None),
    ],
)
def test_an_earlier_fix_follows_its_lines_or_is_dropped(text, line):
    document = Document("a.py", LETTERS)
    [earlier] = plan_of(document).adding([on(document, 1)], [document.find("d = 4", "d = 0")]).findings()
    kept = plan_of(Document("a.py", text)).keeping([earlier], earlier)
    assert [finding.edits[0].line for finding in kept.findings()] == ([line] if line else [])


@pytest.mark.parametrize(
    ("path", "before", "after", "broken"),
    [
        ("a.js", "a @@ b;\nf(1);", "a @@ b;\nf(2);", False),
        ("a.js", "a @@ b;\nf(1);", "a @@ b;\nf(2 3);", True),
        ("a.js", "a @@ b;\nf(1);", "a + b;\nf(1);", False),
        ("a.json", '{"a": 1,\n"b": x,\n"c": 3}', '{"a": 2,\n"b": x,\n"c": 3}', False),
        ("a.json", '{"a": 1,\n"b": x,\n"c": 3}', '{"a" 2,\n"b": x,\n"c": 3}', True),
        ("a.yml", "a: 1", "a: [1", True),
        ("a.swift", "f() {\n}", "f() { if x {\n}", True),
        ("a.sh", "case $1 in\nesac", "case $1 in\n  a) go;;\nesac", False),
        ("a.md", "Steps", "Steps: 1) go", False),
    ],
)
def test_an_edit_must_leave_a_file_no_more_broken_than_it_was(path, before, after, broken):
    assert bool(breakage(path, before, after)) == broken
