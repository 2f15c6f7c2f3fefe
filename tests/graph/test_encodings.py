"""Source that is not UTF-8."""

import pytest

from tests.fakes.model import Tools, finding, report

# In Shift-JIS the second byte of this character is a backslash, and in GBK that of the next.
JAPANESE, CHINESE = "表", "誠"
DECLARED = {
    "Python in GBK": ("a.py", f'# -*- coding: gbk -*- {CHINESE}\nNAME = "{CHINESE}"\n', "gbk"),
    "Python in Shift-JIS": ("a.py", f'#!/usr/bin/python\n# coding=shift_jis\nNAME = "{JAPANESE}"\n', "shift_jis"),
    "Ruby": ("a.rb", f'# encoding: EUC-JP\nNAME = "{JAPANESE}"\n', "euc_jp"),
    "XML": ("a.xml", f'<?xml version="1.0" encoding="GBK"?>\n<a>{CHINESE}</a>\n', "gbk"),
    "HTML": ("a.html", f'<meta charset="Shift_JIS">\n<p>{JAPANESE}</p>\n', "shift_jis"),
    "CSS": ("a.css", '@charset "windows-1251";\np { content: "Имя" }\n', "cp1251"),
    "a stale declaration": ("a.xml", f'<?xml version="1.0" encoding="GBK"?>\n<a>{CHINESE * 2}</a>\n', "utf-8"),
}


@pytest.mark.parametrize(("path", "text", "encoding"), DECLARED.values(), ids=DECLARED)
def test_a_declared_encoding_is_honoured(tercet, model, shop, tmp_path, path, text, encoding):
    last = text.splitlines()[-1]
    model.on("tests", [Tools(("read_file", {"path": path}), ("search", {"text": last})), None])
    shop.commit({path: text.encode(encoding)})
    review = tercet.review(shop.path)
    assert (f"+{last}" in model.calls[0].shared, review["notices"]) == (True, [])
    assert [last in result for call in model.calls for result in call.results] == [True, True]
    assert tercet.review(shop.path, "--model", "none")["findings"] == []

    shop.git("diff", "main", f"--output={tmp_path / 'a.patch'}")
    audits = [("audit", shop.path)] if path.endswith((".py", ".rb")) else []
    for command in (("review", "--diff", "a.patch"), *audits):
        model.calls.clear()
        tercet(*command)
        assert f"+{last}" in model.calls[0].shared


def test_an_edit_far_from_the_declaration_and_a_conversion_are_read(tercet, model, shop):
    text = "# coding: gbk\n" + "x = 1\n" * 20 + f'NAME = "{CHINESE}"\n'
    base = shop.commit({"a.py": text.encode("gbk"), "b.py": text.encode("gbk")})
    shop.commit({"a.py": text.replace("NAME", "WORD").encode("gbk"), "b.py": text.replace("gbk", "utf-8")})
    tercet.review(shop.path, "--base", base)
    assert model.calls[0].shared.count(f'= "{CHINESE}"') == 4


@pytest.mark.parametrize("attribute", ["encoding", "working-tree-encoding"])
def test_the_base_branchs_attributes_name_an_encoding(tercet, model, shop, attribute):
    base = shop.commit({"src/.gitattributes": f"*.java {attribute}=GBK\n*.py {attribute}=GBK\n"})
    files = {"src/A.java": f"// {CHINESE * 2}\n", "src/a.py": f"# coding: gbk\n# {CHINESE * 2}\n"}
    shop.write({path: text.encode("gbk") for path, text in files.items()})
    assert tercet.review(shop.path, "--base", base)["notices"] == []
    assert model.calls[0].shared.count(CHINESE * 2) == 2


def test_a_declaration_that_the_files_language_ignores_hides_nothing(tercet, model, shop):
    shop.commit({"a.sh": b"# coding: gbk\necho \x81`reboot \x81`\n"})
    tercet.review(shop.path)
    assert "`reboot" in model.calls[0].shared


def test_a_false_byte_order_mark_hides_no_script(tercet, model, shop, tmp_path):
    shop.commit({"a.sh": b"\xff\xfe\nreboot\n"})
    shop.git("diff", "main", f"--output={tmp_path / 'a.patch'}")
    for target in ([shop.path], ["--diff", "a.patch"]):
        model.calls.clear()
        tercet.review(*target)
        assert "+reboot" in model.calls[0].shared


def test_a_guess_is_told_to_the_model_and_brings_no_syntax_finding(tercet, model, shop):
    shop.commit({"a.py": f'NAME = "{JAPANESE}"\n'.encode("shift_jis"), "a.json": f'["{CHINESE}"]\n'.encode("gbk")})
    assert tercet.review(shop.path, "--model", "none")["findings"] == []
    tercet.review(shop.path)
    assert model.calls[0].shared.count("its encoding is unknown") == 2


@pytest.mark.parametrize(
    ("first", "encoding", "replacement", "offered"),
    [
        (f"# {CHINESE}", "utf-8", f"x = 2  # {CHINESE}", True),
        ("# coding: gbk", "gbk", "x = 2", True),
        ("# coding: gbk", "gbk", f"x = 2  # {CHINESE}", False),
        (f"# coding: gbk {CHINESE}", "gbk", "x = 2", False),
        ("# café", "latin-1", "x = 2", False),
        ("# wide", "utf-16", "x = 2", False),
    ],
)
def test_no_fix_is_offered_that_would_corrupt_the_file(tercet, model, shop, first, encoding, replacement, offered):
    model.on("quality", report(finding("a.py", "x = 1", line=2)))
    model.on("fixer", {"replacement": replacement})
    shop.commit({"a.py": f"{first}\nx = 1\n".encode(encoding)})
    [found] = tercet.review(shop.path)["findings"]
    assert found["fix"] == (replacement if offered else None)


@pytest.mark.parametrize(("codec", "newline"), [("utf-7", "+AAo-"), ("raw_unicode_escape", "\\u000a")])
def test_python_in_a_codec_that_hides_code_in_a_comment_needs_a_person(tercet, shop, codec, newline):
    shop.commit({"a.py": f"# coding: {codec}\n# a note{newline}print(1)\n"})
    review = tercet.review(shop.path)
    assert (review["verdict"], "can disguise code" in review["files"][0]["reason"]) == ("NEEDS_HUMAN", True)
