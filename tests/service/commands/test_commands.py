import pytest

from reports.pull_request import replies
from tests.fakes.github.calls import Reply
from tests.fakes.github.server import Interception
from tests.fakes.model import report
from tests.stories import BUG, BUGGY, INJECTION, SOUND, VULNERABLE, obeyed
from tests.tester import eventually


def answers(comment):
    feed, written = (
        ("pulls", comment.pull.inline) if comment in comment.pull.inline else ("issues", comment.pull.comments)
    )
    return [each.body for each in written if each.body.startswith(replies.marker(f"{feed}-{comment.id}"))]


def told(comment):
    [body] = answers(comment)
    return body


def refused(comment, why):
    return why in told(comment) and not comment.reactions


def lessons(daemon):
    return [(each["text"], each["paths"]) for [each] in daemon.sql("SELECT lesson FROM lessons ORDER BY position")]


@pytest.fixture
def escalate(daemon, repo, model):
    def open_and_poll(rules=None, **details):
        if rules:
            repo.push({".tercet.yml": rules})
        model.on("security", report(INJECTION, score=1))
        pull = repo.open_pull(VULNERABLE, **details)
        daemon.poll()
        return pull

    return open_and_poll


def test_of_many_answers_the_first_valid_one_wins(daemon, github, escalate):
    pull = escalate()
    sha, [thread] = pull.head[:7], pull.inline
    refusals = {
        pull.comment("/tercet approve"): f"```\n/tercet approve {sha}\n```",
        pull.comment(f"/tercet approve {sha[:6]}"): f"```\n/tercet approve {sha}\n```",
        pull.comment("/tercet revise 0123abc Mind the menu"): f"/tercet revise {sha} Mind the menu\n",
        pull.comment(f"/tercet revise {sha}"): "needs a note",
        pull.comment(f"/tercet aprove {sha}"): "Did you mean `/tercet approve`?",
        pull.comment(f"/tercet approve {sha}", "author"): replies.OWN_ESCALATION,
        pull.comment(f"/tercet revise {sha} It is fine", "author"): replies.OWN_ESCALATION,
        pull.reply(thread, "/tercet dismiss It is fine", "author"): replies.OWN_FINDING,
        pull.comment(f"/tercet approve {sha}", "stranger"): replies.STRANGER,
    }
    first = pull.comment(f"Only staff can search.\r\n/Tercet APPROVE {pull.head.upper()}\r\n")
    refusals[pull.comment(f"/tercet request-changes {sha}")] = "maintainer already approved"

    daemon.poll()

    assert [comment.body for comment, why in refusals.items() if not refused(comment, why)] == []
    assert (obeyed(first), answers(first), daemon.show(pull)["verdict"]) == (True, [], "APPROVE")
    writes = len(github.writes)
    daemon.poll()
    assert len(github.writes) == writes


def test_a_decision_never_reaches_a_newer_head(daemon, github, escalate):
    pull = escalate()
    stale = pull.comment(f"/tercet approve {pull.head}")
    early = []

    def push():
        early.append(pull.comment(f"/tercet approve {pull.push(SOUND)}"))

    github.after("GET", "/pulls$", push)
    daemon.poll()

    assert refused(stale, f"/tercet approve {pull.head[:7]}")
    assert refused(early[0], "has not been reviewed yet")
    assert daemon.sql("SELECT * FROM decisions") == []


def test_the_rules_name_approvers_and_may_trust_authors(daemon, github, escalate):
    pull = escalate("approvers: [Auditor, acme/security]\nauthor_may_approve: true\n")
    for login, state in {"teammate": "active", "invited": "pending"}.items():
        path = f"/orgs/acme/teams/security/memberships/{login}"
        github._interceptions.append(Interception("GET", path, 1, lambda _, state=state: Reply(200, {"state": state})))
    named, member, invited = (
        pull.comment("/tercet remember Use cents", who) for who in ("auditor", "teammate", "invited")
    )
    own = pull.comment(f"/tercet approve {pull.head}", "author")

    daemon.poll()

    assert [obeyed(each) for each in (named, member, invited, own)] == [True, True, False, True]
    assert daemon.show(pull)["verdict"] == "APPROVE"


