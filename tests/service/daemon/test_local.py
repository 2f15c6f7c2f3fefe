import shlex

from tests.fakes.model import report
from tests.repos import Repo
from tests.stories import BUG, BUGGY, SOUND


def test_a_local_repository_is_a_forge_and_is_never_written_to(tercet, model, tmp_path, database_url):
    model.on("quality", report(BUG))
    repo = Repo(tmp_path / "shop")
    repo.commit(SOUND)
    repo.branch("stats")
    repo.commit(BUGGY)

    def contents():
        return {path: path.read_bytes() for path in repo.path.rglob("*") if path.is_file()}

    before = contents()
    tercet.poll(TERCET_REPOS=repo.path, TERCET_DATABASE_URL=database_url)

    [review] = tercet("list", "--json", TERCET_DATABASE_URL=database_url).json
    assert (review["branch"], review["verdict"]) == ("stats", "REQUEST_CHANGES")
    assert contents() == before


def test_the_demo_ends_with_a_command_that_answers_its_pause(tercet):
    demo = tercet("demo", ANTHROPIC_API_KEY="")

    assert "only the static checks run" in demo.out
    verdicts = {each["branch"]: each["verdict"] for each in tercet("list", "--json").json}
    assert verdicts == {"receipts": "APPROVE", "coupons": "REQUEST_CHANGES", "backups": "NEEDS_HUMAN"}
    words = shlex.split(demo.out.splitlines()[-1])
    assert "is done: REQUEST_CHANGES" in tercet(*words[words.index("resume") :]).out
