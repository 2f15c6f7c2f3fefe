import pytest

from integrations.github.merge_queue import MAX_LOOKS, MergeQueue
from review.errors import Outage

pytest_plugins = ["tests.fakes.github.fixtures"]


@pytest.fixture
def queue(forge):
    return MergeQueue(forge.github, forge.repository.name)


async def listed(queue):
    return [(entry.head, entry.target, entry.changes) for entry in await queue.entries()]


async def cost(github, queue):
    github.requests.clear()
    await queue.entries()
    return [request.status for request in github.requests]


@pytest.mark.parametrize("squashes", [False, True])
async def test_an_entry_names_every_pull_request_in_its_commit(repo, queue, squashes):
    repo.queue.squashes, repo.queue.builds_at_once = squashes, 2
    one, two, three = (repo.open_pull({f"{name}.py": "x = 1\n"}) for name in "abc")
    for pull in (one, two, three):
        pull.enqueue()
    assert await listed(queue) == [
        (one.queue_commit, "main", {1: one.head}),
        (two.queue_commit, "main", {1: one.head, 2: two.head}),
    ]
    assert repo.store.git("ls-tree", "--name-only", two.queue_commit).split() == ["a.py", "b.py", "cart.py"]

    one.dequeue()
    assert await listed(queue) == [
        (two.queue_commit, "main", {2: two.head}),
        (three.queue_commit, "main", {2: two.head, 3: three.head}),
    ]

    kept = three.queue_commit
    two.merge_from_queue()
    assert await listed(queue) == [(kept, "main", {3: three.head})]

    three.push({"c.py": "x = 2\n"})
    assert await listed(queue) == []


async def test_each_target_has_its_own_queue(repo, pull, queue):
    repo.push({"notes.md": "1.x\n"}, "release/1.x")
    backport = repo.open_pull({"a.py": "x = 1\n"}, target="release/1.x")
    heads = pull.enqueue(), backport.enqueue()

    assert await listed(queue) == [(heads[0], "main", {1: pull.head}), (heads[1], "release/1.x", {2: backport.head})]


async def test_a_queue_that_has_not_moved_costs_one_304(github, pull, queue):
    assert (await cost(github, queue), await cost(github, queue)) == ([200], [304])
    pull.enqueue()
    assert (await cost(github, queue), await cost(github, queue)) == ([200, 200], [304])


@pytest.mark.parametrize("has_merge_queues", [True, False])
async def test_a_branch_that_only_looks_like_an_entry_is_none(github, repo, pull, queue, has_merge_queues):
    github.has_merge_queues = has_merge_queues
    repo.push({"unread.py": "x = 1\n"}, f"gh-readonly-queue/main/pr-1-{repo.branches['main']}")

    assert [await listed(queue) for _ in range(MAX_LOOKS)] == [[]] * MAX_LOOKS
    assert await cost(github, queue) == [304]


async def test_an_entry_that_shows_after_its_branch_or_after_an_outage_is_found(github, repo, pull, queue):
    head = pull.enqueue()
    github.fail("POST", "/graphql", 502)
    with pytest.raises(Outage):
        await queue.entries()
    entry = repo.queue.entries.pop()
    assert await listed(queue) == []
    repo.queue.entries.append(entry)

    assert await listed(queue) == [(head, "main", {1: pull.head})]


async def test_a_queues_commit_takes_a_status(repo, pull, forge):
    head = pull.enqueue()
    await forge.discussion(1).set_status(head, "success", "Approved")

    assert [status.state for status in repo.statuses[head]] == ["success"]
