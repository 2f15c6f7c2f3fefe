import pytest

from reports.pull_request import markers
from review.errors import Outage, Superseded
from review.finding import Ruling
from review.record import Question
from tests.fakes.github.sample import EDITED_CART
from tests.service.publish.samples import finding, publisher, review_of


def inline(pull):
    return [markers.finding_id(comment.body) for comment in pull.inline]


def announced(pull):
    return [markers.review_id(review.body) for review in pull.reviews if review.body]


async def test_a_review_is_one_batch_of_comments_and_one_summary(pull, forge):
    review = await review_of(
        forge,
        finding("removed", side="old"),
        finding("range", 49, end_line=51, severity="critical"),
        finding("far", 30, place="outside"),
        finding("refuted", ruling=Ruling(kind="refuted")),
    )

    await publisher(forge).publish(review)

    assert inline(pull) == ["range", "removed"]
    assert [(each.side, each.start_line, each.line) for each in pull.inline] == [("RIGHT", 49, 51), ("LEFT", None, 5)]
    assert [(each.state, each.commit) for each in pull.reviews] == [("COMMENTED", pull.head)]
    (summary,) = pull.comments
    assert f"#discussion_r{pull.inline[0].id}" in summary.body
    assert "Message of far" in summary.body
    assert "Message of range" not in summary.body


async def test_publishing_again_writes_nothing_and_the_cap_holds(github, pull, forge, connect):
    review = await review_of(forge, *(finding(f"f{line}", line) for line in range(2, 7)))
    await publisher(forge, cap=2).publish(review)
    github.requests.clear()

    await publisher(await connect(), cap=2).publish(review)

    assert github.writes == []
    assert inline(pull) == ["f2", "f3"]
    assert "Message of f6" in pull.comments[0].body


async def test_the_next_review_edits_the_summary_and_adds_only_what_is_new(pull, forge):
    capped = publisher(forge, cap=1)
    await capped.publish(await review_of(forge, finding("old")))
    pull.push({"cart.py": "import os\n" + EDITED_CART})

    await capped.publish(await review_of(forge, finding("old", 6, title="Reworded"), finding("new", 51)))

    assert inline(pull) == ["old", "new"]
    (summary,) = pull.comments
    assert "Title of new" in summary.body


async def test_the_brief_is_in_the_summary_until_it_is_answered(pull, forge):
    question = Question(kind="sensitive", text="May the prices be zero?", why="The path is sensitive.")
    paused = (await review_of(forge)).but(status="awaiting_human", verdict="NEEDS_HUMAN", questions=(question,))

    await publisher(forge).publish(paused)
    assert "May the prices be zero?" in pull.comments[0].body

    await publisher(forge).publish(paused.but(status="done", verdict="APPROVE", questions=()))
    (summary,) = pull.comments
    assert "May the prices be zero?" not in summary.body
    assert pull.reviews == []


@pytest.mark.parametrize("keeps_body", [False, True])
async def test_one_bad_anchor_loses_no_other_comment(github, pull, forge, keeps_body):
    github.keeps_refused_reviews = keeps_body
    review = await review_of(forge, finding("a", 5), finding("bad", 30), finding("b", 50), finding("over", 51))

    for _ in range(3):
        await publisher(forge, cap=3).publish(review)

    assert inline(pull) == ["a", "b"]
    assert announced(pull) == ([review.id] if keeps_body else [])
    assert "Message of bad" in pull.comments[0].body


async def test_a_batch_that_was_stored_though_refused_is_not_repeated(github, pull, forge):
    github.fail("POST", "/reviews$", 422, stored=True)

    await publisher(forge).publish(await review_of(forge, finding("a"), finding("b", 50)))

    assert inline(pull) == ["a", "b"]


@pytest.mark.parametrize("stored", [True, False])
@pytest.mark.parametrize(("path", "status"), [("/reviews$", 502), ("/comments$", 502), ("/reviews$", None)])
async def test_a_failed_write_ends_up_posted_once(github, pull, forge, path, status, stored):
    review = await review_of(forge, finding("a"))
    github.fail("POST", path, status, stored=stored)

    with pytest.raises(Outage):
        await publisher(forge).publish(review)
    await publisher(forge).publish(review)

    assert (inline(pull), announced(pull), len(pull.comments)) == (["a"], [review.id], 1)


@pytest.mark.parametrize("findings", [(), (finding("a"),)])
@pytest.mark.parametrize("move", [lambda pull: pull.push({"b.py": "b\n"}), lambda pull: pull.close()])
async def test_nothing_is_written_once_the_pull_request_has_moved_on(github, pull, forge, move, findings):
    review = await review_of(forge, *findings)
    github.after("GET", "/pulls/1/comments$", lambda: move(pull))

    with pytest.raises(Superseded, match="acme/shop#1"):
        await publisher(forge).publish(review)

    assert github.writes == []


@pytest.mark.parametrize("login", ["tercet", "tercet[bot]"])
async def test_markers_that_others_paste_count_for_nothing(github, pull, connect, login):
    forge = await connect(github.issue_token(login))
    pasted = pull.comment(markers.SUMMARY, author="author")
    pull.comment_on("cart.py", 5, markers.for_finding("a"), author="author")
    pull.comment(markers.SUMMARY, author=None)
    review = await review_of(forge, finding("a"))

    for _ in range(2):
        await publisher(forge).publish(review)

    assert [comment.author for comment in pull.inline] == ["author", login]
    assert [comment.author for comment in pull.comments] == ["author", None, login]
    assert pasted.body == markers.SUMMARY


async def test_a_persons_own_draft_review_is_left_alone(github, pull, forge):
    draft = pull.add_review("My notes", "PENDING", author=github.login)

    await publisher(forge).publish(await review_of(forge, finding("a")))

    assert pull.reviews == [draft]
    assert "Message of a" in pull.comments[0].body
