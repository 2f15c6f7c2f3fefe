"""Code inside other files: notebooks, and the templates of components. `shops/` has a sample of each component."""

import json

import pytest

from review.diff import MAX_FILE_BYTES
from tests.codemap.marks import assert_callers
from tests.codemap.sample import mapped, where
from tests.codemap.test_commands import write

PRICES = "def gross(cents):\n    return cents * 2\n"
CELLS = [
    ("markdown", "Call gross(0) like this."),
    ("code", "%pip install \\\n  gross(0)\nfrom prices import gross\ngross?\nfiles = !ls gross(0)"),
    ("code", "%%bash\ngross(0) {"),
    ("code", '%%time\ndef total():\n    !echo\n    return (gross(1, "é")\n        != 2)'),
    ("code", "%time twice = gross(2)"),
]


def notebook(cells, *, language="python", picture="", split=True):
    outputs = [{"data": {"text/plain": ["gross(0)\n"], "image/png": picture}}]
    cells = [
        {"cell_type": kind, "outputs": outputs, "source": source.splitlines(keepends=True) if split else source}
        for kind, source in cells
    ]
    return json.dumps({"cells": cells, "metadata": {"kernelspec": {"language": language}}, "nbformat": 4}, indent=1)


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1


def test_a_call_in_a_notebook_is_shown_at_its_line_of_the_file(tercet, tmp_path):
    sales = notebook(CELLS, picture="A" * (MAX_FILE_BYTES // 4))
    decoy = notebook([("code", "def gross(): ...\ngross()")])
    write(tmp_path / "code", {"prices.py": PRICES, "prices.ipynb": decoy, "sales.ipynb": sales.replace("\n", "\r\n")})

    answer = tercet("map", "callers", "prices.py::gross", "--repo", tmp_path / "code", "--json").json

    assert [(row["line"], row["symbol"], row["confidence"], row["text"]) for row in answer["results"]] == [
        (line_of(sales, "gross(1"), "total", "certain", 'return (gross(1, "é")'),
        (line_of(sales, "gross(2"), None, "certain", "%time twice = gross(2)"),
    ]
    assert answer["incomplete"] == []


def test_a_cell_may_be_one_string(tmp_path):
    sales = notebook(CELLS, split=False)
    with mapped(tmp_path, {"prices.py": PRICES, "sales.ipynb": sales}) as code_map:
        found = where(code_map.callers(code_map.find("gross")[0]))
    assert found == {f"sales.ipynb:{line_of(sales, call)}": "certain" for call in ("gross(1", "gross(2")}


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (notebook([("code", "gross <- 1")], language="R"), "a notebook that is not in Python"),
        (notebook(CELLS)[:-40], "not a notebook of format 4"),
        ('{"worksheets": [], "nbformat": 3}', "not a notebook of format 4"),
        ("[]", "not a notebook of format 4"),
        (notebook([]), ""),
        ("", ""),
    ],
    ids=["R", "cut short", "old", "other JSON", "no cells", "new file"],
)
def test_a_notebook_that_cannot_be_read_says_why(tmp_path, text, fault):
    with mapped(tmp_path, {"a.ipynb": text}) as code_map:
        assert code_map.index.file("a.ipynb").facts.fault == fault


def test_a_template_reaches_the_methods_of_the_options_api(tmp_path):
    form = """<template>
      <a @click="save(1)"></a> // likely
      <form @submit.prevent="save"></form> // possible
      <save>save(2)</save>
    </template>
    <script>export default { methods: { save(draft) {} } }</script>"""
    assert_callers(tmp_path, "save", {"Form.vue": form})


def test_a_tag_with_hyphens_calls_the_component_that_was_imported(tmp_path):
    page = """<script setup>import { CartItem } from './parts'</script>
    <template><cart-item /></template> // certain
    """
    parts = "export function CartItem() {}"
    assert_callers(tmp_path, "CartItem", {"parts.js": parts, "Page.vue": page, "Other.vue": "<cart-item />"})
