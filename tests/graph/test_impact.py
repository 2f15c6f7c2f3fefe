"""What the code map adds to a review."""

import pytest

from tests.fakes.model import Tools
from tests.repos import Repo

PRICES = "def net(cents):\n    return cents\n\n\ndef gross(cents):\n    return cents * 2\n"
SHOP = {
    "prices.py": PRICES,
    "cart.py": "from prices import gross, net\n\n\ndef total(cents):\n    return net(cents) + gross(cents)\n",
    "tests/test_prices.py": "from prices import net\n\n\ndef test_net():\n    assert net(1) == 1\n",
}
REMOVALS = {
    "Python": (
        "lib.py",
        "def kept():\n    pass\n",
        "\n\ndef tax():\n    pass\n",
        {"app.py": "import lib\n\nlib.tax()\n"},
    ),
    "JavaScript": (
        "lib.js",
        "exports.kept = function () {};\n",
        "exports.tax = function () {};\n",
        {"app.js": "const lib = require('./lib');\n\nlib.tax();\n"},
    ),
    "TypeScript": (
        "lib.ts",
        "export function kept() {}\n",
        "export function tax(): number { return 1 }\n",
        {"app.ts": "import * as lib from './lib'\n\nlib.tax()\n"},
    ),
    "Go": (
        "lib/lib.go",
        "package lib\n",
        "\nfunc Tax() {}\n",
        {"app.go": 'package main\nimport "acme/shop/lib"\nfunc main() { lib.Tax() }\n', "go.mod": "module acme/shop\n"},
    ),
    "Java": (
        "shop/Lib.java",
        "package shop;\nclass Lib {\n%s}\n",
        "  static void tax() {}\n",
        {"shop/App.java": "package shop;\nclass App {\n  void run() { Lib.tax(); }\n}\n"},
    ),
}


@pytest.fixture
def change(tmp_path):
    def make(before, after):
        repo = Repo(tmp_path / "shop")
        repo.commit(before)
        repo.branch("change")
        repo.commit(after)
        return repo.path

    return make


@pytest.mark.parametrize("language", REMOVALS)
def test_with_no_model_a_removed_function_that_is_still_called_is_reported(tercet, change, language):
    path, kept, removed, others = REMOVALS[language]
    frame = kept if "%s" in kept else f"{kept}%s"

    review = tercet.review(change({path: frame % removed} | others, {path: frame % ""}), "--model", "none")

    [finding] = review["findings"]
    assert (review["verdict"], finding["check"], finding["side"]) == ("REQUEST_CHANGES", "map/removed-symbol", "old")
    assert f"{next(iter(others))}:3" in finding["message"]


@pytest.mark.parametrize(
    ("after", "checks"),
    [
        ({"prices.py": PRICES.replace("gross", "with_tax")}, ["map/removed-symbol"]),
        ({"prices.py": None, "tests/test_prices.py": "import os\n"}, ["map/removed-symbol"] * 2),
        ({"prices.py": PRICES.replace("gross(cents)", "gross(cents, rate)")}, ["map/changed-signature"]),
        ({"prices.py": PRICES.replace("gross(cents)", "gross(cents, rate=2)")}, []),
        ({"prices.py": PRICES.replace("gross", "with_tax") + "gross = with_tax\n"}, []),
        ({"prices.py": "from money import gross, net\n", "money.py": PRICES}, []),
        ({"prices.py": "from a_dependency import gross, net\n"}, []),
        ({"prices.py": PRICES.replace("gross", "full"), "cart.py": SHOP["cart.py"].replace("gross", "full")}, []),
    ],
)
def test_only_a_use_that_really_breaks_is_reported(tercet, change, after, checks):
    findings = tercet.review(change(SHOP, after), "--model", "none")["findings"]
    assert [each["check"] for each in findings if each["check"].startswith("map/")] == checks


def test_the_prompt_and_the_report_name_callers_and_what_no_test_reaches(tercet, change, model):
    shop = change(SHOP, {"prices.py": PRICES.replace("return cents", "return +cents")})

    report = tercet("review", shop, "--format", "markdown").out

    assert "- net: 1 other call (cart.py:5); called by tests in tests/test_prices.py" in model.calls[0].shared
    assert "- gross: 1 other call (cart.py:5); no test found" in model.calls[0].shared
    assert "2 changed functions, with 2 calls from untouched lines in 1 file" in report
    assert "No test was found that reaches `gross`." in report


