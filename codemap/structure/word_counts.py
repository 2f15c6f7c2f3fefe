"""Counts every word in a tree, whether it stands in code, a string, a template, a setting or a document."""

import re
from collections import Counter

from codemap.built_names import as_prefix
from codemap.index import Index
from review.languages import is_asset, is_prose

TEXT_DOCUMENTS = re.compile(r"(?i)(^|/)docs?/.*\.txt$")
_SPACED = bytes(byte if byte > 127 or chr(byte).isalnum() or chr(byte) == "_" else 32 for byte in range(256))
_PREFIX = re.compile(as_prefix(r"(\w{2,40})").encode())


def words(text: str) -> list[bytes]:
    return text.encode(errors="replace").translate(_SPACED).split()


class WordCounts:
    def __init__(self, index: Index) -> None:
        self.in_code: Counter[bytes] = Counter()
        """How often each word occurs outside tests and documents."""
        self.in_tests: set[bytes] = set()
        self.in_documents: set[bytes] = set()
        self._prefixes: set[bytes] = set()
        for path in index.tree.files():
            text = "" if is_asset(path) else index.text(path)
            text = index.paths[path].fold(text) if path in index.paths else text
            if is_prose(path) or TEXT_DOCUMENTS.search(path):
                self.in_documents.update(words(text))
            elif path in index.paths and index.file(path).holds_tests:
                self.in_tests.update(words(text))
            else:
                self.in_code.update(words(text))
                self._prefixes.update(_PREFIX.findall(text.encode(errors="replace")))

    def built_from(self, name: bytes) -> str | None:
        """A part from which code may put the name together, as in `"visit_" + kind` or `f"{kind}_changed"`."""
        for cut in range(2, len(name) - 1):
            start, end = name[:cut], name[cut:]
            begins = start.endswith(b"_") or end[:1].isupper()
            if begins and start.strip(b"_") and start in self._prefixes:
                return start.decode(errors="replace")
            if end.startswith(b"_") and (end in self.in_code or b"s" + end in self.in_code):
                return end.decode(errors="replace")
        return None
