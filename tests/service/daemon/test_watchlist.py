from service import settings
from service.daemon.app import open_daemon
from service.store import polls, watchlists
from tests.stories import SOUND


async def test_a_repository_that_drops_out_of_a_pattern_is_an_error_until_it_is_back(daemon, github):
    till = github.create("acme/till", SOUND)
    secret = "https://me:hunter2-Xq81-pass@example.com"
    variables = {name: str(value) for name, value in daemon.env.items()} | {"TERCET_REPOS": f"acme/*,{secret}"}

    async with open_daemon(settings.parse({}, variables)) as running:

        async def errors():
            await running.watchlist.refresh(running.database)
            found = await polls.latest(running.database, await watchlists.of_all(running.database, "another"))
            assert "hunter2" not in str(found)
            return {poll.repository: poll.error for poll in found if poll.error and "example" not in poll.repository}

        till.rename("elsewhere/till")
        assert "lost access" in (await errors())["acme/till"]
        till.rename("acme/till")
        assert await errors() == {}
    assert daemon.sql("TABLE watchlists") == []
