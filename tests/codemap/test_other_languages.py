"""One small shop in each language. A comment at the end of a line says what the map must find there."""

import re
from pathlib import Path

import pytest

from tests.codemap.sample import mapped, where

SHOPS = Path(__file__).parent / "shops"
# What is called, its parameters, the base class, and what is imported: the base class, or a file.
QUESTIONS = {
    "rust": ("Cart.total", ["tax"], "Priced", None),
    "c": ("src/cart.c::total", ["cart", "tax"], None, "include/cart.h"),
    "cpp": ("Cart.total", ["tax", "discount"], "Priced", "include/shop/priced.h"),
    "csharp": ("Cart.Total", ["tax", "discount"], "IPriced", "Shop/Pricing/IPriced.cs"),
    "ruby": ("Cart.total", ["tax", "discount"], "Priced", "lib/shop/priced.rb"),
    "php": ("Cart.total", ["tax", "discount"], "Priced", None),
    "kotlin": ("Cart.total", ["tax", "discount"], "Priced", None),
}


def shop(language):
    _, *parts = re.split(r"(?m)^--- (.*)\n", (SHOPS / f"{language}.txt").read_text())
    return dict(zip(parts[::2], parts[1::2], strict=True))


def marked(files, *words):
    return {
        f"{path}:{number}": word
        for path, text in files.items()
        for number, line in enumerate(text.splitlines(), 1)
        if (comment := re.search(r" (?://|#) ([a-z ]+)$", line))
        for word in comment[1].split()
        if word in words
    }


@pytest.mark.parametrize("language", QUESTIONS)
def test_the_map_finds_what_is_marked_and_no_namesake(tmp_path, language):
    called, parameters, base, imported = QUESTIONS[language]
    files = shop(language)
    with mapped(tmp_path, files) as atlas:
        [total] = atlas.find(called)
        assert [each.name for each in total.definition.parameters] == parameters
        assert "tax" in total.definition.signature
        assert where(atlas.callers(total)) == marked(files, "certain", "likely", "possible")
        assert where(atlas.tests(total)).keys() == marked(files, "test").keys()

        priced = atlas.find(base)[0] if base else None
        assert where(atlas.subclasses(priced) if priced else []).keys() == marked(files, "subclass").keys()
        importers = atlas.importers(atlas.index.file(imported) if imported else priced)
        assert where(importers).keys() == marked(files, "importer").keys()


@pytest.mark.parametrize(
    ("language", "kinds"),
    [
        ("csharp", ["required", "optional"]),
        ("ruby", ["required", "optional_keyword"]),
        ("php", ["required", "optional"]),
        ("kotlin", ["required", "optional"]),
    ],
)
def test_defaults_and_open_ended_parameters_are_told_apart(tmp_path, language, kinds):
    called = QUESTIONS[language][0]
    with mapped(tmp_path, shop(language)) as atlas:
        [total], [load] = atlas.find(called), atlas.find("Cart.load") or atlas.find("Cart.Load")
        assert [each.kind for each in total.definition.parameters] == kinds
        assert load.definition.parameters[0].kind == "rest"
