import pytest

from review.fixes.document import Document, InvalidFix
from review.fixes.indentation import indented

PYTHON = Document(
    "a.py",
    "def total(rows):\n    result = 0\n    for row in rows:\n        if row.paid:\n            log(row)\n"
    "        result += row.price\n        count(row)\n    return result\n",
)
GO = Document("a.go", "package a\n\nfunc f(rows []int) {\n\tfor range rows {\n\t\tsend()\n\t}\n\tdone()\n}\n")
YAML = Document("a.yml", "jobs:\n  build:\n    image: old\n")
ADD = "        result += row.price"


def written(document, old, new, **options):
    return "\n".join(indented(document, document.find(old, new), **options).new)


@pytest.mark.parametrize(
    ("document", "old", "new", "expected"),
    [
        (PYTHON, ADD, "result += row.net", "        result += row.net"),
        (PYTHON, ADD, "if row:\n    add(row)", "        if row:\n            add(row)"),
        (PYTHON, ADD, "if row:\n            add(row)", "        if row:\n            add(row)"),
        (PYTHON, ADD, "check(row)\n        add(row)", "        check(row)\n        add(row)"),
        (PYTHON, ADD, 'add("""a\nb""")', '        add("""a\nb""")'),
        (PYTHON, ADD, "\t\tadd(row)", "        add(row)"),
        (PYTHON, "row.price", "row.net", "        result += row.net"),
        (PYTHON, "        if row.paid:\n            log(row)", "        log(row)", None),
        (PYTHON, "        count(row)", "        count(row)\n    flush()", None),
        (PYTHON, "        count(row)", "        count(row.id)\n    flush()", None),
        (PYTHON, ADD, "        try:\n            add(row)\n\n        except OSError:\n            pass", None),
        (GO, "\t\tsend()", "        if ok {\n            send()\n        }", "\t\tif ok {\n\t\t\tsend()\n\t\t}"),
        (GO, "\t\tsend()", "    if ok {\n      send()\n    }", "\t\tif ok {\n\t\t\tsend()\n\t\t}"),
        (GO, "done()", "if ok {\n    done()\n}", "\tif ok {\n\t\tdone()\n\t}"),
        (GO, "\tdone()", "\tdone(`a:\n  b: 1`)", None),
        (GO, "package a", "package a\n\nvar (\n    n = 1\n)", "package a\n\nvar (\n\tn = 1\n)"),
        (YAML, "    image: old", "image: new", "    image: new"),
    ],
)
def test_an_edit_gets_the_indentation_of_the_file(document, old, new, expected):
    assert written(document, old, new) == (expected or new)


@pytest.mark.parametrize(
    ("document", "old", "new", "fault"),
    [
        (PYTHON, "        count(row)", "    count(row.id)", "as deep"),
        (PYTHON, f"{ADD}\n        count(row)", "        result += row.net\n    count(row)", "`for` block"),
        (PYTHON, f"{ADD}\n        count(row)", f"{ADD}\n    if row:\n        count(row)", "`for` block"),
        (PYTHON, ADD, f"{ADD}\n    if result:", "`for` block"),
        (PYTHON, "        count(row)", "        key = row.id\n    count(row.id)", "`for` block"),
        (GO, "\t\tsend()", "   send(1)", "with tabs"),
        (YAML, "    image: old", "  image: new", "as deep"),
    ],
)
def test_an_edit_that_cannot_be_repaired_is_refused(document, old, new, fault):
    with pytest.raises(InvalidFix, match=fault):
        written(document, old, new)


def test_a_statement_leaves_its_loop_only_on_purpose():
    assert written(PYTHON, "        count(row)", "    count(rows)", reindents=True) == "    count(rows)"
