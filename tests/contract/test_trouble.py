"""A forge that is slow, damaged, at another time or behind a private certificate authority."""

import json
import re
import signal
from datetime import timedelta

import httpx
import pytest

from tests.fakes.drip import Drip
from tests.fakes.github.gateway import undecodable
from tests.fakes.model import report
from tests.fakes.tls import Authority
from tests.gitea.proxy import Proxy
from tests.stories import BUG, BUGGY, SOUND, forge_of, gate, obeyed, said, threads
from tests.tester import eventually

pytestmark = pytest.mark.usefixtures("gating")


@pytest.fixture
def gating(daemon, model):
    daemon.env["TERCET_MODE"] = "gate"
    model.on("quality", report(BUG))


@pytest.fixture
def fake(repo):
    """The repository's forge, or None if that is a real one."""
    return None if forge_of(repo) == "gitea" else getattr(repo, forge_of(repo))


def renamed(item, names):
    return item and {names.get(key, key): value for key, value in item.items()}


@pytest.fixture
def damage(request, repo):
    """Makes the forge send `harm(item)` for each comment, review or pull request of which `which` is true.

    Both see an item's fields under GitHub's names.
    """
    harms = []

    def harmed(item):
        for which, harm in harms:
            if isinstance(item, dict) and {"user", "body"} <= item.keys() and which(item):
                item = harm(item)
        return item

    def harmed_on_gitlab(item):
        names = {"author": "user", "description": "body", "sha": "head", "web_url": "html_url"}
        back = {shared: own for own, shared in names.items() if own in item}
        item = item | {"author": item["author"] | {"login": item["author"]["username"]}}
        return renamed(harmed(renamed(item, names)), back)

    def instead(_, response):
        if not (response.is_success and "json" in response.headers.get("content-type", "")):
            return response
        given = response.json()
        text = json.dumps([*map(harmed, given)] if isinstance(given, list) else harmed(given))
        return httpx.Response(response.status_code, headers=response.headers, content=undecodable(text.encode()))

    if forge_of(repo) == "github":
        repo.github.damage = harmed
    elif forge_of(repo) == "gitlab":
        repo.gitlab.damage = harmed_on_gitlab
    else:
        request.getfixturevalue("proxy").instead = instead
    return lambda which, harm: harms.append((which, harm))


@pytest.fixture
def drip(request, fake):
    def start(pattern):
        """Returns a function that says whether such a request has come."""
        if fake:
            fake.drip("GET", pattern, every=0.2)
            before = len(fake.requests)
            return lambda: any(re.search(pattern, sent.path) for sent in fake.requests[before:])
        proxy, asked = request.getfixturevalue("proxy"), []
        proxy.instead = lambda line, answer: (asked.append(line) or Drip()) if re.search(pattern, line) else answer
        return lambda: asked

    return start


@pytest.fixture
def other(daemon, repo, fake):
    """A second repository on the same forge."""
    made = fake.create("acme/slow", SOUND) if fake else type(repo).create(repo.gitea, repo.owner, "slow", SOUND)
    daemon.env["TERCET_REPOS"] = f"{repo.name},{made.name}"
    return made


def test_an_answer_that_drips_holds_up_neither_another_repository_nor_a_stop(daemon, repo, other, drip):
    dripping = drip(f"(slow|/{other.id})/merge_requests$" if forge_of(repo) == "gitlab" else "/slow/pulls$")
    process = daemon.start()
    eventually(dripping)
    pull = repo.open_pull(BUGGY)

    eventually(lambda: gate(pull)[-1:] == ["failure"])
    process.send_signal(signal.SIGTERM)

    assert process.wait(25) == 0


def test_a_stop_is_obeyed_while_the_first_answer_drips(daemon, repo, drip):
    dripping = drip("shop$")
    process = daemon.start()
    eventually(dripping)

    process.send_signal(signal.SIGTERM)

    assert (process.wait(20), "did not finish" in process.log.read_text()) == (0, False)


def test_an_answer_that_drips_ends_at_a_deadline(daemon, repo, drip, monkeypatch):
    monkeypatch.setattr("integrations.github.http.transport.DEADLINE_SECONDS", 2)
    monkeypatch.setattr("integrations.gitea.client.READ_SECONDS", 2)
    monkeypatch.setattr("integrations.gitlab.client.DEADLINE_SECONDS", 2)
    drip("shop$")

    result = daemon("review", f"{repo.name}#1")

    assert (result.code, "did not finish its answer to GET /" in result.err) == (4, True)