def test_an_author_cannot_dismiss_what_a_person_is_asked_about(daemon, repo, model):
    model.on("quality", report(BUG))
    model.on("verifier", "No ruling.")
    pull = repo.open_pull(BUGGY)
    daemon.poll()
    [question] = daemon.show(pull)["questions"]
    direct = pull.comment(f"/tercet dismiss {question['finding']} It is fine", "author")
    pull.comment(f"/tercet request-changes {pull.head}", "author")
    daemon.poll()
    roundabout = pull.comment(f"/tercet dismiss {question['finding']} It is fine", "author")
    daemon.poll()

    assert refused(direct, replies.OWN_FINDING)
    assert refused(roundabout, replies.OWN_FINDING)


def test_findings_are_explained_and_dismissed_and_lessons_are_scoped(daemon, repo, model):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY)
    daemon.poll()
    review, [thread] = daemon.show(pull), pull.inline
    finding = review["findings"][0]["id"]
    why = pull.reply(thread, "/tercet explain", "author")
    scoped = pull.reply(thread, "/tercet remember Carts are never empty")
    pull.comment("/tercet remember billing/** Money is in cents\n/tercet remember We deploy daily")
    refusals = {
        pull.comment("/tercet explain"): f"`{finding}`",
        pull.comment("/tercet dismiss Not a bug"): f"`{finding}`",
        pull.reply(thread, "/tercet dismiss"): "needs a reason",
        pull.comment("/tercet remember"): "needs some text",
        pull.comment(f"/tercet approve {pull.head}"): "not waiting for an answer",
        pull.comment("/tercet unpause"): replies.NOT_PAUSED,
    }
    dismissal = pull.reply(thread, "/tercet dismiss The caller checks", "author")
    refusals[pull.comment(f"/tercet dismiss {finding} Agreed")] = "author already dismissed"

    daemon.poll()

    assert [comment.body for comment, why in refusals.items() if not refused(comment, why)] == []
    assert all(
        each in told(why) for each in ("sum(prices) / len(prices)", "quality", "Confirmed", review["model"], "$")
    )
    assert "Remembered for `stats.py`" in told(scoped)
    assert lessons(daemon)[:3] == [
        ("Carts are never empty", ["/stats.py"]),
        ("Money is in cents", ["billing/**"]),
        ("We deploy daily", []),
    ]
    assert (obeyed(dismissal), daemon.show(pull)["verdict"]) == (True, "APPROVE")
    printed = daemon("explain", finding).out
    assert printed == daemon("explain", "acme/shop#1", finding).out
    assert all(each in printed for each in ("By author: The caller checks", "Prompt: quality", "Raw answer: verifier"))
    assert "has no finding" in daemon("explain", review["id"], "nothing").err


def test_a_single_run_is_explained_from_its_archive(daemon, repo, model):
    model.on("quality", report(BUG))
    repo.open_pull(BUGGY)
    review = daemon.review("acme/shop#1")

    printed = daemon("explain", review["id"]).out

    assert all(each in printed for each in ("An empty cart divides by zero", "Prompt: quality", "Raw answer: verifier"))
    assert daemon("explain", review["findings"][0]["id"]).out == printed


def test_outsiders_can_neither_run_up_the_bill_nor_flood_the_thread(daemon, repo, model):
    pull = repo.open_pull(SOUND, author="contributor", fork=True)
    daemon.poll()
    noise = [pull.comment("/tercet review", f"stranger-{number // 2}") for number in range(10)]
    barred = [pull.comment(f"/tercet {each}", "contributor") for each in ("remember x", "dismiss x", "approve 0123abc")]
    again, hasty = pull.comment("/tercet review", "contributor"), pull.comment("/tercet review")
    daemon.poll()
    greedy = pull.comment("/tercet review", "contributor")
    daemon.poll()

    assert [len(answers(each)) for each in noise] == [1, 0, 1, 0, 1, 0, 0, 0, 0, 0]
    assert all(refused(each, replies.MEMBERS_ONLY) for each in barred)
    assert (obeyed(again), refused(hasty, "under way"), refused(greedy, replies.ONCE_A_COMMIT)) == (True, True, True)
    assert len(daemon("list", "--json").json) == 2


