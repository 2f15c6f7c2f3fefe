from tests.fakes.model import Error, report
from tests.stories import AVERAGE, BUG, BUGGY, INJECTION, SOUND, VULNERABLE

PATH = "plan b/café.py"


def issues_of(tercet, *arguments, **env):
    """The report, which must be one that GitLab's parser reads to its end."""
    issues = tercet(*arguments, "--format", "code-quality", **env).json
    for issue in issues:
        assert all(issue[field].strip() for field in ("description", "check_name", "fingerprint"))
        assert issue["severity"] in ("info", "minor", "major", "critical", "blocker")
        assert not issue["location"]["path"].startswith(("/", "./"))
        assert issue["location"]["lines"]["begin"] >= 1
    assert len({issue["fingerprint"] for issue in issues}) == len(issues)
    return issues


def kinds(issues):
    return [(issue["check_name"], issue["severity"]) for issue in issues]


def test_a_fingerprint_survives_a_shift_and_a_rewording(tercet, model, checkout):
    checkout.commit({PATH: AVERAGE})
    model.on("quality", report(BUG | {"path": PATH}))
    [before] = issues_of(tercet, "review", checkout.path)
    checkout.commit({PATH: f"import math\n\n\n{AVERAGE}"})
    model.on("quality", report(BUG | {"path": PATH, "title": "Checkout crashes", "message": "Guard\nthe list."}))
    [after] = issues_of(tercet, "review", checkout.path)

    assert after["fingerprint"] == before["fingerprint"]
    assert (after["severity"], after["location"]) == ("major", {"path": PATH, "lines": {"begin": 5, "end": 5}})
    assert after["description"].startswith("Checkout crashes. Guard the list.")


def test_only_an_approval_is_an_empty_list(tercet, model, checkout):
    checkout.commit(SOUND)
    assert issues_of(tercet, "review", checkout.path) == []

    checkout.commit(VULNERABLE)
    model.on("security", report(INJECTION, score=2))
    escalated = issues_of(tercet, "review", checkout.path)
    assert kinds(escalated) == [("tercet/needs-human", "blocker"), ("ruff/S608", "critical")]


def test_a_partial_or_failed_review_does_not_look_clean(tercet, model, checkout):
    checkout.commit(BUGGY | SOUND)
    partial = issues_of(tercet, "review", checkout.path, ANTHROPIC_API_KEY="")
    model.on("*", Error(401))
    failed = issues_of(tercet, "review", checkout.path)

    unread = [issue["location"]["path"] for issue in partial if issue["check_name"] == "tercet/unread"]
    assert unread == ["stats.py", "tax.py"]
    assert kinds(failed)[0] == ("tercet/unfinished", "blocker")
