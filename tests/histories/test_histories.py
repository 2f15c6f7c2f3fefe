import pytest
from hypothesis import seed
from hypothesis.stateful import run_state_machine_as_test

from tests.histories.forges import HISTORIES, GitHubHistory, GitLabHistory
from tests.histories.machine import options
from tests.histories.projects import GitHubProject
from tests.histories.shop import EDITS, Shop
from tests.histories.world import World
from tests.stories import gate


@pytest.mark.parametrize(("forge", "examples"), [("github", 3), ("gitea", 2), ("gitlab", 2)])
def test_no_history_turns_the_gate_green_wrongly_or_says_anything_twice(daemon, model, request, forge, examples):
    server, faults = request.getfixturevalue(forge), []
    machine = seed(forge)(lambda: HISTORIES[forge](daemon, server, model, lambda *fault: faults.append(fault)))
    run_state_machine_as_test(machine, settings=options(examples))
    assert faults == []


def test_on_gitlab_a_merge_needs_both_the_gate_and_the_projects_own_pipeline(daemon, gitlab, model):
    faults, mergeable = [], []
    history = GitLabHistory(daemon, gitlab, model, lambda *fault: faults.append(fault))
    steps = [
        lambda: history.open("branch", ["missing", "slow success"], {"notes": 1}, {}, False, True, False),
        lambda: history.start_pipeline(0, "branch", "invalid", True),
        lambda: history.start_pipeline(0, "merge_request", "slow failed", True),
        lambda: history.start_pipeline(0, "merged_results", "slow success", True),
        lambda: history.push(0, {"query": "injected"}, True),
        lambda: history.start_pipeline(0, "merge_request", "success", True),
    ]
    try:
        for step in steps:
            step()
            mergeable.append(history.world.pulls[0].obstacle is None)
    finally:
        history.teardown()
    assert (faults, mergeable) == ([], [False, False, False, True, False, False])


def test_a_waived_flaw_that_was_fixed_and_came_back_is_not_said_again_when_reopened(daemon, github, model):
    faults = []
    history = GitHubHistory(daemon, github, model, lambda *fault: faults.append(fault))
    try:
        history.open(first={"average": True}, second={}, guard=False, caller=True, heedful=False)
        history.set_aside(which=0, thread=0, how="waive", then=0)
        history.push_a_variation(which=0, and_back=False)
        history.push_a_variation(which=0, and_back=False)
        history.reopen(which=0)
        history.push(which=0, edit={"notes": 1}, poll=True)
    finally:
        history.teardown()
    assert faults == []


FLAWED = Shop(
    average=True, caller=False, query="injected", unchecked="refund", unconfirmed="refund", key=True, hidden=True
)


@pytest.mark.parametrize("start", [Shop(), FLAWED], ids=["sound", "flawed"])
def test_the_switches_say_what_a_fresh_review_does(daemon, github, model, start):
    daemon.env["TERCET_BACKLOG"] = len(EDITS)
    world = World(daemon, GitHubProject(github, daemon.folder, start.since(None)), model, start)
    try:
        for shop in {start._replace(**edit) for edit in EDITS} - {start}:
            world.open(world.commit(world.branches["main"], shop), "main", "")
        world.poll()
    finally:
        world.close()
    passed = {pull.number: gate(pull)[-1] == "success" for pull in world.pulls}
    assert passed == {pull.number: not world.problems(pull) for pull in world.pulls}
    assert {*passed.values()} == {True, False}
