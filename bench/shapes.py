"""Changes of any size, each built to stress one part of a review. A shape gives the base's files and the edits."""

from bench.rig import module
from tests.checks.samples import github_token

BASE = {"README.md": "A shop.\n"}
HANDLERS = {
    "app.py": ("import os\nfrom flask import request\n", 'v# = request.args["h"]\nos.system("p " + v#)\n', ""),
    "app.js": ("function serve(req) {\n", 'const v# = req.query.h;\neval("p " + v#);\n', "}\n"),
    "app.ts": ("", 'const v#: string = req.query.h;\neval("p " + v#);\n', ""),
    "app.go": (
        "package app\nfunc serve(r *http.Request) {\n",
        'v# := r.FormValue("h")\nos.Open("p/" + v#)\n',
        "}\n",
    ),
    "App.java": (
        "class App { void serve(HttpServletRequest request) {\n",
        'String v# = request.getParameter("h");\nnew File("p/" + v#);\n',
        "} }\n",
    ),
}
"""What opens one long scope, a flaw to repeat in it, and what closes it."""


def repeated(text, times):
    return "".join(text.replace("#", str(number)) for number in range(times))


def edited(lines, files):
    """One line of each function is replaced, which changes two."""
    before = {f"fees/{n // 20}/fee_{n}.py": module(f"fee_{n}", lines // files // 2) for n in range(files)}
    return before, {path: text.replace("amount, 2", "amount, 4") for path, text in before.items()}


def small_files(lines):
    return edited(lines, max(lines // 50, 1))


def large_files(lines):
    return edited(lines, 5)


def lint_hits(hits):
    """Ruff and a rule of our own both report each of them."""
    return BASE, {"tools.py": "import os\n" + repeated("def run_#(name):\n    os.system(name)\n\n", hits)}


def many_files(files):
    """Each calls the one before it, and has a lint hit and a secret."""
    text = 'import os\nfrom step_{0} import run_{0}\nKEY = "{2}"\n\ndef run_{1}(name):\n    os.system(run_{0}(name))\n'
    return BASE, {f"step_{n}.py": text.format(n - 1, n, github_token(n)) for n in range(1, files + 1)}


def injections(hits):
    """In five languages, all in one scope, so that each value must be traced among all the others."""
    return BASE, {path: start + repeated(flaw, hits // 5) + end for path, (start, flaw, end) in HANDLERS.items()}


def secrets(hits):
    return BASE, {"tokens.py": "".join(f'TOKEN_{n} = "{github_token(n)}"\n' for n in range(hits))}


def secrets_on_one_line(hits):
    return BASE, {"tokens.json": "[" + ", ".join(f'"{github_token(n)}"' for n in range(hits)) + "]\n"}


def conflicts(hits):
    """Each is in a hunk of its own."""
    before = repeated("Step #\n" + "\n" * 7, hits)
    conflict = f"{'<' * 7} ours\nfee #\n{'=' * 7}\ntax #\n{'>' * 7} theirs\n"
    return {"steps.txt": before}, {"steps.txt": repeated(f"Step #\n{conflict}" + "\n" * 7, hits)}


def migration(hits):
    return BASE, {"migrations/001.sql": repeated("-- +goose Up\nDROP TABLE table_#;\n", hits)}


def replaced_tests(tests):
    """One file loses its tests, and another gains as many that assert nothing."""
    old = repeated("def test_the_fee_of_#():\n    assert fee(#)\n\n", tests)
    new = repeated("def test_the_tax_of_#():\n    tax(#)\n\n", tests)
    return {"tests/test_old.py": old}, {"tests/test_old.py": "", "tests/test_new.py": new}


def broken_calls(calls):
    """A function is removed, and its file still calls it everywhere."""
    callers = repeated("def charge_#(order):\n    return fee(order, 1)\n\n", calls)
    before = {"fees.py": f"def fee(order, rate):\n    return rate\n\n{callers}"}
    return before, {"fees.py": callers.replace("(order):", "(order, rate=1):")}


def rewritten(lines):
    """Every line is replaced, in one hunk."""
    return {"rates.py": repeated("OLD_# = #\n", lines // 2)}, {"rates.py": repeated("NEW_# = #\n", lines // 2)}


SMALL = {
    small_files: 5_000,
    large_files: 5_000,
    many_files: 150,
    rewritten: 10_000,
    lint_hits: 1_000,
    injections: 2_000,
    secrets: 2_000,
    secrets_on_one_line: 2_000,
    conflicts: 1_000,
    migration: 4_000,
    replaced_tests: 1_000,
    broken_calls: 1_000,
}
"""Each shape's smaller size. At ten times that, no file is yet too large for a check that it stresses."""
