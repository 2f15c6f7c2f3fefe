import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from integrations.rules.load import parse_rules
from review.rules import Rules, RulesFile, Thresholds
from tests.integrations.rules import schema

PLAIN = """\
exclude:
  - '*.snap'
sensitive: [/billing/]
approvers: [maintainer, acme/security]
author_may_approve: true
thresholds: {passing: 8}
stack: Django in Zürich
"""


def parse(text):
    return parse_rules(text.encode() if isinstance(text, str) else text, ".tercet.yml")


@pytest.mark.parametrize(
    "written",
    [
        PLAIN,
        *(PLAIN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-32", "latin-1")),
        PLAIN.replace("\n", "\r\n"),
        *(PLAIN.replace("true", word) for word in ("yes", "True", "ON", "'true'")),
        PLAIN.replace("[/billing/]", "./billing/"),
        PLAIN.replace("[/billing/]", "|\n  /billing/\n"),
        PLAIN.replace("'*.snap'", "*.snap"),
        PLAIN.replace("maintainer, acme", "@maintainer, @acme"),
        *(PLAIN.replace("author_may_approve", key) for key in ("Author-May-Approve", "authorMayApprove")),
        f"---\n{PLAIN}rules:\nskip_labels: ~\nlanguage: ''\n---\n",
    ],
)
def test_the_way_a_file_is_saved_or_spelt_changes_nothing(written):
    assert parse(written) == Rules(
        exclude=("*.snap",),
        sensitive=("/billing/",),
        approvers=("maintainer", "acme/security"),
        author_may_approve=True,
        thresholds=Thresholds(passing=8),
        stack="Django in Zürich",
    )


@pytest.mark.parametrize("written", ["", "\ufeff", "# Nothing yet\n", "---\n", "thresholds:\n"])
def test_an_empty_file_means_the_defaults(written):
    assert parse(written) == Rules()


def test_text_stays_text():
    rules = parse("language: no\nskip_labels: [on, 1.10, 010]\nexclude:\n  - docs/*\n  - !docs/conf.py\n")
    assert (rules.skip_labels, rules.exclude) == (("on", "1.10", "010"), ("docs/*", "!docs/conf.py"))
    assert rules.guidance(["a.py"]) == "Write titles and messages in Norwegian."


def test_approvers_may_have_dots_and_underscores_and_teams_may_be_nested():
    rules = parse("approvers: [ada.b_lovelace, _bot, @acme/platform/reviewers, my.org/sub_group/a-team]")
    assert rules.fault is None
    assert rules.authority.names("Ada.B_Lovelace")
    assert rules.authority.teams == ["acme/platform/reviewers", "my.org/sub_group/a-team"]


def test_an_alias_repeats_a_list():
    assert parse("sensitive: &money [pay/]\nrules:\n- {paths: *money, guidance: Round.}").rules[0].paths == ("pay/",)


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("exlude: [a]", 'unknown key "exlude". Did you mean "exclude"?'),
        ("thresholds: {pasing: 9}", 'unknown key "pasing". Did you mean "passing"?'),
        ("rules: [{path: a, guidance: b}]", 'unknown key "path". Did you mean "paths"?'),
        ("fault: none", 'unknown key "fault". The keys here are exclude, '),
        ("Sensitive: []", '"sensitive" is already set on line 1.'),
        *((f"{key}: 9", f'"{key}": only the operator can set this') for key in ("budget", "mode", "fix-model")),
        ("max_comments: many", '"max_comments" must be a whole number from 0 to 100, not "many".'),
        ("thresholds: {passing: 11}", '"passing" must be a whole number from 0 to 10, not "11".'),
        ("thresholds: {escalate: 9}", '"escalate" (9) is above "passing" (7).'),
        ("thresholds: 7", '"thresholds" must hold keys'),
        ("author_may_approve: maybe", '"author_may_approve" must be true or false'),
        ("stack: [a, b]", '"stack" has a list where one value belongs.'),
        ("approvers: acme//reviewers", '"acme//reviewers" is not a login'),
        ("approvers: one two", '"one two" is not a login'),
        ("exclude: '*.{js,ts}'", '"*.{js,ts}" has braces'),
        ("exclude: a/, b/", '"a/, b/" looks like several globs.'),
        ("exclude: src\\gen", '"src\\gen" has a backslash.'),
        *((f"exclude: '{glob}'", f'"{glob}" is not a valid glob.') for glob in ("a[b", "!", "[z-a]", "#a")),
        ("rules: [{pattern: '(?<=a)b', message: m}]", "bad pattern: "),
        ('rules: [{pattern: "\\beval", message: m}]', "in double quotes, \\b is a backspace."),
        ("rules: [{pattern: a}]", 'a rule with a "pattern" needs a "message".'),
        ("rules: [{pattern: a, message: m, guidance: g}]", 'a rule needs one of "guidance", "pattern" and "ast".'),
        ("rules: [{pattern: a, message: m, severity: high}]", '"severity" must be one of critical, warning, '),
        ("rules: [{guidance: g, severity: critical}]", '"severity" belongs to a rule with a "pattern".'),
        ("rules: [{guidance: g, languages: pyhton}]", 'unknown language "pyhton". Did you mean "python"?'),
    ],
)
def test_a_fault_names_its_line_and_the_other_keys_hold(line, fault, capfd):
    rules = parse(f"sensitive: [billing/]\n{line}\nskip_labels: wip\n")
    assert rules.fault.startswith(f".tercet.yml line 2: {fault}")
    assert "\n" not in rules.fault
    assert rules.but(fault=None) == Rules(sensitive=("billing/",), skip_labels=("wip",))
    assert capfd.readouterr().err == ""


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
UNREADABLE = {
    "line 2: not valid YAML": "exclude:\n\t- a\n",
    "line 1: not valid YAML": "stack: 'open\n\n\n",
    "line 1: the file must hold keys": "- a\n",
    "line 3: a second YAML document": "stack: a\n---\nsensitive: b\n",
    "line 2: a control character": "\nstack: \x01",
    "over the limit of 256 KB": "#" * 300_000,
    "once aliases are expanded": BOMB,
    "over 20,000 values": "rules: &self [*self]",
    "nested too deeply": "- " * 5000,
    "is not text": bytes(100),
}


@pytest.mark.parametrize("fault", UNREADABLE)
def test_a_file_that_cannot_be_read_says_why(fault):
    assert fault in parse(UNREADABLE[fault]).fault


def test_a_flood_of_faults_is_counted():
    lines = parse("".join(f"key{n}: 1\n" for n in range(50))).fault.splitlines()
    assert (len(lines), lines[-1]) == (11, ".tercet.yml: and 40 more.")


PIECES = [*(f"\n{key}: " for key in RulesFile.model_fields), *"[]{},'\"*&!@|>?\\a7", ": ", "\n- ", "\\ud800", "!!"]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_rules_that_can_be_stored(text):
    rules = parse(text)
    assert Rules.model_validate_json(rules.model_dump_json()) == rules


def test_the_published_schema_is_current():
    assert schema.PUBLISHED.read_text() == schema.current(), "Run `python -m tests.integrations.rules.schema`."


def test_the_reference_names_every_key_and_its_examples_are_valid():
    page = schema.PUBLISHED.with_name("rules.md").read_text()
    assert [key for key in RulesFile.model_fields if f"| `{key}" not in page] == []
    assert {parse(example).fault for example in re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)} == {None}
