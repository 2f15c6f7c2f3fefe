import os
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import yaml

from tests.fakes.model import finding, report
from tests.stories import AVERAGE, BUG, BUGGY, SOUND, VULNERABLE

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def run_action(folder, github, model, pull, code=0, event=None, **given):
    """Each step as the runner would run it. Returns the commands that it would obey, the summary and the outputs."""
    inputs = {name: each["default"] for name, each in ACTION["inputs"].items()} | {"reuse": "false"}
    inputs["pull-request"] = "" if event and event.get("GITHUB_EVENT_NAME") == "merge_group" else str(pull.number)
    inputs |= {name.replace("_", "-"): value for name, value in given.items()}
    summary, outputs = folder / "job-summary", folder / "job-outputs"
    for file in (summary, outputs):
        file.write_text("")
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
        "GITHUB_EVENT_NAME": "pull_request",
    } | (event or {})
    log = ""
    for step in ACTION["runs"]["steps"]:
        assert "${{" not in step["run"]
        env = {
            name: inputs[re.fullmatch(r"\${{ inputs\.(\S+) }}", text)[1]] for name, text in step.get("env", {}).items()
        }
        shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(shell, env=runner | env, cwd=folder, capture_output=True, text=True, timeout=120)
        log += done.stdout + done.stderr
        if done.returncode:
            break
    assert done.returncode == code, log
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


def test_a_merge_group_is_judged_from_the_verdicts_in_it_with_no_second_reading(tmp_path, github, repo, model):
    sound, buggy = repo.open_pull(SOUND), repo.open_pull(BUGGY)
    model.on("quality", report(BUG))
    token = github.issue_token("github-actions[bot]")
    run = partial(run_action, tmp_path, github, model, github_token=token, anthropic_api_key=model.key, fail_on="any")
    run(sound)
    run(buggy, code=1)
    calls, writes = len(model.calls), len(github.writes)

    def queued(pull, code):
        return run(pull, code, {"GITHUB_EVENT_NAME": "merge_group", "GITHUB_SHA": pull.enqueue()})

    _, _, outputs = queued(sound, 0)
    assert outputs == "verdict=APPROVE\nsarif=\n"
    sound.dequeue()
    buggy.enqueue()
    commands, summary, outputs = queued(sound, 1)
    assert commands[0] == f"::notice title=Tercet::#2: Changes requested at {buggy.head[:7]}."
    assert ("Changes requested" in summary, outputs) == (True, "verdict=REQUEST_CHANGES\nsarif=\n")
    run(buggy, code=1, reuse="true")
    assert (len(model.calls), len(github.writes)) == (calls, writes)


def test_the_workflow_runs_on_a_merge_group_and_a_new_target():
    workflow = yaml.load((ROOT / "deploy/review-workflow.yml").read_text(), yaml.BaseLoader)

    assert ("merge_group" in workflow["on"], "edited" in workflow["on"]["pull_request"]["types"]) == (True, True)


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
