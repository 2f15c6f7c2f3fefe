import pytest

from review.errors import Outage, Superseded
from review.finding import Dismissal
from tests.service.publish.samples import finding, publisher, review_of

APPROVED = {"verdict": "APPROVE", "reason": "Nothing needs a change."}


def stances(pull):
    return [each.state for each in pull.reviews if each.state != "COMMENTED"]


async def test_a_block_is_sent_once_and_a_person_may_dismiss_it(pull, forge):
    gate, review = publisher(forge, mode="gate"), await review_of(forge, finding("a"))
    await gate.publish(review)
    await gate.publish(await review_of(forge, finding("a", carried=True)))
    [block] = pull.reviews
    assert block.state == "CHANGES_REQUESTED"

    block.state = "DISMISSED"
    await gate.publish(review)

    assert pull.reviews == [block]


@pytest.mark.parametrize(
    ("mode", "outcome", "state"),
    [("advise", {}, "DISMISSED"), ("gate", {"status": "failed"}, "CHANGES_REQUESTED")],
)
async def test_a_switch_to_advise_clears_a_block_and_a_failure_does_not(pull, forge, mode, outcome, state):
    await publisher(forge, mode="gate").publish(await review_of(forge))
    await publisher(forge, mode=mode).publish(await review_of(forge, **outcome))

    assert stances(pull) == [state]


async def test_a_block_that_cannot_be_dismissed_is_pointed_out(github, pull, forge):
    github.fail("PUT", "/dismissals$", 403)
    await publisher(forge, mode="gate").publish(await review_of(forge))
    await publisher(forge, mode="gate").publish(await review_of(forge, **APPROVED))

    assert "A maintainer can dismiss it." in pull.comments[0].body


async def test_a_block_that_the_tokens_owner_wrote_is_never_lifted(github, pull, forge):
    pull.add_review("Not before the release.", "CHANGES_REQUESTED", author=github.login)

    await publisher(forge, single=True, mode="gate", send_approvals=True).publish(await review_of(forge, **APPROVED))

    assert stances(pull) == ["CHANGES_REQUESTED"]


async def test_a_single_runs_approval_needs_the_opt_in_and_a_model(pull, forge):
    approving, review = publisher(forge, single=True, send_approvals=True), await review_of(forge, **APPROVED)
    await publisher(forge, single=True, mode="gate").publish(review)
    await approving.publish(review.but(model=None))
    assert stances(pull) == []

    for _ in range(2):
        await approving.publish(review)
    assert stances(pull) == ["APPROVED"]


async def test_the_guard_comes_before_every_write(github, pull, forge):
    seen = []

    async def guard():
        seen.append(len(github.writes))

    gate = publisher(forge, guard=guard, mode="gate")
    await gate.publish(await review_of(forge, finding("a")))
    await gate.publish(await review_of(forge, finding("a", fixed_in=pull.head), **APPROVED))

    # Resolving the thread is the one write that goes through GraphQL, just before the reply.
    assert seen == [*range(len(github.writes)), len(github.writes) - 1]


async def test_a_worker_that_lost_its_job_writes_nothing(github, pull, forge):
    async def lost():
        raise Superseded("Not ours.")

    with pytest.raises(Superseded):
        await publisher(forge, guard=lost, mode="gate").publish(await review_of(forge, finding("a")))

    assert github.writes == []


async def test_every_request_waits_for_the_time_that_github_names(github, pull, forge):
    review = await review_of(forge)
    github.fail("POST", "/comments$", 403, headers={"Retry-After": "60"})
    with pytest.raises(Outage):
        await publisher(forge).publish(review)
    github.requests.clear()

    with pytest.raises(Outage) as held:
        await forge.open_changes()

    assert (github.requests, 0 < held.value.retry_after <= 60) == ([], True)


async def test_a_skipped_author_gets_no_summary(pull, forge):
    review = await review_of(forge, status="skipped", verdict=None)

    await publisher(forge, skip_authors=["Author"], mode="gate").publish(review)

    assert pull.comments == []


async def test_what_a_summary_wrote_out_gets_no_late_inline_comment(pull, forge):
    await publisher(forge, cap=0).publish(await review_of(forge, finding("told")))

    await publisher(forge).publish(
        await review_of(forge, finding("told", carried=True), finding("untold", 50, carried=True))
    )

    assert [each.line for each in pull.inline] == [50]


@pytest.mark.parametrize("may_resolve", [True, False])
async def test_settled_threads_are_closed_once_and_stay_open_if_reopened(github, pull, connect, may_resolve):
    forge = await connect(github.issue_token("tercet", lacks=[] if may_resolve else ["contents=write"]))
    await publisher(forge).publish(await review_of(forge, finding("a"), finding("b", 50), finding("c", 51)))
    threads, dismissal = list(pull.inline), Dismissal(author="maintainer", reason="Intended.")
    settled = finding("a", fixed_in=pull.head), finding("b", 50, dismissal=dismissal), finding("c", 51)
    review = await review_of(forge, *settled)

    await publisher(forge).publish(review)

    assert [each.resolved for each in threads] == [may_resolve, may_resolve, False]
    [reply] = pull.inline[3:]
    assert (reply.reply_to, reply.body.startswith(f"Fixed in `{pull.head[:7]}`.")) == (threads[0], True)

    threads[0].resolved = threads[1].resolved = False
    github.requests.clear()
    await publisher(forge).publish(review)
    assert {each.method for each in github.requests} == {"GET"}
