import re
import signal
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import pytest

from tests.tester import eventually


@pytest.mark.usefixtures("gitea_program")
def test_the_forge_demo_gates_three_pull_requests_with_no_key_and_leaves_nothing(tercet):
    process = tercet.launch("demo", "--forge", ANTHROPIC_API_KEY="")
    try:
        eventually(lambda: "Ctrl-C" in process.log.read_text() or process.poll() is not None, 120)
        printed = process.log.read_text()
        assert re.findall(r"([A-Z_]+) .*/pulls/\d", printed) == ["APPROVE", "REQUEST_CHANGES", "NEEDS_HUMAN"], printed
        site, password = re.search(r"Sign in at (.+?)/user/login.*\n.*password (\w+)", printed).groups()

        with httpx.Client(base_url=f"{site}/api/v1/repos/lead/shop", auth=("lead", password), timeout=60) as lead:
            assert lead.post("/pulls/2/merge", json={"Do": "merge", "force_merge": True}).status_code == 405
            lead.post("/issues/3/comments", json={"body": re.search(r"`(/tercet request-changes \w+)`", printed)[1]})
            eventually(lambda: lead.get("/commits/backups/status").json()["state"] == "failure")
    finally:
        process.send_signal(signal.SIGINT)
        code = process.wait(60)

    assert (code, process.log.read_text(), (tercet.folder / "home").exists()) == (0, printed, False)
    with pytest.raises(httpx.ConnectError):
        httpx.get(site)


@pytest.mark.usefixtures("gitea_program")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_the_forge_demo_can_be_stopped_while_it_starts(tercet, number):
    with TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        process = tercet.launch("demo", "--forge", ANTHROPIC_API_KEY="", TMPDIR=name)
        eventually(lambda: list(folder.glob("*/output.log")))

        process.send_signal(number)

        assert (process.wait(60), process.log.read_text().count("\n"), list(folder.iterdir())) == (130, 1, [])


def test_the_forge_demo_says_how_to_get_gitea(tercet, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda *_, **__: None)

    result = tercet("demo", "--forge")

    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert "scripts/provide gitea" in result.err
