"""Only the base branch and path rules exclude. A file cannot hide itself."""

import gzip

import pytest

from integrations.git.checkout import open_checkout
from review.policy.triage import triage
from review.rules import Rules
from tests.repos import Repo

PNG = b"\x89PNG\r\n\x1a\n" + bytes(8) + bytes(range(200))
JPEG = b"\xff\xd8\xff\xe0" + bytes(200)
ELF = b"\x7fELF" + bytes(200)
SCRIPT = "#!/bin/sh\n# " + "\0" * 8 + "\nrm -rf data\n"
POLYGLOT = b"GIF89a=1 #" + bytes(30) + b"\nrm -rf data\n"
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 12\n"


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "shop")
    (repo.path / "library").mkdir()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'a' * 40},library")
    repo.commit({"auth.py": "check = True\n", "text.png": "not an image\n", "old.gif": POLYGLOT, "tool": ELF})
    repo.branch("change")
    return repo


async def states(repo, **rules):
    """The state of each changed file, with its reason. None for one that goes to the model."""
    repo.git("commit", "--quiet", "--allow-empty", "--message", "Change")
    async with open_checkout(repo.path, head="change") as (_, source):
        files = triage(await source.diff(), Rules(**rules), "")
    return {file.path: None if file.readable else f"{file.state}: {file.reason}" for file in files}


@pytest.mark.parametrize(
    ("path", "content"),
    [
        *((path, SCRIPT) for path in ("bin/deploy", "app.mts", "task.rake", "logo.png", "data.bin")),
        *((path, POLYGLOT) for path in ("bin/deploy", "app.py")),
        *((path, ELF) for path in ("lib.so", "logo.png")),
        ("text.png", PNG),
        ("auth.py", POINTER),
        ("tool", None),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
async def test_a_file_that_is_no_harmless_binary_is_unreviewed(repo, path, content):
    repo.commit({path: content})
    assert (await states(repo))[path].startswith("unreviewed: ")


async def test_images_fonts_and_archives_are_excluded(repo):
    font = b"wOF2\0\1\0\0" + bytes(100)
    files = {"a.png": PNG, "really_a_jpeg.PNG": JPEG, "a.woff2": font, "a.tar.gz": gzip.compress(b"a"), "old.gif": None}
    repo.commit(files)
    assert await states(repo) == dict.fromkeys(files, "excluded: binary")


async def test_an_image_that_is_renamed_to_a_program_is_unreviewed(repo):
    repo.git("mv", "old.gif", "deploy.sh")
    repo.git("mv", "auth.py", "auth.txt")
    found = await states(repo)
    assert (found["deploy.sh"].partition(":")[0], found["auth.txt"]) == ("unreviewed", None)


@pytest.mark.parametrize("path", ["auth.py", "library", "new"])
async def test_a_submodule_is_unreviewed_unless_a_path_rule_excludes_it(repo, path):
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'b' * 40},{path}")
    state = (await states(repo))[path]
    assert state.startswith("unreviewed: ")
    assert "submodule" in state
    assert await states(repo, exclude=(path,)) == {path: "excluded: exclude pattern"}


async def test_a_removed_submodule_is_unreviewed(repo):
    repo.git("update-index", "--force-remove", "library")
    assert (await states(repo))["library"].startswith("unreviewed: ")


@pytest.mark.parametrize(("target", "content"), [("vendor/auth.py", "check = False\n"), ("new.gif", POLYGLOT)])
async def test_a_link_cannot_bring_in_code_that_is_not_read(repo, target, content):
    repo.write({"auth.py": None})
    for link, to in {"auth.py": target, "harmless.py": "auth.txt"}.items():
        (repo.path / link).symlink_to(to)
    repo.commit({target: content})
    found = await states(repo)
    assert (found["auth.py"].partition(",")[0], found["harmless.py"]) == (f"unreviewed: a link to {target}", None)
