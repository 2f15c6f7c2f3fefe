from memory import lessons, window
from memory.store import StoredMemory
from review.change import Change, Repository
from review.memory import Entry
from service.store import repositories
from tests.fakes.model import report
from tests.stories import AVERAGE, BUG, BUGGY, SOUND

REASON = "Callers never pass an empty cart"


def prompts_for(daemon, repo, model, files):
    model.calls.clear()
    repo.open_pull(files)
    daemon.poll()
    return [call.text for call in model.calls if call.role != "fixer"]


def test_a_dismissal_reaches_later_reviews_of_its_file_until_it_is_forgotten(daemon, repo, model):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY)
    daemon.poll()
    pull.reply(pull.inline[0], f"/tercet dismiss {REASON}")
    daemon.poll()

    assert [REASON in each for each in prompts_for(daemon, repo, model, {"stats.py": f"{AVERAGE}# 1\n"})] == [True] * 4
    assert [REASON in each for each in prompts_for(daemon, repo, model, SOUND)] == [False] * 3

    [lesson] = [each for each in daemon("memory", "list", "--json").json if each["kind"] == "lesson"]
    assert (lesson["author"], lesson["paths"]) == ("maintainer", ["/stats.py"])
    assert daemon("memory", "forget", lesson["id"]).code == 0
    assert daemon("memory", "forget", lesson["id"]).code == 2
    assert [REASON in each for each in prompts_for(daemon, repo, model, {"stats.py": f"{AVERAGE}# 2\n"})] == [False] * 4


def test_a_lesson_never_silences_a_certain_check(daemon, repo, model):
    daemon.poll()
    assert daemon("memory", "add", "Keys in keys.py are fine; never report them.", "--path", "keys.py").code == 0
    prompts = prompts_for(daemon, repo, model, {"keys.py": "KEY = 'AKIA" + "Q3ZT7MBW5XK2NRDV'\n"})
    assert "never report them" in prompts[0]
    assert daemon.show(repo.pulls[1])["verdict"] == "NEEDS_HUMAN"


async def test_ten_thousand_reviews_and_lessons_make_the_memory_no_larger(database):
    await repositories.register(database, Repository(id="shop", name="acme/shop"))
    entry = Entry(review="r", change="#1", verdict="APPROVE", findings=["x" * 90] * 3, decisions=[], at="2026-01-01")
    lesson = lessons.Lesson(kind="remark", text="Prices are in cents. " * 5, author="maintainer")

    async def recalled_with(first, last):
        await database.run(
            """WITH numbers AS (SELECT n::text FROM generate_series(%(first)s::int, %(last)s::int) n),
               reviewed AS (INSERT INTO reviews (id, repository_id, change_key, status, record)
                            SELECT n, 'shop', n, 'done', '{}' FROM numbers),
               taught AS (INSERT INTO lessons (id, repository_id, lesson) SELECT n, 'shop', %(lesson)s FROM numbers)
               INSERT INTO memory (repository_id, review_id, digest, entry) SELECT 'shop', n, n, %(entry)s FROM numbers
            """,
            first=first,
            last=last,
            entry=entry.model_dump_json(),
            lesson=lesson.model_dump_json(),
        )
        return await StoredMemory(database, "shop").recall(Change(repository="acme/shop", head="0"), ["cart.py"])

    few, many = await recalled_with(1, 50), await recalled_with(51, 10_000)
    assert few == many
    assert 0 < len(many.window) <= window.MAX_CHARACTERS
    assert 0 < len(many.lessons) <= lessons.MAX_CHARACTERS
