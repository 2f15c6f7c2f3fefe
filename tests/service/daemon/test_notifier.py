import asyncio

import pytest

from integrations.postgres.database import open_database
from service.daemon.gatekeeper import LABEL
from service.daemon.notifier import remind
from service.settings import Settings
from tests.fakes.chat import FakeChat
from tests.repos import Repo
from tests.stories import SOUND

RULES = {".tercet.yml": "sensitive: [tax.py]\napprovers: [Author, stranger, maintainer, acme/security]\n"}


@pytest.fixture
def chat(daemon, repo):
    repo.push(RULES)
    with FakeChat() as fake:
        daemon.env["TERCET_NOTIFY_URL"] = fake.url
        yield fake


def a_day_passes(daemon):
    daemon.sql("UPDATE pages SET asked_at = asked_at - interval '1 day'")


def test_a_question_pages_once_across_a_rebase_and_not_after_its_answer(daemon, repo, github, chat):
    pull = repo.open_pull(SOUND)
    daemon.poll()
    assert (pull.labels, pull.requested_reviewers, pull.requested_teams) == ([LABEL], ["maintainer"], ["security"])
    [message] = chat.messages
    assert pull.url in message

    repo.push({"notes.txt": "Moved on.\n"})
    pull.rebase()
    github.requests.clear()
    daemon.poll()
    assert [each.method for each in github.writes] == ["PATCH"] * 2  # "Reviewing", and then the same question.

    a_day_passes(daemon)
    daemon("resume", "acme/shop#1", "approve")
    daemon.poll()
    assert (pull.labels, chat.messages, len(pull.comments)) == ([], [message], 1)


def test_a_failed_webhook_is_tried_again_and_a_refused_label_is_only_logged(daemon, repo, github, chat):
    pull, chat.down = repo.open_pull(SOUND), True
    github.fail("POST", "/labels$", 403)
    log = daemon.poll().err
    assert daemon.show(pull)["status"] == "awaiting_human"
    assert ("answered 503" in log, "could not add the label" in log, "the-secret-part" in log) == (True, True, False)

    chat.down = False
    daemon.poll()
    daemon.poll()
    assert len(chat.messages) == 1


async def test_replicas_send_one_reminder_between_them(daemon, repo, github, chat, forge, database_url, tmp_path):
    pull = repo.open_pull(SOUND)
    await asyncio.to_thread(daemon.poll)
    a_day_passes(daemon)
    github.fail("POST", "/comments$", 502, stored=True)

    async with open_database(database_url, tmp_path) as database:
        await remind(database, forge, Settings(notify_url=chat.url, remind_seconds=0))
        assert (len(chat.messages), len(pull.comments)) == (1, 1)
        replicas = (remind(database, forge, Settings(notify_url=chat.url)) for _ in range(3))
        await asyncio.gather(*replicas, return_exceptions=True)
        await remind(database, forge, Settings(notify_url=chat.url))

    assert ["still waiting" in each for each in chat.messages] == [False, True]
    [_, reminder] = pull.comments
    assert f"/tercet approve {pull.head[:7]}" in reminder.body


def test_a_local_repository_pages_by_webhook(daemon, chat, tmp_path):
    local = Repo(tmp_path / "local")
    local.commit(RULES)
    local.branch("tax")
    local.commit(SOUND)

    daemon.poll(TERCET_REPOS=local.path)

    [message] = chat.messages
    assert "tercet show" in message
