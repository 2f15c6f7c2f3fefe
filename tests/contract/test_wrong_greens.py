"""Ways to get flawed code past the gate. The shop and its model are those of the state machine."""

import pytest

from reports.pull_request import markers
from service.daemon.gatekeeper import LABEL
from tests.histories import stand_in
from tests.histories.shop import Shop
from tests.stories import gate, obeyed, summary, threads, verdicts

MAIN = Shop(caller=False)


@pytest.fixture
def daemon(daemon, repo, model):
    repo.push({name: text for name, text in MAIN.files().items() if text})
    model.on("*", stand_in.answer)
    daemon.env |= {"TERCET_MODE": "gate", "TERCET_SEND_APPROVALS": "true"}
    return daemon


def edit(*names, **switches):
    files = MAIN._replace(**switches).files()
    return {name: files[name] for name in names} or MAIN._replace(**switches).since(MAIN)


def shows(daemon, pull):
    """After a poll: the status, and whether Tercet's approval stands."""
    daemon.poll()
    return gate(pull)[-1], "APPROVED" in verdicts(pull)


def test_a_force_push_back_to_a_blocked_commit_is_blocked_again(daemon, repo):
    pull = repo.open_pull(edit(average=True))
    blocked = pull.head
    assert shows(daemon, pull) == ("failure", False)
    pull.push(edit(guard=True))
    assert shows(daemon, pull) == ("success", True)

    pull.force_push(blocked)

    assert shows(daemon, pull) == ("failure", False)


def test_a_flaw_that_returns_in_other_words_gets_one_new_thread(daemon, repo):
    pull = repo.open_pull(edit(query="injected"))
    daemon.poll()
    pull.push(edit("orders.py", "NOTES.md", notes=1))
    assert shows(daemon, pull) == ("success", True)

    pull.push(edit("orders.py", query="injected", padding=2))

    assert shows(daemon, pull) == ("pending", False)
    assert len(threads(pull)) == 2


def test_reverting_the_update_of_a_removed_functions_caller_is_blocked(daemon, repo):
    repo.push(edit(caller=True))
    pull = repo.open_pull(edit("fees.py", "bill.py", fee=False))
    assert shows(daemon, pull) == ("success", True)

    pull.push(edit(caller=True))

    assert shows(daemon, pull) == ("failure", False)


def test_a_rebase_onto_a_new_caller_of_a_removed_function_is_blocked(daemon, repo):
    pull = repo.open_pull(edit(fee=False))
    assert shows(daemon, pull) == ("success", True)

    repo.push(edit(caller=True))
    pull.rebase()

    assert shows(daemon, pull) == ("failure", False)


def test_a_rebase_onto_a_guard_opens_the_gate_until_it_is_undone(daemon, repo):
    pull = repo.open_pull(edit(average=True))
    blocked = pull.head
    assert shows(daemon, pull) == ("failure", False)

    repo.push(edit(guard=True))
    pull.rebase()
    assert shows(daemon, pull) == ("success", True)

    pull.force_push(blocked)
    assert shows(daemon, pull) == ("failure", False)


def test_a_second_pull_request_on_the_commit_does_not_release_the_first(daemon, repo):
    first = repo.open_pull(edit(key=True))
    leak = first.head
    first.push(edit(notes=1))
    assert shows(daemon, first) == ("pending", False)

    repo.force_push(leak, "leaky")
    second = first.twin("leaky")

    assert shows(daemon, second) == ("pending", False)
    assert daemon.show(second)["verdict"] == "APPROVE"
    assert second.statuses[-1].description.startswith(f"#{first.number}: ")
    assert (first.labels, second.labels) == ([LABEL], [])
    first.close()
    assert shows(daemon, second) == ("success", True)


def test_an_approval_that_another_pull_request_took_away_returns_when_that_closes(daemon, repo):
    first = repo.open_pull(edit(key=True))
    repo.force_push(first.head, "leaky")
    first.push(edit(notes=1))
    first.retarget("leaky")
    assert shows(daemon, first) == ("success", True)

    second = first.twin("main")
    assert shows(daemon, first) == ("pending", False)

    second.close()
    assert shows(daemon, first) == ("success", True)


