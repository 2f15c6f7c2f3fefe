"""The working copy of a file with a git filter may be plain text that the repository never holds."""

import os
import shutil

import pytest
from mcp import Client

from service.mcp.server import build
from service.mcp.tools import Tools
from service.mcp.workspace import Workspace
from service.settings import parse
from tests.fakes.model import Tools as LooksUp
from tests.fakes.model import report
from tests.repos import Repo
from tests.stories import SOUND

VAULT = "private/vault.py"
PLAIN = "from tax import tax\n\n\ndef launch_codes():\n    return tax(1111)\n"
SAME_SIZE = PLAIN.replace("1111", "2222")


def with_filter(path, name):
    if name != "rot13" and not shutil.which(program := f"git-{name.removeprefix('git-')}"):
        pytest.skip(f"{program} is not installed")
    repo = Repo(path)
    if name == "rot13":
        repo.git("config", "filter.rot13.clean", "touch .git/ran; tr a-z n-za-m")
    else:
        repo.git(*(["crypt", "init"] if name == "git-crypt" else ["lfs", "install", "--local", "--skip-repo"]))
    repo.commit({".gitattributes": f"private/** filter={name}\n", VAULT: PLAIN, **SOUND})
    repo.branch("change")
    (repo.path / ".git/ran").unlink(missing_ok=True)
    repo.write({"other.py": "other = 1\n"})
    return repo


@pytest.fixture(params=["git-crypt", "lfs", "rot13"])
def name(request):
    return request.param


@pytest.fixture
def vault(tmp_path, name):
    return with_filter(tmp_path / "vault", name)


@pytest.fixture(autouse=True)
def curious(model):
    """The model looks for the plain text, and must never be shown it."""
    lookups = LooksUp(("read_file", {"path": VAULT}), ("search", {"text": "def launch"}))
    model.on("security", lambda call: report(score=10)(call) if call.results else lookups)
    yield
    assert not [call for call in model.calls if "launch_codes" in call.text]


def unread(review):
    return {file["path"]: file["reason"] for file in review["files"] if file["state"] == "unreviewed"}


@pytest.mark.parametrize("name", ["git-crypt", "lfs"])
def test_a_merely_touched_file_is_not_part_of_the_change(tercet, vault, model):
    os.utime(vault.path / VAULT, (1, 1))
    review = tercet.review(vault.path)
    assert (review["verdict"], [file["path"] for file in review["files"]]) == ("APPROVE", ["other.py"])
    assert any(call.results for call in model.calls)


def test_a_file_that_was_written_in_the_same_instant_as_the_index_is_not_part_of_the_change(tercet, vault):
    written = (vault.path / VAULT).stat().st_mtime_ns
    os.utime(vault.path / ".git/index", ns=(written, written))
    assert [file["path"] for file in tercet.review(vault.path)["files"]] == ["other.py"]


@pytest.mark.parametrize("name", ["rot13"])
def test_only_git_itself_can_tell_that_another_filters_file_was_merely_touched(tercet, vault):
    os.utime(vault.path / VAULT, (1, 1))
    assert "git status" in unread(tercet.review(vault.path))[VAULT]
    assert not (vault.path / ".git/ran").exists()
    vault.git("status")
    assert tercet.review(vault.path)["verdict"] == "APPROVE"


def test_a_real_edit_and_a_new_file_are_unreviewed_with_their_cause(tercet, vault, name):
    vault.write({VAULT: SAME_SIZE, "private/new key.png": PLAIN})
    review = tercet.review(vault.path)
    assert review["verdict"] == "NEEDS_HUMAN"
    assert unread(review).keys() == {VAULT, "private/new key.png"}
    assert all(f'filter "{name}"' in cause for cause in unread(review).values())


def test_taking_the_attribute_away_does_not_uncover_the_file(tercet, vault):
    vault.write({".gitattributes": None, VAULT: SAME_SIZE})
    assert unread(tercet.review(vault.path)).keys() == {VAULT}


@pytest.mark.parametrize(("name", "cause"), [("git-crypt", "encrypted by git-crypt"), ("lfs", "Git LFS")])
def test_a_staged_or_committed_edit_is_unreviewed(tercet, vault, cause):
    vault.write({VAULT: SAME_SIZE})
    vault.git("add", "--all")
    assert cause in unread(tercet.review(vault.path, "--staged"))[VAULT]
    vault.commit({})
    assert cause in unread(tercet.review(vault.path))[VAULT]


def test_an_audit_does_not_read_the_file_wherever_it_starts(tercet, vault, name, tmp_path):
    above = tmp_path / "checkouts"
    shutil.copytree(vault.path, above / "vault")
    for folder, path in ((vault.path, VAULT), (vault.path / "private", "vault.py"), (above, f"vault/{VAULT}")):
        assert f'filter "{name}"' in unread(tercet("audit", folder, "--format", "json").json)[path]


@pytest.mark.parametrize("name", ["git-crypt"])
async def test_the_map_and_the_mcp_tools_do_not_show_the_file(vault, tmp_path):
    vault.write({VAULT: SAME_SIZE, "tax.py": SOUND["tax.py"].replace("8", "9"), "cart.py": "import tax\ntax.tax(1)\n"})
    asked = {"search": {"words": "launch"}, "callers": {"symbol": "tax"}, "impact": {}, "review_change": {}}
    async with Client(build(Tools(parse({"home": tmp_path / "home"}, {}), Workspace(vault.path)))) as client:
        answers = {tool: (await client.call_tool(tool, asked[tool])).content[0].text for tool in asked}
    assert "cart.py" in answers["callers"]
    assert not [answer for answer in answers.values() if "launch_codes" in answer or "2222" in answer]
