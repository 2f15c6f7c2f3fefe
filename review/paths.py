"""What a file is for, as far as its path tells."""

import re
from collections.abc import Iterator
from posixpath import dirname

from review.globs import matches
from review.languages import is_prose

_DOCS = ("LICENSE*", "CHANGES*", "CHANGELOG*", "AUTHORS*", "README*", "docs/**/*.txt")
_TEST = (
    r"(?i)(?:^|/)(?:_*tests?_*|testing|specs?|_*fixtures?_*|test[_-]?data|test[_-]?certs)/"
    r"|(?:^|/)(?:test_[^/]*|tests?\.\w+|conftest\.py)$|[._-](?:test|spec)\.\w+$"
)
_MOCK = r"(?:^|[/._-])(?:[Mm]ock|[Ff]ake|[Ss]tub)s?(?![a-z])"
_BULK = (
    r"(?i)(?:^|/)(?:_?locales?|i18n|l10n|translations?|dist|vendor|third_party|node_modules|__snapshots__)/"
    r"|[.-](?:min|bundle|pb)\.\w+$|[.-]lock(?:\.\w+)?$|\.(?:map|po|snap|sum|svg)$"
)
_RISKY = r"(?i)auth|login|passw|secret|token|session|crypt|permission|secur|payment|billing|sql|migrat|workflows/"


def is_doc(path: str) -> bool:
    return is_prose(path) or matches(path, _DOCS)


def is_test(path: str) -> bool:
    """Whether the file holds tests or test data."""
    return re.search(_TEST, path) is not None


def is_mock(name: str) -> bool:
    """Whether a path or a symbol's name speaks of a stand-in for the real thing."""
    return re.search(_MOCK, name) is not None


def is_bulk(path: str) -> bool:
    """Whether the file is translated, built or copied in, so that a word in it says little about the code."""
    return re.search(_BULK, path) is not None


def is_risky(path: str) -> bool:
    """Whether the path speaks of money or access."""
    return re.search(_RISKY, path) is not None


def folders_above(path: str) -> Iterator[str]:
    """Yields the folders around a path, the innermost first. The top one is the empty string."""
    while path:
        yield (path := dirname(path))
