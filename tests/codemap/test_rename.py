"""`tercet map rename`.

A sample's first line is the symbol. «old» must become the new name, «old→text» that text, and a line with ¿ is listed.
"""

import re
from pathlib import Path

import pytest

from tests.repos import Repo

SAMPLES = sorted((Path(__file__).parent / "renames").glob("*.txt"))
KEY = "AKIA" + "Q3ZT7MBW5XK2NRDV"


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "code")


@pytest.fixture
def rename(tercet, repo):
    return lambda *arguments: tercet("map", "rename", *arguments, cwd=repo.path)


def apply(repo, patch):
    (file := repo.path.parent / "rename.patch").write_bytes(patch.encode(errors="surrogateescape"))
    repo.git("apply", file)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_the_patch_changes_what_is_marked_and_lists_its_doubts(rename, repo, sample):
    symbol, *parts = re.split(r"(?m)^--- (.*)\n", sample.read_text())
    files, new = dict(zip(parts[::2], parts[1::2], strict=True)), "New" if symbol.endswith("Old\n") else "new_"
    repo.write({path: re.sub(r"«(\w+).*?»", r"\1", text) for path, text in files.items()})
    answer = rename(symbol, new, "--json").json
    apply(repo, answer["patch"])
    for path, text in files.items():
        expected = re.sub(r"«\w+→?(.*?)»", lambda mark: (mark[1] or "new").replace("new", new), text)
        assert (repo.path / path).read_text() == expected
    marked = {(path, n) for path, text in files.items() for n, line in enumerate(text.split("\n"), 1) if "¿" in line}
    assert {(place["path"], place["line"]) for place in answer["unsure"]} == marked


def test_the_patch_applies_to_awkward_files_and_nothing_is_written_before(rename, repo):
    use = "from tax import old\nold('é', '{}')"
    files = {
        "tax.py": "\ufeffdef old():\r\n    return '\f\u2028'\r\n".encode(),
        "plan b/two words.py": use.format(KEY).encode(),
        'Zürich/"tab\t.py': use.format("x" * 500).encode(),
        "latin.py": (f"# coding: latin-1\n{use}" + "\n" * 9 + "old()\n").encode("latin-1"),
    }
    repo.commit(files | {"wide.py": use.encode("utf-16"), "notes.txt": f"old {KEY} password = 'hunter2hunter2x'"})
    answer = rename("old", "fresh", "--json").json
    assert repo.git("status", "--porcelain") == ""
    apply(repo, answer["patch"])
    assert {path: (repo.path / path).read_bytes() for path in files} == {
        path: content.replace(b"old", b"fresh") for path, content in files.items()
    }
    assert [place["path"] for place in answer["unsure"]] == ["notes.txt", "wide.py", "wide.py"]
    assert KEY not in str(answer["unsure"])
    assert "hunter2" not in str(answer["unsure"])


def test_the_patch_goes_to_stdout_and_the_list_to_stderr_and_guessing_is_a_choice(rename, repo):
    repo.write(
        {"cart.py": "class Cart:\n    def on_pay(self): ...\nx.on_pay()\ngetattr(x, 'on_' + event)\n'''See on_pay.'''"}
    )
    result = rename("on_pay", "paid")
    assert result.out.startswith("--- a/cart.py\n+++ b/cart.py\n@@ -1,5 +1,5 @@\n")
    assert "Not changed: only the name fits\n  cart.py:3:  x.on_pay()" in result.err
    assert "Not changed: the name may be put together here\n  cart.py:4:" in result.err
    assert "Not changed: a comment\n  cart.py:5:" in result.err
    guessed = rename("on_pay", "paid", "--guess")
    assert "+x.paid()" in guessed.out
    assert "Changed, but only the name fits\n  cart.py:3:" in guessed.err


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("cart.rb", 'def on_pay_done; end\nsend("on_#{event}")\n'),
        ("cart.php", "<?php function on_pay_done() {}\ncall_user_func($event . '_done');\n"),
    ],
)
def test_a_name_that_is_put_together_in_ruby_or_php_is_listed(rename, repo, path, code):
    repo.write({path: code})
    [place] = rename("on_pay_done", "paid", "--json").json["unsure"]
    assert (place["line"], place["reason"]) == (2, "the name may be put together here")


def test_a_visitor_of_a_class_is_listed_and_the_wiki_and_the_picture_are_not(rename, repo, tercet):
    repo.write({"tree.py": "class Leaf: ...\nclass Printer(NodeVisitor):\n    def visit_Leaf(self, leaf): ...\n"})
    assert tercet("map", "wiki", "--output", repo.path / "wiki", cwd=repo.path).code == 0
    assert tercet("map", "view", "--output", repo.path / "map.html", cwd=repo.path).code == 0
    unsure = rename("Leaf", "Twig", "--json").json["unsure"]
    assert [(place["path"], place["line"]) for place in unsure] == [("tree.py", 3)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("total", "sum_up", "Give one of these:\n  a.py::Cart.total\n  a.py::Survey.total\n"),
        ("tax", "2fast", "not a name"),
        ("tax", "a.levy", "not a name"),
        ("tax", "class", "a meaning of its own in Python"),
        ("tax", "tax", "called tax already"),
        ("Cart.__len__", "size", "it cannot be renamed"),
        ("tax", "Cart", "collide with the Cart at a.py:2"),
        ("tax", "rate", "collide with the rate at b.py:2"),
        ("tax", "print", "collide with the print at b.py:3"),
        ("Cart.total", "wrapping", "collide with the wrapping at a.py:8"),
        ("Levy", "Other", "collide with the Other at go/b.go:2"),
        ("Levy", "levy", "private to its package, and main.go:3"),
        ("Row", "row", "for an element of HTML"),
        ("LIMIT", "CAP", "is a variable or an alias"),
        ("Levy", "func", "a meaning of its own in Go"),
    ],
)
def test_a_rename_that_would_do_harm_is_refused(rename, repo, old, new, message):
    repo.write(
        {
            "a.py": "def tax(): ...\nclass Cart:\n  def total(self): ...\n  def __len__(self): ...\n"
            "class Survey:\n  def total(self): ...\nclass Gift(Cart):\n  def f(self): self.wrapping = 1\n",
            "b.py": "from a import tax\ndef pay(rate):\n  print(tax())\n",
            "c.jsx": "const Row = () => <Row />, LIMIT = 3;",
            "go.mod": "module shop\n",
            "go/a.go": "package a\nfunc Levy() {}\n",
            "go/b.go": "package a\nvar Other int\n",
            "main.go": 'package main\nimport a "shop/go"\nvar f = a.Levy\n',
        }
    )
    result = rename(old, new)
    assert (result.code, result.out) == (2, "")
    assert message in result.err
