"""One small shop in each language. A comment at the end of a line says what the map must find there.

A shop's files each follow a line `--- path`. Above the first, in TOML, stand its questions: see `Shop`.
"""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from tests.codemap.sample import mapped, where

SHOPS = sorted((Path(__file__).parent / "shops").glob("*.txt"))


@dataclass(frozen=True)
class Shop:
    files: dict[str, str]
    called: str
    """The definition whose callers and tests are marked."""
    parameters: dict[str, str] = field(default_factory=dict)
    """Its parameters in order, with their kinds."""
    open_ended: str = ""
    """A function whose first parameter takes any number of arguments."""
    base: str = ""
    """The class whose subclasses are marked."""
    imported: str = ""
    """The file whose importers are marked. Without it, they are those of `base`."""
    misparsed: list[str] = field(default_factory=list)
    """Files of valid code in which the grammar finds syntax errors."""

    def marked(self, *words):
        return {
            f"{path}:{number}": word
            for path, text in self.files.items()
            for number, line in enumerate(text.splitlines(), 1)
            if (comment := re.search(r" (?://|#|--|'|;) ([a-z ]+)$", line))
            for word in comment[1].split()
            if word in words
        }


def read_shop(path):
    questions, *parts = re.split(r"(?m)^--- (.*)\n", path.read_text())
    return Shop(dict(zip(parts[::2], parts[1::2], strict=True)), **tomllib.loads(questions))


@pytest.mark.parametrize("sample", SHOPS, ids=lambda path: path.stem)
def test_the_map_finds_what_is_marked_and_no_namesake(tmp_path, sample):
    shop = read_shop(sample)
    with mapped(tmp_path, shop.files) as code_map:
        [called] = code_map.find(shop.called)
        assert [(each.name, each.kind) for each in called.definition.parameters] == list(shop.parameters.items())
        assert all(name in called.definition.signature for name in list(shop.parameters)[:1])
        assert where(code_map.callers(called)) == shop.marked("certain", "likely", "possible")
        assert where(code_map.tests(called)).keys() == shop.marked("test").keys()

        if shop.open_ended:
            assert code_map.find(shop.open_ended)[0].definition.parameters[0].kind == "rest"

        base = code_map.find(shop.base)[0] if shop.base else None
        assert where(code_map.subclasses(base) if base else []).keys() == shop.marked("subclass").keys()
        imported = code_map.index.file(shop.imported) if shop.imported else base
        assert where(code_map.importers(imported) if imported else []).keys() == shop.marked("importer").keys()

        assert [file.path for file in code_map.index.everything() if file.facts.fault] == shop.misparsed
