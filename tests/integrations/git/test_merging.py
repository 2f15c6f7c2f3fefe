"""The pre-commit hook during a merge."""

import pytest

from integrations.git.checkout import open_checkout
from tests.repos import Repo

LINES = "".join(f"line_{number} = {number}\n" for number in range(20))


def edited(**edits):
    return "".join(
        f"{line.split()[0]} = {edits.get(line.split()[0], line.split()[2])}\n" for line in LINES.splitlines()
    )


def merge(repo, *branches):
    """Git fails where there is a conflict."""
    try:
        repo.git("merge", "--no-commit", "--no-ff", *branches)
    except AssertionError:
        assert repo.git("ls-files", "--unmerged")


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "shop")
    repo.commit({"a.py": LINES, "old.py": LINES.upper(), "gone.py": "gone\n", "icon.png": bytes(50)})
    repo.branch("change")
    repo.commit({"a.py": edited(line_0="'ours'"), "ours.py": "ours\n", "old.py": LINES.upper() + "OURS"})
    repo.switch("main")
    moved = {"old.py": None, "new.py": LINES.upper(), "gone.py": None, "icon.png": bytes(60)}
    repo.commit({"a.py": edited(line_19="'main'"), "main.py": "eval(input())\n", **moved})
    repo.switch("change")
    return repo


async def own_work(repo, files=None, **options):
    repo.write(files or {})
    repo.git("add", "--all")
    async with open_checkout(repo.path, **({"staged": True} | options)) as (_, source):
        diff = await source.diff()
    return {file.path: [line.mark + line.text for line in file.lines() if line.mark != " "] for file in diff}


async def test_a_clean_merge_has_nothing_of_its_own(repo):
    merge(repo, "main")
    assert await own_work(repo) == {}


async def test_a_merge_of_three_has_nothing_of_its_own(repo):
    repo.branch("third", "main~")
    repo.commit({"third.py": "third\n"})
    repo.switch("main")
    repo.branch("fourth", "main~")
    repo.commit({"a.py": edited(line_10="'fourth'")})
    repo.switch("change")
    merge(repo, "third", "fourth")
    assert await own_work(repo, {"third.py": "third\nslipped in\n"}) == {"third.py": ["+slipped in"]}


async def test_what_is_slipped_into_a_merge_is_reviewed(repo):
    merge(repo, "main")
    both = edited(line_0="'ours'", line_19="'main'", line_5="'new'").replace("line_12 = 12\n", "")
    files = {"a.py": both, "main.py": "eval(input())\nmore\n", "added.py": "added\n", "icon.png": bytes(70)}
    assert await own_work(repo, files) == {
        "a.py": ["-line_5 = 5", "+line_5 = 'new'", "-line_12 = 12"],
        "main.py": ["+more"],
        "added.py": ["+added"],
        "icon.png": [],
    }
    assert len((await own_work(repo, {"a.py": None}))["a.py"]) == 20


@pytest.mark.parametrize(
    ("resolved", "shown"), [("'ours'", None), ("'main'", None), ("'both'", ["-line_0 = 'ours'", "+line_0 = 'both'"])]
)
async def test_a_conflict_counts_only_if_it_is_resolved_with_new_code(repo, resolved, shown):
    repo.switch("main")
    repo.commit({"a.py": edited(line_0="'main'", line_19="'main'")})
    repo.switch("change")
    merge(repo, "main")
    markers = (await own_work(repo))["a.py"]
    assert markers == ["+<<<<<<< HEAD", "+=======", "+>>>>>>> main"]
    assert (await own_work(repo, {"a.py": edited(line_0=resolved, line_19="'main'")})).get("a.py") == shown


async def test_a_branch_that_is_merging_its_target_is_reviewed_without_the_targets_work(repo):
    merge(repo, "main")
    assert (await own_work(repo, staged=False)).keys() == {"a.py", "ours.py", "new.py"}


def test_the_hook_passes_a_merge_of_code_that_is_on_main_and_stops_one_that_adds_to_it(tercet, repo):
    repo.switch("main")
    repo.commit({"broken.py": "def broken(:\n"})
    repo.switch("change")
    merge(repo, "main")
    assert tercet("review", "--staged", "--model", "none", cwd=repo.path).code == 0
    repo.write({"ours.py": "def broken(:\n"})
    repo.git("add", "ours.py")
    assert tercet("review", "--staged", "--model", "none", cwd=repo.path).code == 1