@pytest.mark.parametrize("minutes", [-10, 10])
def test_a_first_start_reads_commands_from_the_forges_time_whatever_ours_is(daemon, repo, minutes):
    daemon("migrate")
    # Tercet's time is its database's. A function that comes first in the search path stands in for the clock.
    daemon.sql(f"CREATE FUNCTION now() RETURNS timestamptz RETURN pg_catalog.now() + interval '{minutes} minutes'")
    daemon.sql("ALTER TABLE reviews ALTER created_at SET DEFAULT public.now()")
    [(name,)] = daemon.sql("SELECT current_database()")
    daemon.sql(f'ALTER DATABASE "{name}" SET search_path = public, pg_catalog')
    command = repo.open_pull(SOUND).comment("/tercet remember Prices are in cents")

    daemon.poll()

    assert obeyed(command)
    for (behind,) in daemon.sql("SELECT pg_catalog.now() - since FROM comment_cursors"):
        assert timedelta(seconds=50) < behind < timedelta(minutes=3)


def test_a_cursor_that_was_stored_ahead_of_the_forge_loses_nothing(daemon, repo):
    pull = repo.open_pull(SOUND)
    daemon.poll()
    daemon.sql("UPDATE comment_cursors SET since = now() + interval '9 minutes'")
    command = pull.comment("/tercet remember Prices are in cents")

    daemon.poll()

    assert obeyed(command)


def test_text_that_cannot_be_decoded_costs_nothing(daemon, repo, damage):
    pull = repo.open_pull(BUGGY)
    command = pull.comment("/tercet remember Prices are in cents")
    damage(lambda item: True, lambda item: item | {"body": f"{item['body'] or ''} \ud83d NOT-UTF-8 \0"})

    daemon.poll()

    assert (gate(pull)[-1], obeyed(command)) == ("failure", True)


@pytest.mark.parametrize("harm", [lambda item: None, lambda item: item | {"id": [], "body": 7}], ids=["null", "fields"])
def test_a_damaged_comment_or_pull_request_costs_only_itself(daemon, repo, damage, harm):
    pull = repo.open_pull(BUGGY)
    pull.comment("Damaged")
    command = pull.comment("/tercet remember Prices are in cents")
    lost = repo.open_pull(SOUND, body="Damaged")
    damage(lambda item: item["body"] == "Damaged", harm)

    result = daemon.poll()

    assert (gate(pull)[-1], len(threads(pull)), obeyed(command), gate(lost)) == ("failure", 1, True, [])
    assert ("cannot be read" in result.err, "poll failed" in result.err) == (True, False)


def test_a_pull_request_that_turns_unreadable_is_not_taken_for_closed(daemon, repo, damage):
    pull, damaged = repo.open_pull(SOUND), repo.open_pull(BUGGY, body="Damaged")
    daemon.poll()
    damage(lambda item: item["body"] == "Damaged", lambda item: item | {"head": None})
    command = pull.comment("/tercet remember Prices are in cents")

    daemon.poll()

    assert daemon.sql("SELECT count(*) FROM changes WHERE open") == [(2,)]
    # Its head and target cannot be confirmed. On GitLab, neither can the pipeline that would take a new status.
    assert (obeyed(command), gate(damaged)[-1]) == (True, "failure" if forge_of(repo) == "gitlab" else "pending")


@pytest.mark.parametrize(
    ("fields", "code"),
    [({"html_url": None, "created_at": "soon", "original_commit_id": 7}, 1), ({"user": 7}, 4), ({"body": []}, 4)],
    ids=["inessential", "author", "body"],
)
def test_a_damaged_comment_of_our_own_is_not_posted_again(daemon, repo, damage, fields, code):
    pull = repo.open_pull(BUGGY)
    daemon("review", f"{repo.name}#1", "--post")
    before = said(pull)
    damage(lambda item: item["user"]["login"] == repo.bot, lambda item: item | fields)

    result = daemon("review", f"{repo.name}#1", "--post")

    assert (result.code, len(said(pull))) == (code, len(before)), result.err


def test_a_private_authority_is_named_with_settings_that_work(daemon, repo, fake, tmp_path):
    authority = Authority(tmp_path)
    if fake:
        server = type(fake)(tmp_path / "enterprise", tls=authority.context())
    else:
        server = Proxy(repo.gitea.url, authority.context())
    with server:
        if fake:
            repo = server.create("acme/shop", SOUND)
        daemon.env |= repo.settings | ({} if fake else {"GITEA_URL": server.url})
        name = f"{repo.name}#{repo.open_pull(BUGGY).number}"

        refused = daemon("review", name).err
        named = re.search(r"certificate is not trusted.* set (\w+) and (\w+) in", refused)

        assert daemon("review", name, **dict.fromkeys(named.groups(), authority.file)).code == 1