def test_a_paused_change_is_left_alone_until_it_is_unpaused(daemon, repo):
    pull = repo.open_pull(SOUND)
    pause, first = pull.comment("/tercet pause", "author"), pull.head
    daemon.poll()
    pull.push(BUGGY)
    pull.comment("/tercet unpause", "author")
    daemon.poll()
    assert (replies.PAUSED in told(pause), daemon.show(pull)["head"]) == (True, first)
    daemon.poll()
    assert daemon.show(pull)["head"] == pull.head


def test_drafts_closed_changes_and_paused_repositories_are_not_reviewed_on_request(daemon, repo):
    draft, closed, ready = repo.open_pull(SOUND, draft=True), repo.open_pull(SOUND), repo.open_pull(SOUND)
    closed.close()
    daemon.poll()
    daemon.sql("INSERT INTO pauses (repository_id, change_key, author) SELECT id, '', 'operator' FROM repositories")
    refusals = {
        draft.comment("/tercet review"): replies.DRAFT,
        draft.comment("/tercet explain"): "has not been reviewed yet",
        closed.comment("/tercet review"): replies.CLOSED,
        closed.comment(f"/tercet approve {closed.head}"): replies.CLOSED,
        ready.comment("/tercet review"): replies.ALL_PAUSED,
    }
    daemon.poll()
    assert [comment.body for comment, why in refusals.items() if not refused(comment, why)] == []


def test_only_what_a_person_newly_wrote_on_a_pull_request_counts(daemon, repo, github):
    pull = repo.open_pull(SOUND)
    old, edited = pull.comment("/tercet remember Old"), pull.comment("/tercet remember Edited")
    old.created_at = old.updated_at = edited.created_at = "2020-01-01T00:00:00Z"
    pull.comment("/tercet remember From a bot", "helper[bot]")
    pull.comment("/tercet remember From nobody", None)
    pull.comment("/tercet remember From the token's owner", github.login)

    daemon.poll(TERCET_MODE="shadow")
    assert [each.path for each in github.requests if "comments" in each.path] == []
    daemon.poll()

    assert lessons(daemon) == [("From the token's owner", [])]
    assert daemon.sql("SELECT count(*) FROM commands") == [(1,)]


def test_a_failure_neither_repeats_a_command_nor_blocks_the_next(daemon, repo, github):
    pull, other = repo.open_pull(SOUND), repo.open_pull(BUGGY)
    daemon.poll()
    broken, stored = pull.comment("/tercet help", "author"), pull.comment("/tercet remember Once")
    delayed = other.comment("/tercet help", "visitor")
    github.fail("GET", "/author/permission", 403)
    github.fail("GET", "/visitor/permission", 502)
    github.fail("POST", "/issues/1/comments", 502, times=2, stored=True)

    daemon.poll()
    assert answers(delayed) == []
    daemon.poll()

    assert (refused(broken, replies.FAILED), refused(delayed, replies.STRANGER)) == (True, True)
    assert (obeyed(stored), len(answers(stored)), lessons(daemon)) == (True, 1, [("Once", [])])


def test_two_daemons_act_once_and_then_idle_for_free(daemon, repo, github):
    pull = repo.open_pull(SOUND)
    daemon.poll()
    replicas = [daemon.start("serve") for _ in range(2)]
    for each in replicas:
        daemon.address(each)
    given = [pull.comment(f"/tercet remember Lesson {number}") for number in range(5)]
    eventually(lambda: all(map(obeyed, given)))

    eventually(lambda: {each.status for each in github.requests[-30:]} == {304})

    assert lessons(daemon) == [(f"Lesson {number}", []) for number in range(5)]
    assert [len(answers(each)) for each in given] == [1] * 5
