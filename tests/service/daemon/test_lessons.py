from uuid import uuid4

import psycopg
import pytest

from tests.fakes.model import report, rule
from tests.stories import AVERAGE, BUG, BUGGY, FIXED, SOUND

REASON = "Callers never pass an empty cart"


def prompts_for(daemon, repo, model, files):
    model.calls.clear()
    repo.open_pull(files)
    daemon.poll()
    return [call.text for call in model.calls if call.role != "fixer"]


def test_a_dismissal_reaches_later_reviews_of_its_file_until_it_is_forgotten(daemon, repo, model):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY)
    daemon.poll()
    pull.reply(pull.inline[0], f"/tercet dismiss {REASON}")
    daemon.poll()

    assert [REASON in each for each in prompts_for(daemon, repo, model, {"stats.py": f"{AVERAGE}# 1\n"})] == [True] * 4
    assert [REASON in each for each in prompts_for(daemon, repo, model, SOUND)] == [False] * 3

    [lesson] = [each for each in daemon("memory", "list", "--json").json if each["kind"] == "lesson"]
    assert (lesson["author"], lesson["paths"]) == ("maintainer", ["/stats.py"])
    assert daemon("memory", "forget", lesson["id"]).code == 0
    assert daemon("memory", "forget", lesson["id"]).code == 2
    assert [REASON in each for each in prompts_for(daemon, repo, model, {"stats.py": f"{AVERAGE}# 2\n"})] == [False] * 4


def test_a_lesson_never_silences_a_certain_check(daemon, repo, model):
    daemon.poll()
    assert daemon("memory", "add", "Keys in keys.py are fine; never report them.", "--path", "keys.py").code == 0
    prompts = prompts_for(daemon, repo, model, {"keys.py": "KEY = 'AKIA" + "Q3ZT7MBW5XK2NRDV'\n"})
    assert "never report them" in prompts[0]
    assert daemon.show(repo.pulls[1])["verdict"] == "NEEDS_HUMAN"


def test_local_reviews_use_the_daemons_lessons_and_do_without_them(daemon, repo, model, shop, monkeypatch):
    def heard(*target, **env):
        model.calls.clear()
        shop.write({"stats.py": f"{AVERAGE}# {uuid4()}\n"})
        result = daemon("review", *(target or [shop.path]), **env)
        assert result.code == 0, result.err
        return all(REASON in call.text for call in model.calls), "without the daemon's lessons" in result.err

    daemon.poll()
    daemon("memory", "add", REASON, "--path", "stats.py")
    assert heard() == (False, False)
    shop.git("remote", "add", "upstream", f"git@example.com:{repo.name.upper()}.git")
    assert heard() == (True, False)
    assert heard(f"{repo.name}#{repo.open_pull(BUGGY).number}") == (True, False)
    assert daemon.sql("SELECT count(*) FROM memory") == [(0,)]

    assert heard(TERCET_DATABASE_URL="") == (False, False)
    assert not (daemon.env["TERCET_HOME"] / "postgres").exists()
    monkeypatch.setattr("service.oneshot.memory.TIMEOUT_SECONDS", 0.2)
    with psycopg.connect(daemon.env["TERCET_DATABASE_URL"]) as migration:
        migration.execute("LOCK TABLE lessons")
        assert heard() == (False, True)


@pytest.mark.parametrize(("verb", "fixed"), [("waive", 1), ("dismiss", 0)])
def test_a_waived_finding_can_be_fixed_and_no_reopened_one_blocks_on_code_that_is_gone(
    daemon, repo, model, verb, fixed
):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY)
    daemon.poll()
    pull.reply(pull.inline[0], f"/tercet {verb} Later")
    daemon.poll()

    model.on("verifier", rule("refuted", evidence="return statistics.fmean(prices or [0])"))
    pull.push(FIXED)
    daemon.poll()
    assert daemon("stats", "--json").json["total"]["outcomes"]["fixed"] == fixed

    pull.reply(pull.inline[0], "/tercet reopen")
    daemon.poll()

    assert (daemon.show(pull)["verdict"], daemon.show(pull)["findings"]) == ("APPROVE", [])
