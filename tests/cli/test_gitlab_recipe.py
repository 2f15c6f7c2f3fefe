"""The `.gitlab-ci.yml` of docs/ci.md, run as it is written."""

import json
import os
import re
import subprocess
from pathlib import Path
from string import Template

import yaml

from tests.fakes.model import report
from tests.repos import ISOLATED
from tests.stories import BUG, BUGGY, summary, threads

PAGE = (Path(__file__).parents[2] / "docs/ci.md").read_text()
RECIPE = yaml.safe_load(re.search(r"(?s)## GitLab CI\n.*?```yaml\n(.*?)```", PAGE)[1])


def run_job(tercet, name, folder, **predefined):
    """The job's exit code and report. A shell runs its script, but for the last command, which runs in this process."""
    job = RECIPE[name]
    variables = predefined | {key: Template(text).substitute(predefined) for key, text in job["variables"].items()}
    script = "\n".join(['tercet() { printf "%s\\n" "$@"; }', *job["script"]])
    env = {"PATH": os.environ["PATH"]} | ISOLATED | variables
    arguments = subprocess.check_output(["bash", "-ec", script], cwd=folder, env=env, text=True).splitlines()
    result = tercet(*arguments, cwd=folder, **variables)
    artifact = folder / RECIPE[job["extends"]]["artifacts"]["reports"]["codequality"]
    assert artifact.exists(), result.err
    return result.code, json.loads(artifact.read_text())


def test_the_job_with_a_token_posts_on_a_forks_merge_request_and_keeps_its_report_when_it_fails(
    tercet, model, gitlab, gitlab_repo, tmp_path
):
    pull = gitlab_repo.open_pull(BUGGY, fork=True)
    model.on("quality", report(BUG, score=5))

    code, [issue] = run_job(
        tercet,
        "tercet-review",
        tmp_path,
        CI_SERVER_URL=gitlab.url,
        CI_MERGE_REQUEST_PROJECT_PATH="acme/web/shop",
        CI_MERGE_REQUEST_IID=str(pull.number),
        GITLAB_TOKEN=gitlab.token,
    )

    assert (code, issue["location"]["path"]) == (1, "stats.py")
    assert ("Changes requested" in summary(pull), len(threads(pull))) == (True, 1)


def test_the_job_without_a_token_reviews_the_source_branch_by_the_rules_of_the_target(
    tercet, model, checkout, tmp_path
):
    head = checkout.commit(BUGGY | {"legacy.py": "old = 1\n"})
    checkout.switch("main")
    checkout.commit({".tercet.yml": "exclude: [legacy.py]\n"})
    checkout.branch("merged-result")
    checkout.git("merge", "--quiet", "--no-edit", "change")
    checkout.git("clone", "--quiet", "--single-branch", ".", tmp_path / "build")
    model.on("quality", report(BUG, score=5))

    code, [issue] = run_job(
        tercet,
        "tercet-checkout",
        tmp_path / "build",
        CI_COMMIT_SHA=checkout.git("rev-parse", "HEAD"),
        CI_MERGE_REQUEST_SOURCE_BRANCH_SHA=head,
        CI_MERGE_REQUEST_TARGET_BRANCH_NAME="main",
    )

    assert (code, issue["location"]["path"]) == (1, "stats.py")
    reports = tmp_path / "build/tercet-reports"
    assert json.loads((reports / "review.sarif").read_text())["runs"][0]["properties"]["head"] == head
    assert "1 of 2 files reviewed" in (reports / "summary.md").read_text()
