"""One repository on any forge, a daemon that watches it, and what people have done there."""

import asyncio
import threading
from collections import Counter, defaultdict
from contextlib import AsyncExitStack
from itertools import pairwise

from reports.pull_request import markers
from service import settings
from service.daemon.app import open_daemon
from tests.histories import stand_in
from tests.histories.shop import problems
from tests.stories import obeyed, threads, verdicts


def open_threads(pull):
    """Tercet's threads that nobody has closed. On Gitea it cannot resolve one, and says so in the first comment."""
    return [one for one in threads(pull) if not (markers.closes_thread(one.body) or pull.is_resolved(one))]


class World:
    def __init__(self, tercet, project, model, start):
        self.tercet, self.project, self.repo, root = tercet, project, project.repo, project.root
        self.shops, self.parents, self.branches = {root: start}, {root: None}, {"main": root}
        self.set_branch("stack", root)
        self.pulls, self.heads = [], defaultdict(list)
        self.decided = defaultdict(set)
        """By pull request: each problem that a person has signed off, with the target."""
        self.set_aside = defaultdict(dict)
        """By pull request: the problem of each finding that is dismissed or waived."""
        self.overridden = {}
        """By pull request: the head, target and merge base that an approver has passed."""
        self.appearances, self.present = defaultdict(Counter), defaultdict(set)
        self.paused, self.held, self.unsettled = set(), False, False
        self.leaked, self.refused = set(), set()
        """Pull requests that have leaked a key, and those that a person has refused. No push need clear them."""
        self.mid_review, self._acting = None, threading.Lock()
        self._loop, self._stack = asyncio.Runner(), AsyncExitStack()
        model.calls.clear()  # A long run has no room for them.
        model.on("*", self._answer)
        self.restart()
        tercet.sql("DELETE FROM answers")  # With those of earlier histories, nothing could happen in mid-review.
        self.hold(False)

    def restart(self):
        extra = {"TERCET_REPOS": self.repo.name, "TERCET_MODE": "gate", "TERCET_SEND_APPROVALS": "true"}
        variables = {name: str(value) for name, value in (self.tercet.env | self.repo.settings | extra).items()}
        self._loop.run(self._stack.aclose())
        self.daemon = self._loop.run(self._stack.enter_async_context(open_daemon(settings.parse({}, variables))))

    def close(self):
        self._loop.run(self._stack.aclose())
        self._loop.close()

    def poll(self):
        self.unsettled = False
        self._note_problems()
        self._loop.run(self.daemon.run_once())
        self.mid_review = None
        self.project.finish_ci()

    def _answer(self, call):
        with self._acting:
            act, self.mid_review = self.mid_review, None
            if act and act():
                self.unsettled = True
        return stand_in.answer(call)

    def hold(self, held):
        """As if the model had asked for a long wait."""
        self.held = held
        self.tercet.sql("DELETE FROM holds")
        if held:
            self.tercet.sql("INSERT INTO holds VALUES ('model', now() + '1 day', 1, 'Overloaded.', true, false)")

    def commit(self, parent, shop):
        head = self.project.store.commit("refs/scratch", parent, shop.since(self.shops[parent]))
        self.shops[head], self.parents[head] = shop, parent
        return head

    def set_branch(self, name, head):
        if self.branches.get(name) != head:
            self.project.set_branch(name, head)
            self.branches[name] = head

    def move(self, pull, head):
        self.project.move(pull, head)
        self.heads[pull.number].append(head)

    def open(self, head, target, description):
        self.pulls.append(pull := self.project.open(head, target, description))
        self.heads[pull.number].append(head)

    def can_retarget(self, pull, target):
        return pull.target != target and self.project.can_retarget(pull, self.branches[target])

    def retarget(self, pull, target):
        """Returns whether it has moved."""
        if is_possible := self.can_retarget(pull, target):
            pull.retarget(target)
        return is_possible

    def ancestors(self, commit):
        while commit:
            yield commit
            commit = self.parents[commit]

    def merge_base(self, pull):
        ours = set(self.ancestors(pull.head))
        return next(commit for commit in self.ancestors(self.branches[pull.target]) if commit in ours)

    def problems(self, pull):
        return problems(self.shops[self.merge_base(pull)], self.shops[pull.head])

    def command(self, pull, text, author="maintainer"):
        """Comments and polls. Returns whether it was obeyed."""
        comment = pull.comment(f"/tercet {text}", author)
        self.poll()
        return obeyed(comment)

    def press(self, pull, verdict):
        """Submits a review and polls. Returns whether it answered the question."""
        review = pull.review("maintainer", verdict, "Seen.")
        self.poll()
        return self.project.has_answered(pull, review)

    def aim(self, pull):
        return pull.head, pull.target, self.merge_base(pull)

    @property
    def open_pulls(self):
        return [pull for pull in self.pulls if pull.state == "open"]

    def _note_problems(self):
        for pull in self.open_pulls:
            if self.overridden.get(pull.number) != self.aim(pull):
                self.overridden.pop(pull.number, None)
            now = self.problems(pull)
            self.appearances[pull.number].update(now - self.present[pull.number])
            self.present[pull.number] = now
            base = set(self.ancestors(self.merge_base(pull)))
            if any(self.shops[commit].key for commit in self.ancestors(pull.head) if commit not in base):
                self.leaked.add(pull.number)

    def faults(self):
        """All that is wrong on the forge, in words."""
        for pull in self.open_pulls:
            allowed = {problem for problem, target in self.decided[pull.number] if target == pull.target}
            allowed |= {*self.set_aside[pull.number].values()}
            is_green = self.project.is_green(pull)
            for problem in sorted(self.problems(pull) - allowed):
                if is_green and pull.number not in self.overridden:
                    yield f"green despite {problem.split()[0]}"
                if "APPROVED" in verdicts(pull):
                    yield f"approved despite {problem.split()[0]}"
            if self.project.is_held_by_ci(pull):
                if is_green:
                    yield "green despite its own pipeline"
            elif not is_green and self._should_pass(pull):
                yield "held for no reason"
            yield from self._repetitions(pull)

    def _should_pass(self, pull):
        """A gate that never opens is never wrongly green, so this is checked too."""
        numbers = {other.number for other in self.open_pulls if other.head == pull.head}
        if numbers <= self.overridden.keys():
            return not self.unsettled
        flawed = any(self.problems(other) for other in self.open_pulls if other.number in numbers)
        return not (flawed or self.held or self.unsettled or numbers & (self.paused | self.leaked | self.refused))

    def _repetitions(self, pull):
        if sum(markers.is_summary(comment.body) for comment in pull.comments) > 1:
            yield "two summaries"
        said = Counter(stand_in.problem_named(thread.body) for thread in threads(pull))
        for problem, times in said.items():
            if problem and times > self.appearances[pull.number][problem]:
                yield f"said twice: {problem.split()[0]}"
        if any((a.state, a.description) == (b.state, b.description) for a, b in pairwise(self.project.statuses(pull))):
            yield "one status twice"
        if max(Counter(verdicts(pull)).values(), default=0) > 1:
            yield "one verdict twice"
