import pytest

from checks.catalogue import ruleset_for
from checks.code import scan
from tests.checks.test_run import hits

CASES = [
    (path, rule) for path in ("a.py", "a.js", "a.ts", "a.tsx", "a.go", "A.java") for rule in ruleset_for(path).rules
]
WORKFLOW = """\
on: issues
permissions: {}
jobs:
  greet:
    runs-on: ubuntu-latest
    steps:
      - run: echo "${{ github.event.issue.title }}" # zizmor: ignore[template-injection]
      - run: echo "${{ github.ref_name }}"
"""
PAY = "def test_pay():\n    order = pay(3)\n    assert order.total == 3\n"
REFUND = "def test_refund():\n    money = refund(5)\n    assert money == 5\n"
SHOP = {"shop.py": "def pay(n): ...\ndef refund(n): ...\n", "test_shop.py": f"from shop import *\n{PAY}{REFUND}"}


@pytest.mark.parametrize(("path", "rule"), CASES, ids=[f"{path}-{rule.category}" for path, rule in CASES])
def test_each_rule_flags_its_fault_and_passes_its_look_alike(path, rule):
    assert [(s.category, s.precise) for s in scan(path, rule.flags)] == [(rule.category, rule.precise != "never")]
    assert scan(path, rule.passes) == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.js", "db.query('SELECT * FROM t WHERE id = ' + Number(req.query.id))"),
        ("a.js", "db.query(`SELECT * FROM t WHERE id IN (${req.body.ids.map(() => '?').join()})`)"),
        ("a.js", "let by = req.query.by\nif (!KEYS.includes(by)) throw bad\nrun('SELECT * FROM t ORDER BY ' + by)"),
        ("a.js", "let id = req.query.id\nid = parseInt(id)\nexec('kill ' + id)"),
        ("a.js", "if (options.insecure) agent = new Agent({ rejectUnauthorized: false })"),
        ("a_test.go", "var config = &tls.Config{InsecureSkipVerify: true}"),
    ],
)
def test_what_may_be_safe_is_only_a_lead(path, text):
    assert [match.precise for match in scan(path, text)] == [False]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.ts", "let query = 'SELECT * FROM t WHERE live'\nquery += ' AND id = ' + req.query.id"),
        ("a.ts", "const find = (id: string) => db.query(`SELECT * FROM t WHERE id = '${id}'`)"),
        ("a.js", "const sum = (userInput) => eval(userInput)"),
        ("a.py", "def add():\n    data = request.get_json()\n    return eval(data['sum'])"),
        ("A.java", 'class A { void f() { var n = req.getParameter("n"); if (n.isEmpty()) return; rt.exec(n); } }'),
    ],
)
def test_the_textbook_faults_block(path, text):
    assert [match.precise for match in scan(path, text)] == [True]


async def test_only_changed_lines_count_and_ruff_is_not_repeated(change):
    old = "exec('ls ' + req.query.a, () => {\n  one()\n})\n"
    python = "import os\nfrom flask import request\neval(request.data)\nos.system(request.data)\n"
    after = {"a.js": old.replace("one", "two") + "eval(req.body)\n", "a.py": python}
    assert await hits(await change({"a.js": old}, after)) == [
        ("a.js", 4, "code/eval", "precise"),
        ("a.py", 3, "code/eval", "precise"),
        ("a.py", 4, "ruff/S605", "precise"),
    ]


@pytest.mark.parametrize(
    ("tests", "others", "expected"),
    [
        (PAY, {}, ["code/test-deleted"]),
        (PAY, {"test_refunds.py": REFUND.replace("test_refund", "test_money_back")}, []),
        (PAY, {"shop.py": "def pay(n): ...\n"}, []),
        (PAY + REFUND.replace("test_refund", "test_money_back"), {}, []),
        (PAY + REFUND.replace("assert", "# assert"), {}, ["code/test-without-assertion"]),
    ],
    ids=["deleted", "moved", "with its code", "renamed", "assertion lost"],
)
async def test_a_lost_test_is_a_lead_unless_the_change_explains_it(change, tests, others, expected):
    found = await hits(await change(SHOP, {"test_shop.py": f"from shop import *\n{tests}", **others}))
    assert [check for _, _, check, _ in found if check.startswith("code/")] == expected


async def test_workflows_and_migrations(change):
    up = "-- DROP TABLE a;\nALTER TABLE a DROP COLUMN b;\nDELETE FROM a WHERE c;\n-- +goose Down\nDROP TABLE c;\n"
    files = {".github/workflows/a.yml": WORKFLOW, "migrations/2.sql": up, "migrations/2.down.sql": "DROP TABLE c;"}
    assert await hits(await change({}, files)) == [
        (".github/workflows/a.yml", 7, "zizmor/template-injection", "precise"),
        (".github/workflows/a.yml", 8, "zizmor/template-injection", "loose"),
        ("migrations/2.sql", 2, "code/destructive-migration", "loose"),
    ]
