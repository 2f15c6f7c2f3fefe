"""What a file is for, as far as its path tells."""

import re

from review.globs import matches
from review.languages import is_prose

_DOCS = ("LICENSE*", "CHANGES*", "CHANGELOG*", "AUTHORS*", "README*", "docs/**/*.txt")
_TEST = (
    r"(?i)(?:^|/)(?:_*tests?_*|testing|specs?|_*fixtures?_*|test[_-]?data|test[_-]?certs)/"
    r"|(?:^|/)(?:test_[^/]*|tests?\.\w+|conftest\.py)$|[._-](?:test|spec)\.\w+$"
)
_RISKY = r"(?i)auth|login|passw|secret|token|session|crypt|permission|secur|payment|billing|sql|migrat|workflows/"


def is_doc(path: str) -> bool:
    return is_prose(path) or matches(path, _DOCS)


def is_test(path: str) -> bool:
    """Whether the file holds tests or test data."""
    return re.search(_TEST, path) is not None


def is_risky(path: str) -> bool:
    """Whether the path speaks of money or access."""
    return re.search(_RISKY, path) is not None
