"""Tells test code and test data by its path."""

import re

_TEST = (
    r"(?i)(?:^|/)(?:_*tests?_*|testing|specs?|_*fixtures?_*|test[_-]?data|test[_-]?certs)/"
    r"|(?:^|/)(?:test_[^/]*|tests?\.\w+|conftest\.py)$|[._-](?:test|spec)\.\w+$"
)


def is_test(path: str) -> bool:
    return re.search(_TEST, path) is not None
