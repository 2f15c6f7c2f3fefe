"""One daemon, and every forge at once."""

from contextlib import contextmanager
from itertools import pairwise
from unittest.mock import patch

from tests.fakes.github.calls import Reply
from tests.fakes.github.sample import CART
from tests.fakes.model import report
from tests.stories import BUG, BUGGY, FIXED, SOUND, gate, said, threads
from tests.tester import eventually


def test_each_forge_goes_down_in_turn_and_holds_up_only_itself(daemon, model, github, gitea_repo, gitlab_repo, proxy):
    model.on("quality", report(BUG))
    namesake = github.create(gitea_repo.path, {"cart.py": CART})
    repos = {"github": namesake, "gitea": gitea_repo, "gitlab": gitlab_repo}
    outages = {
        "github": patch.object(github, "answer", return_value=Reply(502, {"message": "Bad Gateway"})),
        "gitea": patch.object(proxy, "down", True),
        "gitlab": patch.object(gitlab_repo.gitlab, "down", True),
    }
    daemon.env = gitea_repo.settings | gitlab_repo.settings | daemon.env  # Gitea's address stays the proxy's.
    watched = ",".join(one.name for one in repos.values())
    process = daemon.start(TERCET_REPOS=watched, TERCET_MODE="gate", TERCET_POLL_SECONDS=0.5)
    daemon.address(process)
    eventually(lambda: len(daemon.sql("SELECT * FROM repositories WHERE polled_at IS NOT NULL")) == len(repos))

    @contextmanager
    def down(forge, state):
        """What is pushed meanwhile gets that state at once on the other forges, and on this one when it is back."""
        with outages[forge]:
            eventually(lambda: daemon.sql("SELECT * FROM holds"))
            yield
            eventually(lambda: all(gate(pulls[other])[-1:] == [state] for other in repos if other != forge))
            assert (gate(pulls[forge]), daemon.sql("SELECT service FROM holds")) == ([], [(forge,)])
        eventually(lambda: daemon.wake() or gate(pulls[forge])[-1:] == [state])
        eventually(lambda: not daemon.sql("SELECT * FROM holds"))
        for pull in pulls.values():
            assert all(a != b for a, b in pairwise((status.state, status.description) for status in pull.statuses))

    with down("github", "failure"):
        pulls = {forge: one.open_pull(BUGGY) for forge, one in repos.items()}
    with down("gitea", "failure"):
        for pull in pulls.values():
            pull.push(SOUND)
    with down("gitlab", "success"):
        for pull in pulls.values():
            pull.push(FIXED)

    assert process.poll() is None
    assert len(list((daemon.folder / "home/mirrors").glob("*.git"))) == len(repos)
    for pull in pulls.values():
        words = [body for body in said(pull) if body]
        assert (len(pull.comments), len(threads(pull)), len(words)) == (1, 1, len(set(words)))
