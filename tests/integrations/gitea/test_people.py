"""Who may act on Gitea, and which finding a reply is about."""

from reports.pull_request import replies
from tests.fakes.model import report
from tests.stories import BUG, BUGGY, INJECTION, SOUND, VULNERABLE, obeyed, said, threads


def test_a_team_gives_rights_only_if_it_may_write(daemon, repo, gitea):
    for login in ("lead", "stranger"):
        gitea("DELETE", f"{repo.api}/collaborators/{login}")
    gitea.new_team(repo.owner, "writers", "write", "lead", repo.bot)
    gitea.new_team(repo.owner, "readers", "read", "stranger", repo.bot)
    pull = repo.open_pull(SOUND)
    daemon.poll()
    lessons = [pull.comment("/tercet remember Use cents", login) for login in ("lead", "stranger", "maintainer")]

    daemon.poll()

    assert [obeyed(lesson) for lesson in lessons] == [True, False, True]


def test_a_hidden_team_of_readers_gains_nothing_and_doctor_says_so(daemon, repo, gitea, model):
    model.on("unknown", {"ready": True})
    gitea.new_team(repo.owner, "readers", "read", "stranger")
    pull = repo.open_pull(SOUND)
    daemon.poll()
    lesson = pull.comment("/tercet remember Use cents", "stranger")

    daemon.poll()

    assert not obeyed(lesson)
    assert "the team readers may only read" in " ".join(daemon("doctor").out.split())


def test_a_team_of_approvers_may_answer(daemon, repo, gitea, model):
    model.on("security", report(INJECTION, score=1))
    gitea.new_team(repo.owner, "Security", "read", "stranger", repo.bot)
    repo.push({".tercet.yml": f"approvers: [{repo.owner}/security]\n"})
    pull = repo.open_pull(VULNERABLE)
    daemon.poll()
    answer = pull.comment(f"/tercet approve {pull.head}", "stranger")

    daemon.poll()

    assert (obeyed(answer), daemon.show(pull)["verdict"]) == (True, "APPROVE")
    assert [team["name"] for team in gitea("GET", pull.api)["requested_reviewers_teams"]] == ["Security"]


def test_a_reply_under_two_findings_dismisses_neither(daemon, repo, model):
    other = BUG | {"title": "Timing reveals how many prices are hidden", "message": "Attackers can count items."}
    model.on("quality", report(BUG))
    model.on("security", report(other))
    pull = repo.open_pull(BUGGY)
    daemon.poll()
    first, _ = threads(pull)
    dismissal = pull.reply(first, "/tercet dismiss It is fine", "lead")

    daemon.poll()

    findings = daemon.show(pull)["findings"]
    assert (obeyed(dismissal), len(findings)) == (False, 2)
    assert all(finding["id"] in pull.comments[-1].body for finding in findings)


def test_a_comment_that_was_edited_commands_nothing(daemon, repo, gitea, model):
    model.on("security", report(INJECTION, score=1))
    pull = repo.open_pull(VULNERABLE)
    daemon.poll()
    remark = pull.comment("I will look tomorrow.", "lead")
    gitea.wait_for_the_next_second()
    remark.edit(f"/tercet approve {pull.head}")

    daemon.poll()

    assert daemon.show(pull)["verdict"] == "NEEDS_HUMAN"
    assert replies.STRANGER not in "".join(said(pull))
