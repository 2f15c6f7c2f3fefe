import multiprocessing
from contextlib import closing

import pytest

from codemap.build import build
from codemap.index import Index
from codemap.parsing.extract import extract
from codemap.registry import load_registry
from codemap.store import Store, pack
from integrations.git.trees import FolderTree

CODE = b"import os\n\nclass Cart(Base):\n    def add(self, item: Item, *, n=1):\n        self.last = item.copy(n=n)\n"


@pytest.fixture
def facts():
    return extract("cart.py", CODE, load_registry())


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "cache")) as store:
        yield store


def index_of(folder, store, files):
    for name, text in files.items():
        (folder / name).write_text(text)
    return Index(FolderTree(folder, folder / "hashes", lambda path: path.endswith(".py")), store)


@pytest.mark.parametrize("sound_bytes", [0, 100, 4096])
def test_a_damaged_cache_is_replaced(tmp_path, facts, sound_bytes):
    with closing(Store(tmp_path)) as store:
        store.put({"old": pack(facts)})
    content = store.path.read_bytes()
    store.path.write_bytes(content[:sound_bytes].ljust(len(content), b"x"))
    with closing(Store(tmp_path)) as store:
        assert store.missing(["old"]) == {"old"}
        store.put({"new": pack(facts), "torn": pack(facts)[:-5]})
    with closing(Store(tmp_path)) as store:
        assert (store.get("new"), store.get("torn")) == (facts, None)


def test_a_cache_that_cannot_be_written_lives_in_memory(tmp_path, facts):
    (tmp_path / "file").touch()
    with closing(Store(tmp_path / "file" / "cache")) as store:
        store.put({"key": pack(facts)})
        assert (store.get("key"), store.persistent) == (facts, False)


def test_the_cache_may_be_deleted_while_in_use(store, facts):
    for file in store.path.parent.iterdir():
        file.unlink()
    store.put({"key": pack(facts)})
    assert store.get("key") == facts


def test_only_other_versions_are_removed(store):
    (old := store.path.with_name("facts-00000000.sqlite")).touch()
    store.remove_other_versions()
    assert (old.exists(), store.path.exists()) == (False, True)


def test_a_file_saved_during_a_question_does_not_spoil_the_cache(tmp_path, store):
    index = index_of(tmp_path, store, {"a.py": "def first(): ...\n"})
    assert list(index.paths) == ["a.py"]
    (tmp_path / "a.py").write_text("def second(): ...\n")
    index.file("a.py")
    assert index_of(tmp_path, store, {"a.py": "def first(): ...\n"}).file("a.py").symbols[0].name == "first"


def test_a_hang_costs_only_that_file(tmp_path, store):
    index = index_of(tmp_path, store, {"a.py": "def a(): ...\n", "b.py": "f(g(x));f(g(x));f(g(x))\n" * 80_000})
    build(index, max_seconds=0.4)
    assert [store.fault(index.key(path)) for path in ("a.py", "b.py")] == ["", "too slow to parse"]


def test_a_crash_costs_only_that_file(tmp_path, store):
    index = index_of(tmp_path, store, {"a.py": "a()\n", "b.py": "f(g(x));f(g(x));f(g(x))\n" * 70_000, "c.py": "c()\n"})
    others = set(multiprocessing.active_children())

    def crash(done, _total):
        if done == 1:
            [worker] = set(multiprocessing.active_children()) - others
            worker.kill()

    build(index, crash)
    assert [store.fault(index.key(path)) for path in ("a.py", "b.py", "c.py")] == ["", "the parser crashed", ""]
