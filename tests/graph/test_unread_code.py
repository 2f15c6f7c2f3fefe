"""Code that was not read, by the map or by a model, is said to be unread."""

import base64
import random

import pytest

from review.diff import MAX_FILE_BYTES
from tests.fakes.model import Tools
from tests.repos import Repo

PRICES = "def gross(cents):\n    return cents * 2\n"
CALLER = "from lib.prices import gross\n\nTOTAL = gross(1)\n"
PADDING = "# " + "padding " * (MAX_FILE_BYTES // 8) + "\n"
REQUIRED = PRICES.replace("(cents)", "(cents, rate)")


@pytest.fixture
def sparse(tmp_path):
    """Makes a blobless clone that holds only `lib/`, and commits an edit there."""

    def clone(prices, others=None):
        origin = Repo(tmp_path / "origin")
        origin.commit({"lib/prices.py": PRICES, "app/cart.py": CALLER, **(others or {})})
        origin.git("config", "uploadpack.allowFilter", "true")
        origin.git("clone", "--filter=blob:none", "--sparse", origin.path.as_uri(), tmp_path / "clone")
        repo = Repo(tmp_path / "clone")
        repo.git("sparse-checkout", "set", "lib")
        repo.branch("change")
        repo.commit({"lib/prices.py": prices})
        return repo

    return clone


def changed(tmp_path, others):
    repo = Repo(tmp_path / "shop")
    repo.commit({"lib/prices.py": PRICES, **others})
    repo.branch("change")
    repo.commit({"lib/prices.py": REQUIRED})
    return repo.path


@pytest.mark.parametrize("prices", [REQUIRED, PRICES.replace("gross", "total"), None], ids=["new", "renamed", "gone"])
def test_a_signature_with_callers_outside_a_sparse_clone_needs_a_person(tercet, sparse, prices):
    repo = sparse(prices)
    review = tercet.review(repo.path)
    assert (review["verdict"], "app/cart.py" in review["notices"][0]) == ("NEEDS_HUMAN", True)
    assert "callers of `gross`" in str(review["questions"])

    repo.git("sparse-checkout", "disable")
    review = tercet.review(repo.path, "--model", "none")
    assert (review["verdict"], review["notices"]) == ("REQUEST_CHANGES", [])


@pytest.mark.parametrize("prices", [PRICES.replace("2", "3"), PRICES.replace("(cents)", "(cents, rate=2)")])
def test_an_edit_that_breaks_no_call_passes_with_a_notice(tercet, model, sparse, prices):
    lookups = Tools(
        ("read_file", {"path": "app/cart.py"}), ("search", {"text": "TOTAL"}), ("callers", {"name": "gross"})
    )
    model.on("quality", [lookups, None])
    large = {f"lib/{number}.py": f"# {number}" + PADDING[:1_500_000] for number in range(3)}
    repo = sparse(prices, large)
    review = tercet.review(repo.path)
    assert (review["verdict"], "sparse" in review["notices"][0]) == ("APPROVE", True)
    assert "lookups miss them" in model.calls[0].shared
    assert "so not read: app/cart.py" in " ".join(tercet("map", "callers", "gross", cwd=repo.path).out.split())


@pytest.mark.parametrize(
    ("others", "verdict"),
    [
        ({"app/cart.py": CALLER + PADDING}, "NEEDS_HUMAN"),
        ({"app/cart.py": "# " + "\0" * 20 + "\n" + CALLER}, "NEEDS_HUMAN"),
        ({"app/other.py": PADDING}, "APPROVE"),
        ({"vendor/cart.py": CALLER + PADDING}, "APPROVE"),
    ],
    ids=["too large", "not text", "does not name it", "vendored"],
)
def test_a_file_that_the_map_cannot_read_counts_if_it_names_the_signature(tercet, tmp_path, others, verdict):
    review = tercet.review(changed(tmp_path, others))
    assert (review["verdict"], "app/cart.py" in str(review["notices"])) == (verdict, verdict == "NEEDS_HUMAN")


def test_a_search_that_is_cut_short_is_reported(tercet, tmp_path):
    review = tercet.review(changed(tmp_path, {f"app/{number}.py": f"gross = {number}\n" for number in range(90)}))
    assert review["notices"] == ["There was too much to search for every caller of `gross`."]


def test_a_failure_of_the_map_is_reported(tercet, tmp_path, monkeypatch):
    monkeypatch.setattr("codemap.index.Index.file", lambda *_: 1 / 0)
    assert "The code map failed" in str(tercet.review(changed(tmp_path, {}))["notices"])


def test_a_guessed_encoding_and_encoded_data_are_reported(tercet, shop):
    data = base64.b64encode(random.Random(0).randbytes(9_000)).decode()
    shop.commit({"names.js": "const name = '表';\n".encode("shift_jis"), "logo.py": f'LOGO = "{data}"\n'})
    guess, encoded = tercet.review(shop.path)["notices"]
    assert ("names.js is a guess" in guess, "encoded data in logo.py" in encoded) == (True, True)
