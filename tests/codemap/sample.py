"""A map of a few files."""

from contextlib import closing, contextmanager

from codemap.code_map import CodeMap
from codemap.index import Index
from codemap.store import Store
from integrations.git.trees import FolderTree


@contextmanager
def mapped(folder, files):
    for name, text in files.items():
        (path := folder / "code" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    with closing(Store(folder / "cache")) as store:
        yield CodeMap(Index(FolderTree(folder / "code", folder / "hashes", lambda path: True), store))


def where(sites):
    return {f"{site.file.path}:{site.line}": site.confidence for site in sites}
