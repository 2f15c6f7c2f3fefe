import json
import re
from html import unescape

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.codemap.test_commands import commit, write
from tests.codemap.test_structure import SHOP
from tests.service.web.browser import PHONE
from tests.service.web.browser import chromium as chromium


@pytest.fixture
def code(tmp_path):
    write(tmp_path / "code", SHOP)
    return tmp_path / "code"


@pytest.fixture
def view(tercet, code, tmp_path):
    return lambda *arguments: tercet("map", "view", *arguments, "--repo", code, "--output", tmp_path / "map.html")


def drawn(file):
    """The label and note of each box, and the arrows by their labels."""
    page = file.read_text().replace("<wbr>", "")
    boxes = re.findall(r'class="box[^"]*" href="#(.*?)".*?<b>(.*?)</b> <small>(.*?)<', page, re.DOTALL)
    labels = {box: unescape(label) for box, label, _ in boxes}
    arrows = json.loads(re.findall(r"data-arrows='(.*?)'", page)[0])
    return {labels[box]: note for box, _, note in boxes}, {
        (labels[it["source"]], labels[it["target"]]) for it in arrows
    }


def test_a_blast_radius_shows_what_calls_what_even_if_the_change_removes_it(view, code, tmp_path):
    view("debit")
    assert drawn(tmp_path / "map.html")[1] == {("charge", "debit"), ("main", "debit"), ("buy", "charge")}

    commit(code)
    write(code, {"bank/books.py": "def debit(n):\n    return -n\n"})
    view("--changed", "--depth", "1")
    notes, arrows = drawn(tmp_path / "map.html")
    assert (notes["credit"], notes["test_credit"]) == ("removed", "test, certain")
    assert arrows == {("charge", "credit"), ("main", "credit"), ("test_credit", "credit")}
    assert "Leave out the symbol" in view("debit", "--changed").err


def test_a_picture_replaces_only_a_picture(view, tmp_path):
    assert (view().code, view("debit").code) == (0, 0)
    (tmp_path / "map.html").write_text("<p>My own page")
    assert "did not write it" in view().err
    assert (tmp_path / "map.html").read_text() == "<p>My own page"


def test_a_test_has_an_arrow_to_the_helper_through_which_it_calls(view, code, tmp_path):
    write(code, {"tests/test_a.py": "from web.forms import clean\ndef tidy(): clean(1)\ndef test_a(): tidy()\n"})
    view("clean")
    assert {("tidy", "clean"), ("test_a", "tidy")} <= drawn(tmp_path / "map.html")[1]


def test_many_callers_share_a_box(view, code, tmp_path):
    write(code, {f"shops/shop_{n}.py": "from web.forms import clean\nclean(1)\n" for n in range(20)})
    view("clean")
    assert drawn(tmp_path / "map.html")[0] == {"clean": "line 1", "shops/": "20 callers", "web/": "2 callers"}


def test_a_part_is_chosen_by_keyboard_on_a_phone_and_nothing_is_loaded(view, code, tmp_path, chromium):
    odd = "<img src=x onerror=alert(1)>'"
    write(code, {f"{odd}/a.py": "def a(): ..."})
    view()
    with sync_playwright() as playwright, playwright.chromium.connect_over_cdp(chromium) as browser:
        page, noticed = browser.new_page(viewport=PHONE), []
        page.on("request", lambda request: noticed.append(request.url))
        page.on("console", lambda message: noticed.append(message.text))
        page.on("pageerror", lambda error: noticed.append(error.message))
        page.goto(address := (tmp_path / "map.html").as_uri())
        assert page.locator(".box b").all_inner_texts() == ["web", "bank", odd]
        expect(page.locator("#drawing path")).to_have_count(1)

        for key in ("Tab", "ArrowDown", "Enter"):
            page.keyboard.press(key)
        details = page.get_by_role("article")
        expect(details.get_by_role("heading", level=2)).to_have_text("bank")
        expect(page.locator(".box.user b")).to_have_text("web")
        assert details.get_by_role("link", name="books.py", exact=True).get_attribute("href") == "code/bank/books.py"

        page.keyboard.press("Escape")
        expect(details).to_contain_text("How to read it")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert noticed == [address]