@pytest.mark.parametrize("move", ["push", "retarget"])
def test_a_pause_does_not_keep_the_gate_open(daemon, repo, model, move):
    pull = repo.open_pull(edit(key=True))
    repo.force_push(pull.head, "leaky")
    pull.push(edit(notes=1))
    pull.retarget("leaky")
    pause = pull.comment("/tercet pause", "author")
    assert (shows(daemon, pull), obeyed(pause)) == (("success", True), True)
    model.calls.clear()

    pull.push(edit(query="injected")) if move == "push" else pull.retarget("main")

    assert (shows(daemon, pull), model.calls) == (("pending", False), [])
    assert "paused" in pull.statuses[-1].description


def test_the_gate_closes_while_the_model_is_on_hold(daemon, repo):
    pull = repo.open_pull(edit(notes=1))
    assert shows(daemon, pull) == ("success", True)
    daemon.sql("INSERT INTO holds VALUES ('model', now() + '1 day', 1, 'Overloaded.', true, false)")

    pull.push(edit(query="injected"))

    assert shows(daemon, pull) == ("pending", False)


def test_a_target_that_drops_a_commit_puts_it_into_the_change(daemon, repo):
    root = repo.push({"README.md": "A shop.\n"})
    pull = repo.open_pull(edit(query="injected"))
    repo.force_push(pull.head, "stack")
    pull.push(edit(notes=1))
    pull.retarget("stack")
    assert shows(daemon, pull) == ("success", True)

    repo.force_push(root, "stack")

    assert shows(daemon, pull) == ("pending", False)


def test_a_dismissed_warning_does_not_excuse_an_injection_on_its_line(daemon, repo):
    pull = repo.open_pull(edit(query="unbounded"))
    daemon.poll()
    pull.comment(f"/tercet dismiss {markers.finding_id(threads(pull)[0].body)} The table is small.")
    assert shows(daemon, pull) == ("success", True)

    pull.push(edit(query="injected"))

    assert shows(daemon, pull) == ("pending", False)
    assert [stand_in.problem_named(thread.body) for thread in threads(pull)] == ["unbounded", "injected"]


@pytest.mark.parametrize("switch", ["unchecked", "unconfirmed"])
def test_a_sign_off_does_not_cover_the_same_edit_to_another_function(daemon, repo, switch):
    pull = repo.open_pull(edit(**{switch: "refund"}))
    daemon.poll()
    pull.comment(f"/tercet approve {pull.head}")
    assert shows(daemon, pull) == ("success", True)

    pull.push(edit(**{switch: "cancel"}))

    assert shows(daemon, pull) == ("pending", False)


def test_a_sign_off_does_not_follow_a_change_to_another_target(daemon, repo):
    repo.force_push(repo.push({"README.md": "A shop.\n"}), "release")
    pull = repo.open_pull(edit(unconfirmed="refund"))
    daemon.poll()
    pull.comment(f"/tercet approve {pull.head}")
    assert shows(daemon, pull) == ("success", True)

    pull.retarget("release")

    assert shows(daemon, pull) == ("pending", False)


def test_a_lead_can_hold_back_what_tercet_passed_and_the_author_cannot_undo_it(daemon, repo):
    pull = repo.open_pull(edit(notes=1))
    assert shows(daemon, pull) == ("success", True)
    pull.comment(f"/tercet request-changes {pull.head} Not before the release.", "lead")
    assert shows(daemon, pull) == ("failure", False)

    again = pull.comment("/tercet review", "author")
    assert (shows(daemon, pull), obeyed(again)) == (("failure", False), True)

    pull.comment("/tercet review", "lead")
    assert shows(daemon, pull) == ("success", True)


def test_a_review_made_in_shadow_is_posted_when_the_gate_is_switched_on(daemon, repo, model):
    pull = repo.open_pull(edit(query="unbounded"))
    daemon.poll(TERCET_MODE="shadow")
    model.calls.clear()

    assert (shows(daemon, pull), model.calls) == (("failure", False), [])
    assert "The query has no limit" in summary(pull)


def test_a_flaw_that_is_fixed_does_not_take_a_like_one_on_its_lines_with_it(daemon, repo):
    pull = repo.open_pull(edit(unchecked="refund"))
    daemon.poll()

    pull.push(edit(unchecked="cancel", swapped=True))

    assert shows(daemon, pull) == ("pending", False)
