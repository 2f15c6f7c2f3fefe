"""Sample code that says, at the end of a line, how surely that line calls the symbol in question."""

import re

from tests.codemap.sample import mapped, where


def assert_callers(folder, name, files):
    """A line without a mark must not be a caller at all."""
    marked = {
        f"{path}:{number}": mark[1]
        for path, text in files.items()
        for number, line in enumerate(text.splitlines(), 1)
        if (mark := re.search(r"(?:#|//) (certain|likely|possible)$", line))
    }
    with mapped(folder, files) as code_map:
        assert not [file.path for file in code_map.index.everything() if file.facts.fault]
        found = where(code_map.callers(code_map.find(name)[0]))
    assert found == marked, f"found {found}, marked {marked}"


def named_tests(folder, name, files):
    with mapped(folder, files) as code_map:
        return {site.symbol.name: site.confidence for site in code_map.tests(code_map.find(name)[0])}
