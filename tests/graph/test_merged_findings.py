import json

from tests.fakes.model import report
from tests.repos import Repo
from tests.stories import BUG, BUGGY, SOUND


def test_a_merged_finding_that_names_another_failure_reaches_the_verifier_and_the_author(tercet, model, tmp_path):
    repo = Repo(tmp_path / "shop")
    repo.commit(SOUND)
    repo.write(BUGGY)
    model.on("security", report(BUG | {"title": "Anyone can crash the worker"}))
    model.on("quality", report(BUG))

    printed = tercet("review", repo.path, "--format", "markdown").out

    assert "1 confirmed finding needs a change" in printed
    assert f"Also: {BUG['title']}." in printed
    assert BUG["title"] in next(call.task for call in model.calls if call.role == "verifier")
    [merged] = json.loads(tercet("review", repo.path, "--format", "json").out)["findings"]
    assert merged["other_failures"] == [BUG["title"]]
