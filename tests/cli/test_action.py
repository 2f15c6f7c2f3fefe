import os
import re
import subprocess
import sys
from pathlib import Path

import yaml

from tests.fakes.model import finding, report
from tests.stories import AVERAGE, BUG, BUGGY, VULNERABLE

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def run_action(folder, github, model, pull, **given):
    """Each step as the runner would run it. Returns the commands that it would obey, the summary and the outputs."""
    inputs = {name: each["default"] for name, each in ACTION["inputs"].items()} | {"pull-request": str(pull.number)}
    inputs |= {name.replace("_", "-"): value for name, value in given.items()}
    summary, outputs = folder / "job-summary", folder / "job-outputs"
    runner = {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "GITHUB_ACTION_PATH": ROOT,
        "GITHUB_API_URL": github.url,
        "GITHUB_REPOSITORY": pull.repo.name,
        "GITHUB_STEP_SUMMARY": summary,
        "GITHUB_OUTPUT": outputs,
        "RUNNER_TEMP": folder,
        "ANTHROPIC_BASE_URL": model.url,
        "TERCET_HOME": folder / "home",
        "TERCET_GITHUB_WRITES_PER_MINUTE": "0",
    }
    log = ""
    for step in ACTION["runs"]["steps"]:
        assert "${{" not in step["run"]
        env = {
            name: inputs[re.fullmatch(r"\${{ inputs\.(\S+) }}", text)[1]] for name, text in step.get("env", {}).items()
        }
        shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(shell, env=runner | env, cwd=folder, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stdout + done.stderr
        log += done.stdout + done.stderr
    obeyed = re.sub(r"(?sm)^::stop-commands::(\w{32})\n.*?^::\1::\n", "", log)
    return obeyed.splitlines(), summary.read_text(), outputs.read_text()


def test_the_action_posts_and_annotates_and_obeys_no_text_of_the_change(tmp_path, github, repo, model):
    pull = repo.open_pull({"a,b.py": AVERAGE})
    model.on("quality", report(BUG | {"path": "a,b.py", "title": "Zero: 100%", "message": "Bad.\n::error::forged"}))
    token = github.issue_token("github-actions[bot]")

    commands, summary, outputs = run_action(
        tmp_path, github, model, pull, github_token=token, anthropic_api_key=model.key
    )

    assert commands[0].startswith("::notice title=Tercet%3A Changes requested::")
    assert commands[1:] == [
        "::warning file=a%2Cb.py,line=2,endLine=2,title=Zero%3A 100%25::Bad.%0A::error::forged%0A%0AWarning · quality"
    ]
    assert (len(pull.comments), len(pull.inline)) == (1, 1)
    assert ("Changes requested" in summary, outputs.splitlines()[0]) == (True, "verdict=REQUEST_CHANGES")


def test_a_fork_with_no_key_and_a_read_only_token_still_gets_annotations(tmp_path, github, repo, model):
    pull = repo.open_pull({"a.py": f"{'<' * 7} ours\na = 1\n{'=' * 7}\na = 2\n{'>' * 7} theirs\n"}, fork=True)
    token = github.issue_token("github-actions[bot]", lacks=["pull_requests=write", "issues=write"])

    commands, summary, _ = run_action(tmp_path, github, model, pull, github_token=token)

    assert commands[1].startswith("::error file=a.py,line=1,")
    assert ("could not be posted" in summary, "No model read" in summary) == (True, True)
    assert (pull.comments, model.calls) == ([], [])


def test_single_runs_repeat_nothing_keep_the_cap_and_offer_no_commands(tercet, github, repo, model):
    repo.push({".tercet.yml": "max_comments: 2\nsensitive: [orders.py]\n"})
    pull = repo.open_pull(BUGGY | VULNERABLE | {"tax.py": "RATE = 800\n"})

    def review(*findings):
        model.on("quality", report(*findings))
        options = {"GITHUB_API_URL": github.url, "GITHUB_TOKEN": github.token}
        found = tercet.review(f"acme/shop#{pull.number}", "--post", **options)["findings"]
        return {each["path"]: each["id"] for each in found}

    injection = finding("orders.py", "return db.query(", line=2, severity="critical")
    rate = finding("tax.py", "RATE = 800")
    model.on("security", report(injection, score=2))
    first = review(BUG, rate)
    assert review(BUG, rate) == first
    pull.push({"stats.py": f"import math\n\n\n{AVERAGE}"})
    assert review(BUG | {"quote": AVERAGE.strip(), "title": "Checkout crashes"}, rate) == first

    assert [each.path for each in pull.inline] == ["orders.py", "stats.py"]
    assert (len(pull.comments), len(pull.reviews)) == (1, 1)
    assert "To decide" in pull.comments[0].body
    assert not [each for each in pull.comments + pull.inline if re.search("/tercet|tercet resume", each.body)]
