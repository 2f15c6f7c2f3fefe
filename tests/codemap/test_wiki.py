import re
import shutil
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from tests.codemap.test_commands import write
from tests.codemap.test_structure import SHOP

KEY = "ghp_" + "a8Kd93jfLq0Zx7Vb2Nm5Rt1Yw4Ue6Io9PsHg"
WORDS = {
    "README.md": "# Shop\n\n[![CI](ci.svg)](ci)\n\nSells **hats**\nonline.\n",
    "bank/__init__.py": '\ufeff# Copyright 2020 A. Hatter\r\n\r\n"""Keeps the books.\r\n\r\nMore."""\r\n',
    "bank/books.py": 'def debit(n):\n    """Takes money. Slowly."""\ndef credit(n):\n    return n\n',
    "till/till.go": "// Package till counts.\npackage till\n\n// Add adds one.\nfunc Add() {}\nfunc Two() { Add() }\n",
}


@pytest.fixture
def code(tmp_path):
    write(tmp_path / "code", SHOP | WORDS)
    return tmp_path / "code"


@pytest.fixture
def wiki(tercet, code):
    return lambda *flags, repo=code: tercet("map", "wiki", "--repo", repo, "--output", repo / "wiki", *flags)


def pages(repo):
    return {path.name: path.read_text() for path in (repo / "wiki").iterdir()}


def section(page, heading):
    return page.partition(f"## {heading}\n")[2].partition("\n## ")[0]


def test_each_part_has_a_page_in_the_words_of_its_code_and_every_link_leads_somewhere(wiki, code):
    assert "Wrote 4 pages" in wiki().err
    found = pages(code)
    assert "\nSells hats online.\n" in found["index.md"]
    assert "| [`bank`](bank.md) | Keeps the books. |" in found["index.md"]
    assert "> Package till counts." in found["till.md"]
    assert "| Add adds one. | 1 |" in found["till.md"]
    assert "| [`debit`](../bank/books.py#L1) | Takes money. | 2 |" in section(found["bank.md"], "Hubs")
    assert "tests/test_books.py" in section(found["bank.md"], "Tests")
    assert "[`web`](web.md) | [`charge`]" in section(found["bank.md"], "Used by")
    assert "[`buy`](../web/views.py#L6) | route" in section(found["web.md"], "Entry points")
    assert 'here -->|1| out0["bank"]' in found["web.md"]
    links = {unquote(link) for page in found.values() for link in re.findall(r"\]\(([^)#]+)", page)}
    assert [link for link in links if not (code / "wiki" / link).is_file()] == []


def test_a_go_type_is_as_large_as_its_methods_and_test_data_is_no_part(wiki, code):
    drawer = "package till\ntype Drawer struct{}\nfunc (d Drawer) Open() {\n\n\n}\n"
    write(code, {"till/z.go": drawer, "testdata/a.go": "package a\nfunc A() {}\n"})
    wiki()
    assert "Start reading at [`Drawer`]" in pages(code)["till.md"]
    assert "testdata.md" not in pages(code)


def test_the_same_code_gives_the_same_pages_anywhere_and_links_can_lead_to_a_forge(wiki, code, tmp_path):
    wiki()
    copy = shutil.copytree(code, tmp_path / "elsewhere")
    wiki(repo=copy)
    assert pages(copy) == pages(code)
    wiki("--source-url", "https://forge.example/shop/blob/main/")
    assert "(https://forge.example/shop/blob/main/bank/books.py#L1)" in pages(code)["bank.md"]
    refused = wiki("--source-url", "https://me:hunter2@forge.example/shop")
    assert (refused.code, "hunter2" in refused.err) == (2, False)


def test_a_rerun_removes_its_stale_pages_and_touches_nobody_elses(wiki, code):
    wiki()
    mine = {"notes.md": "Mine", "copy.md": pages(code)["till.md"]}
    write(code / "wiki", mine | {"till.md": "\ufeff" + pages(code)["till.md"].replace("\n", "\r\n")})
    shutil.rmtree(code / "till")
    assert "removed 1 stale page" in wiki().err
    assert pages(code).keys() == {"index.md", "bank.md", "web.md", *mine}

    write(code, {"notes/a.py": "def a(): ..."})
    before, refused = pages(code), wiki()
    assert (refused.code, pages(code)) == (2, before)
    assert "notes.md is in the way" in refused.err


def test_names_and_docstrings_stay_text_and_keep_their_secrets(wiki, code):
    folder = 'x"]|<b>(_a_)'
    said = f'"""<img src=x> | [go](javascript:go) with {KEY} and password = "tops3cret"."""\n'
    write(code, {f"{folder}/__init__.py": said, f"{folder}/a.py": "from bank.pay import charge\ncharge(1)\n"})
    wiki()
    everything = "\n".join(pages(code).values())
    assert KEY not in everything
    assert "tops3cret" not in everything
    assert '["x#34;#93;#124;#60;b#62;(#95;a#95;)"]' in everything
    shown = MarkdownIt().enable("table").render(everything)
    assert not re.search("<img|<b>|<em>|href=.javascript", shown)
    assert "<code>x&quot;]|&lt;b&gt;(_a_)</code></a></td>" in shown


def test_a_folder_without_code_or_a_file_for_a_folder_is_refused(tercet, code, tmp_path):
    refused = tercet("map", "wiki", "--repo", code, "--output", code / "README.md")
    assert (refused.code, "is not a folder" in refused.err) == (2, True)
    refused = tercet("map", "wiki", "--repo", code / "tests", "--output", tmp_path / "wiki")
    assert (refused.code, "no code here" in refused.err, (tmp_path / "wiki").exists()) == (2, True, False)
