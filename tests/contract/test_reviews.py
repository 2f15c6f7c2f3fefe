"""What an author sees."""

from tests.fakes.model import finding, report
from tests.stories import AVERAGE, BUG, BUGGY, FIXED, SOUND, blocked, forge_of, gate, said, summary, threads, verdicts


def test_a_flaw_gets_one_comment_on_its_line_and_a_summary_that_links_to_it(daemon, repo, model):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY)

    daemon.poll()

    [thread] = threads(pull)
    assert (thread.path, thread.line, thread.side, BUG["title"] in thread.body) == ("stats.py", 2, "RIGHT", True)
    assert f"{thread.id})" in summary(pull)
    assert (gate(pull), verdicts(pull), daemon.show(pull)["verdict"]) == ([], [], "REQUEST_CHANGES")


def test_a_restart_and_a_push_repeat_nothing(daemon, repo, model):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY)
    daemon.poll()
    first, calls = said(pull), len(model.calls)

    daemon.poll()
    assert (said(pull), len(model.calls)) == (first, calls)

    pull.push({"stats.py": f"import os\n\n\n{AVERAGE}"})
    daemon.poll()
    assert len(said(pull)) == len(first)
    assert "0 fixed, 1 still open, 0 new" in summary(pull)


def test_a_fix_is_acknowledged_once_in_its_thread(daemon, repo, model):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY)
    daemon.poll()

    fix = pull.push(FIXED)
    daemon.poll()
    pull.push(SOUND)
    daemon.poll()

    assert "".join(comment.body for comment in pull.inline).count(fix[:7]) == 1
    assert daemon.show(pull)["verdict"] == "APPROVE"


def test_a_suggested_fix_is_shown(daemon, repo, model):
    model.on("quality", report(BUG))
    model.on("fixer", {"replacement": "    return sum(prices) / len(prices) if prices else 0"})
    pull = repo.open_pull(BUGGY)

    daemon.poll()

    assert "    return sum(prices) / len(prices) if prices else 0\n```" in threads(pull)[0].body


def test_comments_find_removed_lines_and_awkward_paths(daemon, repo, model):
    repo.push({"old.py": "def pay(cart):\n    assert cart.owner\n    return cart.total\n"})
    guard = finding("old.py", "assert cart.owner", line=2, title="The check of the owner is gone")
    model.on("quality", report(guard, BUG | {"path": "größe #1/my stats.py"}))
    pull = repo.open_pull({"old.py": "def pay(cart):\n    return cart.total\n", "größe #1/my stats.py": AVERAGE})

    daemon.poll()

    places = {(thread.path, thread.line, thread.side) for thread in threads(pull)}
    assert places == {("old.py", 2, "LEFT"), ("größe #1/my stats.py", 2, "RIGHT")}


def test_a_draft_waits_and_a_closed_pull_request_is_left_alone(daemon, repo):
    draft, closed = repo.open_pull(SOUND, draft=True), repo.open_pull(BUGGY)
    closed.close()
    daemon.poll()
    assert said(draft) == []

    draft.ready()
    daemon.poll()

    assert (len(said(draft)), said(closed)) == (1, [])


def test_a_pasted_marker_silences_nothing(daemon, repo, model):
    model.on("quality", report(BUG))
    earlier = repo.open_pull(BUGGY)
    daemon.poll()
    pull = repo.open_pull(BUGGY)
    pasted = pull.comment(summary(earlier), "author")

    daemon.poll()

    assert [(comment.author, comment.body == pasted.body) for comment in pull.comments] == [
        ("author", True),
        (repo.bot, False),
    ]


def test_a_single_run_posts_by_address_and_a_second_repeats_nothing(tercet, repo, model):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY)

    assert tercet("review", pull.url, **repo.settings).code == 1
    assert said(pull) == []
    for target in (pull.url, f"{repo.name}#{pull.number}"):
        assert tercet("review", target, "--post", TERCET_MODE="gate", **repo.settings).code == 1

    assert (len(threads(pull)), len(pull.comments)) == (1, 1)
    assert (gate(pull)[-1], verdicts(pull)) == ("failure", blocked(pull))


def test_an_owner_stands_for_its_repositories(daemon, repo):
    pull = repo.open_pull(SOUND)

    daemon.poll(TERCET_REPOS=repo.name.upper().replace("SHOP", "*"))

    assert daemon.show(pull)["verdict"] == "APPROVE"


def test_doctor_passes_a_sound_setup_and_writes_nothing(daemon, repo, model):
    model.on("unknown", {"ready": True})
    if forge_of(repo) == "gitlab":
        repo.protect()
    pull = repo.open_pull(SOUND)

    result = daemon("doctor", TERCET_MODE="gate")

    assert (result.code, f"access to {repo.name}" in result.out) == (0, True), result.out
    assert (said(pull), gate(pull)) == ([], [])
