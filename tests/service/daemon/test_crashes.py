import signal
import threading

import pytest

from bench.chaos import chaos
from tests.fakes.model import report
from tests.stories import BUG, BUGGY, INJECTION, SOUND, VULNERABLE
from tests.tester import eventually


class Stall:
    """A model's answer that, the first time, does not come until it is released."""

    def __init__(self):
        self.reached, self.released = threading.Event(), threading.Event()

    def __call__(self, call):
        if not self.reached.is_set():
            self.reached.set()
            self.released.wait(60)


@pytest.fixture
def verifying(daemon, model):
    model.on("quality", report(BUG))
    model.on("verifier", stall := Stall())
    yield stall
    stall.released.set()


def take_over(daemon, pull):
    eventually(lambda: daemon.poll(TERCET_STALL_SECONDS=2) and daemon.show(pull)["status"] == "done")


def roles(model):
    return sorted(call.role for call in model.calls)


def test_a_killed_workers_review_is_resumed_posted_once_and_leaks_no_money(daemon, repo, model, verifying):
    pull = repo.open_pull(BUGGY)
    process = daemon.start()
    assert verifying.reached.wait(60)
    process.kill()
    assert len(daemon.sql("SELECT * FROM reservations")) == 1

    take_over(daemon, pull)

    assert (len(pull.comments), len(pull.inline)) == (1, 1)
    assert roles(model) == ["fixer", "quality", "security", "tests", "verifier", "verifier"]
    assert daemon.sql("SELECT * FROM reservations") == []
    assert daemon.sql("SELECT call->>'role' FROM calls WHERE (call->>'estimated')::bool") == [("verifier",)]


def test_a_worker_that_wakes_after_losing_its_job_posts_nothing(daemon, repo, github, model):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY)
    # It freezes having just learnt that nothing is posted yet.
    github.after("GET", "/pulls/1/comments$", lambda: (process.send_signal(signal.SIGSTOP), frozen.set()))
    frozen, process = threading.Event(), daemon.start(TERCET_STALL_SECONDS=2)
    assert frozen.wait(60)
    take_over(daemon, pull)
    writes = len(github.writes)

    process.send_signal(signal.SIGCONT)
    later = repo.open_pull(SOUND)
    eventually(lambda: later.comments)

    assert (len(pull.comments), len(pull.inline), len(github.writes)) == (1, 1, writes + 1)
    assert daemon.show(pull)["status"] == "done"


def test_an_answer_that_is_recorded_while_its_call_waits_is_not_paid_again(daemon, repo, model):
    first = repo.open_pull(SOUND)
    daemon.poll()
    daemon.sql("CREATE TABLE late AS TABLE answers; DELETE FROM answers")
    twin = first.twin("main")
    process = daemon.launch()
    # Loading the SDK comes between a process's first reservation and its first request.
    eventually(lambda: daemon.sql("SELECT * FROM reservations"))
    process.send_signal(signal.SIGSTOP)
    daemon.sql("INSERT INTO answers TABLE late")
    sent = len(model.calls)

    process.send_signal(signal.SIGCONT)
    eventually(lambda: twin.comments)

    assert (daemon.show(twin)["verdict"], len(model.calls)) == ("APPROVE", sent)
    assert daemon.sql("SELECT * FROM reservations") == []


def test_a_first_start_reviews_only_the_backlog(daemon, repo):
    pulls = [repo.open_pull(SOUND, fork=True) for _ in range(140)]
    assert "TERCET_BACKLOG" in daemon.poll(TERCET_BACKLOG=2).err
    assert [pull.number for pull in pulls if pull.comments] == [139, 140]

    pulls[0].push(BUGGY)
    daemon.poll()
    assert [pull.number for pull in pulls if pull.comments] == [1, 139, 140]


def test_sigterm_waits_only_so_long_and_the_review_goes_on_elsewhere(daemon, repo, model, verifying):
    pull = repo.open_pull(BUGGY)
    process = daemon.start(TERCET_DRAIN_SECONDS=0.3)
    assert verifying.reached.wait(60)

    process.terminate()

    assert process.wait(20) == 0
    assert daemon.sql("SELECT attempts, running_since FROM reviews") == [(0, None)]
    assert daemon.sql("SELECT * FROM reservations") == []
    daemon.poll(TERCET_STALL_SECONDS=600)
    assert (len(pull.comments), len(pull.inline), roles(model).count("quality")) == (1, 1, 1)


def test_a_review_that_always_fails_is_parked_and_says_so(daemon, repo, github):
    repo.push(SOUND, branch="release")
    failing, deadly = repo.open_pull(BUGGY, target="release"), repo.open_pull(SOUND)
    repo.store.git("update-ref", "-d", "refs/heads/release")
    github.fail("GET", "/info/refs$", 503, times=2)
    daemon.poll()
    daemon.sql("UPDATE reviews SET attempts = 3, running_since = now() WHERE change_key = '2'")

    for _ in range(4):
        assert not failing.comments
        daemon.wake()
        daemon.poll()

    for pull, cause in ((failing, "has no branch release"), (deadly, "died on every attempt")):
        [summary] = pull.comments
        assert (daemon.show(pull)["status"], cause in summary.body) == ("failed", True)
    assert daemon.sql("SELECT * FROM procrastinate_jobs") == []


def test_a_review_paused_under_an_older_graph_is_resumed(daemon, repo, model):
    model.on("security", report(INJECTION, score=1))
    pull = repo.open_pull(VULNERABLE)
    assert "awaiting_human" in daemon.poll().err
    calls = len(model.calls)
    daemon.sql("""UPDATE reviews SET record = replace(record::text, '"graph":', '"graph":-')::json""")
    daemon.sql("UPDATE checkpoint_blobs SET blob = 'of another shape'")

    assert daemon("resume", "acme/shop#1", "approve").code == 0
    assert "APPROVE" in daemon.poll().err

    assert (daemon.show(pull)["verdict"], len(model.calls), len(pull.inline)) == ("APPROVE", calls, 1)


def test_a_short_chaos_run_does_no_harm():
    harm, endured = chaos(pulls=12, seed=1, pace=[1.5] * 3, replicas=2)
    assert not any(harm.values()), harm
    assert all(endured[fault] for fault in ("kill", "restart_database", "freeze", "502"))
