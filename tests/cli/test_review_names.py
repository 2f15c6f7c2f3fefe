from tests.repos import Repo
from tests.stories import SOUND


def test_a_review_is_found_whatever_marks_its_folder_and_branch_hold(tercet, database_url, tmp_path):
    shop = Repo(tmp_path / "c#@work")
    shop.commit({})
    branches = ["fix#12", "user@fix", "a@b#1", "12"]
    for branch in branches:
        shop.branch(branch)
        shop.commit(SOUND, branch)
    tercet.env |= {"TERCET_DATABASE_URL": database_url, "TERCET_REPOS": shop.path, "TERCET_MODEL": "none"}
    tercet.poll(TERCET_SETTLE_SECONDS=0)
    for branch in branches:
        assert shop.git("rev-parse", branch) in tercet("show", f"{shop.path}@{branch}", "--format", "json").out
    assert "no review of" in tercet("show", f"{shop.path}@fix#13").err
