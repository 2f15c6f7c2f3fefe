import os

from integrations.locks import locked
from service.daemon import retention
from service.settings import Settings
from tests.fakes.model import report
from tests.stories import BUG, BUGGY, INJECTION, VULNERABLE

A_MOMENT = 1e-9


def test_retention_spares_a_paused_review_and_a_pruned_one_takes_a_dismissal(daemon, repo, model):
    def owners(query):
        return {each for (each,) in daemon.sql(query)}

    model.on("quality", report(BUG))
    finished = repo.open_pull(BUGGY)
    daemon.poll()
    assert (owners("SELECT thread_id FROM checkpoints"), bool(owners("SELECT key FROM answers"))) == (set(), True)
    model.on("quality", report())
    model.on("security", report(INJECTION, score=1))
    paused, before = repo.open_pull(VULNERABLE), owners("SELECT key FROM answers")
    daemon.poll(TERCET_RETENTION_DAYS=A_MOMENT)

    waiting, calls = daemon.show(paused)["id"], len(model.calls)
    [mirror] = (daemon.folder / "home" / "mirrors").iterdir()
    assert owners("SELECT thread_id FROM checkpoints") == {waiting}
    assert owners("SELECT review_id FROM calls JOIN transcripts ON call_id = id") == {waiting}
    assert (kept := owners("SELECT key FROM answers")) != set() == kept & before
    assert (mirror / "ready").exists()

    daemon("resume", waiting, "approve")
    daemon.poll(TERCET_RETENTION_DAYS=A_MOMENT)
    assert daemon.show(paused)["verdict"] == "APPROVE"
    for table in ("checkpoints", "checkpoint_blobs", "checkpoint_writes", "transcripts", "answers"):
        assert daemon.sql(f"SELECT count(*) FROM {table}") == [(0,)]
    assert [each.name for each in mirror.iterdir()] == ["writer"]

    assert daemon("explain", daemon.show(finished)["id"]).code == 0
    finished.reply(finished.inline[0], "/tercet dismiss Carts are never empty")
    daemon.poll()
    assert (daemon.show(finished)["verdict"], len(model.calls)) == ("APPROVE", calls)


async def test_old_files_go_unless_they_are_in_use(database, tmp_path):
    home = tmp_path / "home"
    old = ["answers/old.json", "history/old/record.json", "mirrors/host-1.git/ready"]
    new = ["answers/new.json", "history/new/record.json", "mirrors/host-2.git/ready"]
    running = "history/running/calls.jsonl"

    async def left():
        await retention.clean_up(database, Settings(home=home))
        return [name for name in (*old, *new) if (home / name).exists()]

    for name in (*old, *new, running):
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).touch()
    for name in old:
        os.utime(home / name, (0, 0))
    with locked(home / "mirrors/host-1.git/writer"):
        for name in old:
            os.utime((home / name).parent, (0, 0))
        (home / "history/running/record.json").touch()
        assert await left() == [old[2], *new]
    (home / "history/running/record.json").unlink()
    assert await left() == [old[2], *new]
    (home / "history/running/record.json").touch()
    assert await left() == new
