import os

import pytest

from codemap.search import vectors
from integrations import embeddings
from review.errors import BadInput
from tests.codemap.test_commands import commit, write

AUTHORITIES = os.environ.get("SSL_CERT_FILE", "")
"""The machine's own, read before the tests swap them for one that trusts only the fakes."""
RETRY = "where do we retry a failed upload"
SHOP = {
    "storage.py": "def send(blob):\n    for attempt in range(3):\n        put(blob)  # Failed uploads are retried.\n",
    "cart.py": "class Cart:\n    def total(self):\n        return sum(self.prices)\n\n"
    "    def erase(self):\n        self.prices = []\n",
    "login.py": "def verify_password(user, password):\n    return user.hash == hash(password)\n",
    "live.ts": "// Tells the browser about new orders.\nexport class WebSocketHub {}\n",
    "tests/test_storage.py": "def test_send():\n    assert send(blob) == 'a failed upload is retried'\n",
}

needs_extra = pytest.mark.skipif(not embeddings.installed(), reason="The `search` extra is not installed.")


@pytest.fixture
def shop(tmp_path):
    write(tmp_path / "shop", SHOP)
    return tmp_path / "shop"


@pytest.fixture
def search(tercet, shop):
    def ask(question, *options, model="none"):
        return tercet("map", "search", "--meaning", question, "--json", *options, cwd=shop, TERCET_SEARCH_MODEL=model)

    return ask


@pytest.fixture
def real_model(monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", AUTHORITIES)
    try:
        return embeddings.find_model(embeddings.DEFAULT_MODEL) or embeddings.download_model(embeddings.DEFAULT_MODEL)
    except BadInput as error:
        pytest.skip(str(error))


@pytest.fixture
def embedded(monkeypatch):
    """The texts that went through the model. The one that is named `stop` is met with Ctrl-C."""
    texts, embed = [], embeddings.Embedder.embed

    def watched(embedder, batch):
        if any(text.startswith("stop") for text in batch):
            raise KeyboardInterrupt
        texts.extend(batch)
        return embed(embedder, batch)

    monkeypatch.setattr(embeddings.Embedder, "embed", watched)
    monkeypatch.setattr(vectors, "TEXTS_PER_WRITE", 1)
    return texts


def symbols(result):
    return [row["symbol"] for row in result.json["results"]]


def test_full_text_finds_code_by_its_comments_stems_and_split_names(search):
    assert symbols(search(RETRY)) == ["send", "test_send"]
    assert symbols(search("the test that retries an upload")) == ["test_send", "send"]
    assert symbols(search("verifying passwords")) == ["verify_password"]
    assert symbols(search("websocket")) == symbols(search("browser")) == ["WebSocketHub"]
    assert symbols(search('prices" OR NEAR(sum* -')) == ["Cart.total", "Cart.erase"]
    assert symbols(search("bake a cake")) == []
    assert "Say in a few words" in search("?!").err


def test_answers_follow_edits_and_commits_and_outlast_a_damaged_cache(search, shop, tmp_path):
    commit(shop)
    assert symbols(search("password")) == ["verify_password"]
    write(
        shop, {"login.py": "def check(secret):\r\n    return secret == PASSWORD\r\n".encode("utf-16"), "bad.py": "(("}
    )
    (shop / "storage.py").unlink()
    assert (symbols(search("password")), symbols(search(RETRY))) == (["check"], ["test_send"])
    assert search("password").json["incomplete"] == ["Not fully read (syntax errors): bad.py."]
    assert symbols(search("password", "--rev", "main")) == ["verify_password"]
    [index] = (tmp_path / "home/codemap/search").iterdir()
    index.write_bytes(b"damaged" * 999)
    assert symbols(search("password")) == ["check"]


def test_several_repositories_share_one_ranking(tercet, search, shop, tmp_path):
    write(bank := tmp_path / "bank", {"cart.py": "def sums():\n    'Retry later.'\n\ndef tot(): ...\n"})
    repos = "--repo", bank, "--repo", shop, "--repo", shop / "tests/.."
    rows = search(RETRY, *repos).json["results"]
    assert [(row["repo"], row["symbol"], row["confidence"]) for row in rows] == [
        (str(shop), "send", "likely"),
        (str(shop), "test_send", "likely"),
        (str(bank), "sums", "possible"),
    ]
    named = tercet("map", "search", "tot", *repos).out
    assert named.index(f"{bank}/cart.py") < named.index(f"{shop}/cart.py") < named.index("2 definitions in 2 files")


def test_without_the_extra_it_uses_full_text_and_says_so(tercet, shop, monkeypatch):
    monkeypatch.setattr(embeddings, "LIBRARIES", ("not_installed",))
    code, text, _ = tercet("map", "search", "--meaning", RETRY, cwd=shop)
    assert (code, text.splitlines()[0]) == (0, "  1. storage.py:1  send")
    assert "Only full text was searched" in text
    assert "pip install '.[search]'" in text


@needs_extra
def test_a_model_finds_code_that_shares_no_word_and_embeds_each_text_once(search, shop, real_model, embedded):
    question = "authenticate somebody with their credentials"
    assert symbols(search(question)) == []

    write(shop, {"z.py": "def stop(): ...\n"})
    assert search(question, model="").code == 130
    assert embedded
    (shop / "z.py").unlink()
    answer = search(question, model="")
    assert (symbols(answer)[0], answer.json["method"]) == ("verify_password", "full text and embeddings")
    assert len(embedded) == len(set(embedded)) == 7

    embedded.clear()
    (shop / "login.py").rename(shop / "access.py")
    write(shop, {"cart.py": SHOP["cart.py"].replace("sum", "max")})
    assert search(question, model=real_model.tokenizer.parent).json["results"][0]["path"] == "access.py"
    assert [text.partition(":")[0] for text in embedded] == ["cart total"]


@needs_extra
def test_an_audit_neither_downloads_a_model_nor_embeds_a_large_project(tercet, shop, real_model, monkeypatch):
    def plan(**env):
        return tercet("audit", shop, "--focus", RETRY, "--dry-run", "--model", "none", **env).err

    monkeypatch.setattr("service.map.semantic.MAX_QUICK_EMBEDDINGS", 3)
    assert "is not downloaded yet. Run `tercet map build --meaning`" in plan(TERCET_SEARCH_MODEL="shop/other-model")
    assert "Too many definitions have no embedding yet" in plan()
    assert (
        "7 definitions can be searched by full text and embeddings" in tercet("map", "build", "--meaning", cwd=shop).err
    )
    assert "Only full text" not in plan()


@needs_extra
def test_a_model_that_cannot_be_had_is_named_with_the_cure(search, shop, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    write(shop, {"model/tokenizer.json": "{}", "model/model.onnx": "half a download"})
    for model, cause in [
        ("./nowhere", "is not a folder with tokenizer.json"),
        ("model", "cannot be run"),
        ("a small one", "neither a folder nor a name"),
        ("shop/other-model", "HF_HUB_OFFLINE is set"),
    ]:
        code, _, complaint = search(RETRY, model=model)
        assert (code, cause in complaint, "`none` for full text" in complaint) == (2, True, True), complaint


def test_a_password_in_a_result_is_masked(search, shop):
    write(shop, {"db.py": "def dial(password='hunter2hunter2x'): ..."})
    assert search("dial").json["results"][0]["text"] == "def dial(password='[masked value]'): ..."


def test_a_question_that_is_taken_for_a_name_gets_a_hint(tercet, shop):
    assert "add --meaning" in tercet("map", "search", RETRY, cwd=shop).err
