import pytest

from checks.patterns import ast_hits
from checks.run import run_checks
from integrations.rules.load import parse_rules
from review.diff import FileDiff, Hunk, Line
from tests.checks.conftest import change  # noqa: F401

RULES = b"""\
rules:
  - {id: log, languages: [typescript, go], ast: log.Print($A), message: Use the logger.}
  - id: loop
    languages: python
    ast: {pattern: $DB.commit(), inside: {kind: for_statement, stopBy: end}}
    message: Commit once.
"""


async def test_a_teams_rules_match_added_code_and_not_comments(change):  # noqa: F811
    after = {
        "a.tsx": "log.Print(1)\n// log.Print(2)\nlog.Print(<b />)\n",
        "a.go": "package a\nfunc f() { log.Print(1) }\n",
        "a.py": "import db\nfor _ in db.rows:\n    db.commit()\ndb.commit()\n",
    }
    found = await run_checks(await change({"a.tsx": "log.Print(1)\n"}, after), (), parse_rules(RULES, ".tercet.yml"))
    assert [(hit.path, hit.line, hit.check) for hit in found] == [
        ("a.go", 2, "rule/log"),
        ("a.py", 3, "rule/loop"),
        ("a.tsx", 3, "rule/log"),
    ]


async def test_a_header_is_read_in_the_language_of_each_rule(change):  # noqa: F811
    rules = b"""rules:
      - {id: c, languages: c, ast: {kind: goto_statement}, message: No jumps.}
      - {id: cpp, languages: cpp, ast: {kind: throw_statement}, message: No exceptions.}
    """
    header = "void f() {\n  goto end;\nend:\n  return;\n}\nvoid g() {\n  throw 1;\n}\n"
    found = await run_checks(await change({"a.txt": "a\n"}, {"a.h": header}), (), parse_rules(rules, ".tercet.yml"))
    assert [(hit.line, hit.check) for hit in found] == [(2, "rule/c"), (7, "rule/cpp")]


@pytest.mark.parametrize(
    ("keys", "fault"),
    [
        ("ast: f($A)", 'needs "languages"'),
        ("ast: f($A), languages: toml", 'needs "languages"'),
        ("ast: 'f($A', languages: python", "brackets"),
        ("ast: {kind: nonsense}, languages: python", "nonsense"),
        ("ast: {patern: f()}, languages: python", "patern"),
        ("ast: {kind: call, regex: '('}, languages: python", 'bad "ast" for python'),
        ("ast: {matches: other}, languages: python", 'bad "ast" for python'),
    ],
)
def test_a_bad_rule_is_a_fault_with_its_line(keys, fault):
    rules = parse_rules(f"rules:\n  - {{message: m, {keys}}}".encode(), ".tercet.yml")
    assert rules.rules == ()
    assert rules.fault.startswith(".tercet.yml line 2: ")
    assert fault in rules.fault


def test_a_slow_rule_is_stopped_and_named():
    slow = "has: {stopBy: end, " * 6 + "regex: absent" + "}" * 6
    text = f"rules: [{{id: slow, languages: python, message: m, ast: {{kind: list, {slow}}}}}]"
    code = "[" * 300 + "]" * 300
    file = FileDiff("a.py", "added", (Hunk((Line("+", None, 1, code),)),))
    [hit] = ast_hits([(file, code)], parse_rules(text.encode(), ".tercet.yml").rules, seconds=0.5)
    assert (hit.title, hit.strength) == ("The team's rule rule/slow did not finish", "certain")
