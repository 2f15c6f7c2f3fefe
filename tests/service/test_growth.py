"""From the poll to the posted review, no function's steps grow faster than the change."""

import pytest

from bench import shapes
from cli.output import Format
from tests.repos import Repo
from tests.steps import outgrowing, steps


@pytest.mark.parametrize(
    ("shape", "small", "options"),
    [
        (shapes.secrets, 50, {}),
        (shapes.lint_hits, 50, {"TERCET_MODEL": "none"}),
        (shapes.many_files, 10, {"TERCET_MODEL": "none"}),
    ],
    ids=["secrets", "lint hits", "files"],
)
def test_a_review_and_two_more_after_pushes(daemon, github, shape, small, options, monkeypatch):
    # The map searches every file for each symbol, up to a limit that these small changes would not reach.
    monkeypatch.setattr("codemap.reach.MAX_SYMBOLS", 2)
    counts = []
    for size in (small, 6 * small):
        before, edits = shape(size)
        pull = github.create(f"acme/shop-{size}", before).open_pull(edits)
        daemon.env |= options | {"TERCET_REPOS": pull.repo.name, "TERCET_REVIEW_BUDGET_USD": 5}
        moved = {path: f"\n{text}" for path, text in edits.items()}
        fixed = {path: before.get(path, "\n") for path in edits} | {"notes.py": "NOTE = 1\n"}
        with steps() as taken:
            daemon.poll()
            for push in (moved, fixed):
                pull.push(push)
                daemon.poll()
        counts.append(taken)
        assert daemon.show(pull)["verdict"]

    assert outgrowing(*counts, factor=6) == {}


def test_a_single_run_in_every_format(tercet, tmp_path):
    counts = []
    for size in (20, 120):
        shop, (before, edits) = Repo(tmp_path / str(size)), shapes.secrets(size)
        shop.commit(before)
        shop.branch("change")
        shop.commit(edits)
        with steps() as taken:
            for name in Format:
                assert tercet("review", shop.path, "--base", "main", "--model", "none", "--format", name).code == 3
        counts.append(taken)

    assert outgrowing(*counts, factor=6) == {}
