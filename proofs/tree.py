"""What a run needs to know of the whole tree: the secrets that a test could print, and the packages that it holds."""

import re
from functools import partial
from pathlib import PurePosixPath

from checks.secrets import Secret, secrets_by_line
from integrations.offload import offload
from integrations.text import decode
from review.paths import is_bulk, is_test
from review.source import Source

_PACKAGE_NAME = re.compile(rb'"name"\s*:\s*"((?:@\w[\w.-]*/)?\w[\w.-]{0,200})"')


def secrets_in(source: Source) -> list[Secret]:
    """The secrets at the head. Many are known for such only by the code that stands around them. This blocks."""
    opened, found = source.tree(), list[Secret]()
    assert opened
    with opened as tree:
        for path in tree.files():
            if not is_bulk(path) and (text := decode(tree.read(path) or b"")):
                by_line = offload(len(text), partial(secrets_by_line, text))
                found += (secret for line in by_line.values() for secret in line)
    return found


def node_packages(source: Source) -> list[str]:
    """The names of the Node packages whose source is at the head. This blocks."""
    opened = source.tree()
    assert opened
    with opened as tree:
        manifests = (path for path in tree.files() if PurePosixPath(path).name == "package.json")
        texts = [tree.read(path) or b"" for path in manifests if not (is_test(path) or is_bulk(path))]
    return sorted({name[1].decode() for name in map(_PACKAGE_NAME.search, texts) if name})