def test_a_specialist_can_ask_for_definitions_callers_and_tests(tercet, change, model):
    lookups = [("definition", {"name": "total"}), ("callers", {"name": "gross"}), ("tests", {"name": "net"})]
    model.on("quality", [Tools(*lookups, ("callers", {"name": "../::\0"})), None])

    tercet.review(change(SHOP, {"prices.py": PRICES + "RATE = 2\n"}))

    definition, callers, tests, nonsense = next(call.results for call in model.calls if call.results)
    assert "5     return net(cents) + gross(cents)" in definition
    assert callers == "cart.py:5 in total (certain) return net(cents) + gross(cents)"
    assert tests == "tests/test_prices.py:4 (certain) def test_net():"
    assert "finds none" in nonsense


def test_a_function_that_is_passed_on_by_name_is_not_called_untested(tercet, change):
    shop = change(
        SHOP | {"table.py": "import prices\n\nRULES = [prices.gross]\n"}, {"prices.py": PRICES.replace("2", "3")}
    )
    assert [each["tests"] for each in tercet.review(shop)["reach"]] == [None]


def test_a_specialist_can_read_a_file_as_it_was(tercet, change, model):
    model.on("quality", [Tools(("read_file", {"path": "prices.py", "before": True})), None])
    tercet.review(change(SHOP, {"prices.py": PRICES.replace("2", "3")}))
    assert "6     return cents * 2" in next(call.results for call in model.calls if call.results)[0]


def test_the_prompt_names_what_a_changed_method_overrides_and_what_overrides_it(tercet, change, model):
    rules = "class Rule:\n    def apply(self): ...\n\n\nclass Tax(Rule):\n    def apply(self):\n        return 1\n"
    more = "from rules import Tax\n\n\nclass Duty(Tax):\n    def apply(self): ...\n"

    tercet.review(change({"rules.py": rules, "more.py": more}, {"rules.py": rules.replace("1", "2")}))

    assert "overrides Rule.apply (rules.py:2); overridden by Duty.apply (more.py:5)" in model.calls[0].shared


@pytest.mark.parametrize(
    ("paths", "verdict"), [('{"@app/*": ["src/*"]}', "REQUEST_CHANGES"), ("{}", "NEEDS_HUMAN")], ids=["known", "lost"]
)
def test_removing_an_export_that_is_imported_by_an_alias_does_not_pass(tercet, change, paths, verdict):
    before = {
        "tsconfig.json": f'{{"compilerOptions": {{"paths": {paths}}}}}',
        "src/prices.ts": "export function kept() {}\nexport function tax() {}\n",
        "src/cart.ts": "import { tax } from '@app/prices'\n\nexport const total = () => tax()\n",
    }

    review = tercet.review(change(before, {"src/prices.ts": "export function kept() {}\n"}), "--model", "none")

    assert review["verdict"] == verdict
    assert "src/cart.ts:" in str(review)


@pytest.mark.parametrize(
    ("after", "verdict"),
    [
        ("export function tax() {}\n", "REQUEST_CHANGES"),
        ("export const RATE = 1\nfunction tax() {}\n", "REQUEST_CHANGES"),
        ("const RATE = 1\nfunction tax() {}\nexport { RATE, tax }\n", "APPROVE"),
        ("export * from './moved'\n", "APPROVE"),
    ],
)
def test_an_export_that_is_still_imported_may_move_but_not_go(tercet, change, after, verdict):
    prices = "export const RATE = 1\nexport function tax() {}\n"
    before = {"prices.ts": prices, "moved.ts": prices, "cart.ts": "import { RATE, tax } from './prices'\n"}

    assert tercet.review(change(before, {"prices.ts": after}), "--model", "none")["verdict"] == verdict


@pytest.mark.parametrize("module", ["fs/promises", "./generated/promises", "#imports"])
def test_an_import_of_a_namesake_from_elsewhere_asks_nobody(tercet, change, module):
    before = {"promises.ts": "export function open() {}\n", "app.ts": f"import {{ open }} from '{module}'\nopen()\n"}

    review = tercet.review(change(before, {"promises.ts": "export function shut() {}\n"}), "--model", "none")

    assert review["verdict"] == "APPROVE"
