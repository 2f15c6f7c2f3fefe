"""One daemon, and every forge at once."""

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
    pulls = {forge: one.open_pull(BUGGY) for forge, one in repos.items()}
    watched = ",".join(one.name for one in repos.values())
    process = daemon.start(TERCET_REPOS=watched, TERCET_MODE="gate", TERCET_POLL_SECONDS=0.5)
    eventually(lambda: all(gate(pull)[-1:] == ["failure"] for pull in pulls.values()))

    def push_while_down(forge, files, state):
        waiting, others = pulls[forge], [pull for name, pull in pulls.items() if name != forge]
        with outages[forge]:
            eventually(lambda: (forge,) in daemon.sql("SELECT service FROM holds"))
            before = said(waiting)
            for pull in pulls.values():
                pull.push(files)
            eventually(lambda: all(gate(pull)[-1:] == [state] for pull in others))
            assert (said(waiting), gate(waiting)) == (before, [])
            assert daemon.sql("SELECT service FROM holds") == [(forge,)]
        eventually(lambda: daemon.wake() or gate(waiting)[-1:] == [state])
        eventually(lambda: not daemon.sql("SELECT FROM holds"))
        for pull in pulls.values():
            assert all(a != b for a, b in pairwise((status.state, status.description) for status in pull.statuses))

    push_while_down("github", SOUND, "failure")
    push_while_down("gitea", FIXED, "success")
    push_while_down("gitlab", {"tax.py": "def tax(cents):\n    return cents * 9 // 100\n"}, "success")

    assert process.poll() is None
    assert len(list((daemon.folder / "home/mirrors").glob("*.git"))) == len(repos)
    for pull in pulls.values():
        words = [body for body in said(pull) if body]
        assert (len(pull.comments), len(threads(pull)), len(words)) == (1, 1, len(set(words)))
