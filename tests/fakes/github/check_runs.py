"""Check runs, which only Apps may write."""

from tests.fakes.github.calls import Refusal, Reply, checked, invalid, not_found

CONCLUSIONS = ("success", "neutral", "skipped", "failure", "cancelled", "timed_out", "action_required")
PROGRESS = {"status": ("queued", "in_progress", "completed"), "conclusion": CONCLUSIONS, "output": dict}


def create(call):
    given = _given(call, {"name": str, "head_sha": str})
    if not call.repo.store.has_commit(given["head_sha"]):
        raise Refusal(422, f"No commit found for SHA: {given['head_sha']}")
    run = {"id": call.github.next_id(), "app": {"slug": call.login.removesuffix("[bot]")}, "conclusion": None}
    run["details_url"] = "https://example.invalid/home-page-of-the-app"
    call.repo.check_runs.append(run | given)
    return Reply(201, run | given)


def update(call, number):
    given = _given(call, {})
    for run in call.repo.check_runs:
        if run["id"] == int(number):
            run |= given
            return Reply(200, run)
    raise not_found()


def listing(call, sha):
    name, which = call.option("check_name"), call.option("filter", "latest", "all")
    runs = [run for run in call.repo.check_runs[::-1] if run["head_sha"] == sha and name in (None, run["name"])]
    latest = {(run["app"]["slug"], str(run.get("check_suite")), run["name"]): run for run in runs[::-1]}
    shown = runs if which == "all" else [run for run in runs if run in latest.values()]
    return call.page(shown, dict, under="check_runs")


def _given(call, required):
    if not call.account.is_installation:
        raise Refusal(403, "You must authenticate via a GitHub App.")
    given = checked(call.body, required, PROGRESS | {"details_url": str})
    if (given.get("status") == "completed") != ("conclusion" in given):
        raise invalid("A conclusion goes with the status completed")
    if "output" in given:
        checked(given["output"], {"title": str, "summary": str})
    return given
