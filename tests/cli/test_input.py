"""Ordinary and outsized input to the commands."""

import pytest

from integrations.grammars import MAX_CODE_LINES
from review.diff import MAX_DIFF_LINES
from tests.stories import SOUND


@pytest.mark.parametrize("setting", [{"TERCET_MODE": "gate"}, {"TERCET_SEND_APPROVALS": "true"}])
def test_a_command_that_posts_nothing_needs_no_model_to_vouch(tercet, shop, database_url, setting):
    shop.commit(SOUND)
    tercet.env |= setting | {"TERCET_MODEL": "none", "TERCET_DATABASE_URL": database_url}
    for command in (["audit"], ["review"], ["review", "--dry-run"], ["map", "status"], ["list"], ["migrate"]):
        result = tercet(*command, cwd=shop.path)
        assert result.code == 0, result.err
    assert "needs a model" in tercet("serve", "--once", "--repo", shop.path).err


def test_too_many_short_lines_are_refused_by_name(tercet, model, shop, tmp_path):
    shop.commit({f"{number}.py": f"# {number}\n" + "x\n" * (MAX_DIFF_LINES // 3) for number in range(3)})
    shop.git("diff", "main", f"--output={tmp_path / 'a.patch'}")
    for command in (["review", shop.path], ["review", "--diff", "a.patch"]):
        result = tercet(*command)
        assert (result.code, "more than 2,000,000 lines" in " ".join(result.err.split())) == (4, True)
    assert not model.calls


def test_an_audit_past_the_limit_in_lines_is_told_to_narrow_down(tercet, shop, monkeypatch):
    monkeypatch.setattr("integrations.git.folder_source.MAX_DIFF_LINES", 1)
    result = tercet("audit", shop.path)
    assert (result.code, "--focus" in result.err) == (4, True)


def test_code_of_too_many_lines_is_left_to_a_person_by_name(tercet, shop):
    base = shop.commit(dict.fromkeys(["long.py", "words.txt"], "x\n" * MAX_CODE_LINES))
    shop.commit(dict.fromkeys(["long.py", "words.txt"], "x\n" * MAX_CODE_LINES + "y\n"))
    code, words = tercet.review(shop.path, "--base", base)["files"]
    assert (code["state"], "100,000 lines" in code["reason"], words["state"]) == ("unreviewed", True, "reviewed")
