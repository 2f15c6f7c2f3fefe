"""The moves of a history. After each poll, the forge is checked against what the shop's switches say."""

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from reports.pull_request import markers
from tests.histories import stand_in
from tests.histories.shop import EDITS, FLAWS, Shop
from tests.histories.world import World, open_threads

MAX_PULLS = 3
edits = st.sampled_from(EDITS)
choices = st.integers(0, 5)
mostly = st.sampled_from([True, True, True, False])
OPENINGS = {
    "first": st.sampled_from(FLAWS),
    "second": edits,
    **dict.fromkeys(["guard", "caller", "heedful"], st.booleans()),
}
OTHER = {"main": "stack", "stack": "main"}


def options(histories, steps=6):
    return settings(
        max_examples=histories,
        stateful_step_count=steps,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )


class History(RuleBasedStateMachine):
    """`on_fault` is given the fault, and the moves that led to it.

    A move that does not apply does nothing. A precondition would tie Hypothesis's draws to the daemon's timing.
    """

    project_class: type

    def __init__(self, tercet, server, model, on_fault):
        super().__init__()
        self._tercet, self._server, self._model, self._on_fault = tercet, server, model, on_fault
        self.world, self.moves, self.unpolled, self.faulty = None, [], False, False

    @initialize(**OPENINGS)
    def open(self, first, second, guard, caller, heedful):
        self._create(guard, caller, heedful)
        self._open_first(second | first)

    def teardown(self):
        if self.world:
            try:
                self._finish()
            finally:
                self.world.close()

    @rule(which=choices, edit=edits, poll=mostly)
    def push(self, which, edit, poll):
        self._commit(which, lambda shop: shop._replace(**edit), f"push {edit}", poll)

    @rule(which=choices, and_back=st.booleans())
    def push_a_variation(self, which, and_back):
        self._commit(which, Shop.varied, "push a variation", True)
        if and_back:
            self._force_push(self._pull(which), 0, True)

    @rule(which=choices, padding=st.integers(0, 2), swapped=st.booleans(), poll=mostly)
    def move_code(self, which, padding, swapped, poll):
        edit = {"padding": padding, "swapped": swapped}
        self._commit(which, lambda shop: shop._replace(**edit), f"move code {edit}", poll)

    @rule(which=choices, poll=mostly)
    def revert(self, which, poll):
        parent = self.world.parents[self._pull(which).head]
        self._commit(which, lambda shop: self.world.shops.get(parent, shop), "revert", poll)

    @rule(which=choices, back=choices, poll=mostly)
    def force_push(self, which, back, poll):
        self._force_push(self._pull(which), back, poll)

    @rule(which=choices, edit=st.sampled_from([{"notes": 1}, {"caller": True}, {"guard": False}, {"guard": True}]))
    def rebase(self, which, edit):
        world, pull = self.world, self._pull(which)
        base, tip = world.shops[world.merge_base(pull)], world.branches[pull.target]
        world.set_branch(pull.target, tip := world.commit(tip, world.shops[tip]._replace(**edit)))
        world.move(pull, world.commit(tip, world.shops[pull.head].rebased(base, world.shops[tip])))
        self._did(f"#{pull.number}: rebase, after {pull.target} gained {edit}")

    @rule(which=choices, depth=st.integers(0, 2), poll=mostly)
    def move_target(self, which, depth, poll):
        """Moves merge bases, and touches no pull request."""
        commits = list(self.world.ancestors(self._pull(which).head))
        self.world.set_branch("stack", commits[min(depth, len(commits) - 1)])
        self._did(f"force-push stack to #{self._pull(which).number}~{depth}", poll)

    @rule(which=choices, poll=mostly)
    def retarget(self, which, poll):
        pull = self._pull(which)
        if self.world.retarget(pull, OTHER[pull.target]):
            self._did(f"#{pull.number}: retarget to {pull.target}", poll)

    @rule(which=choices)
    def retarget_in_mid_review(self, which):
        """It is read against a branch that holds its flaws, and is aimed at main before the verdict."""
        world, pull = self.world, self._pull(which)
        world.set_branch("stack", pull.head)
        world.move(pull, world.commit(pull.head, world.shops[pull.head]._replace(notes=2 + len(self.moves))))
        world.retarget(pull, "stack")
        world.mid_review = lambda: world.retarget(pull, "main")
        self._did(f"#{pull.number}: stack, push, and retarget in mid-review")

    @rule(which=choices, poll=mostly)
    def close_or_reopen(self, which, poll):
        pull = self._pull(which)
        pull.close() if pull.state == "open" else self.world.project.reopen(pull)
        self._did(f"#{pull.number}: {pull.state}", poll)

    @rule(which=choices, stacked=mostly, poll=mostly)
    def share_a_commit(self, which, stacked, poll):
        world, pull = self.world, self._pull(which)
        if len(world.pulls) < MAX_PULLS:
            if stacked:
                world.set_branch("stack", pull.head)
            world.open(pull.head, OTHER[pull.target], self.description)
            self._did(f"open #{len(world.pulls)} from #{pull.number}'s commit; stack holds it: {stacked}", poll)

    @rule(which=choices, then=edits)
    def pause_or_unpause(self, which, then):
        pull = self._pull(which)
        verb = "unpause" if pull.number in self.world.paused else "pause"
        if pull.state == "open" and self._command(pull, verb, "author"):
            self.world.paused ^= {pull.number}
            self._did(f"#{pull.number}: {verb}", False)
            self.push(which, then, True)

    @rule()
    def hold_or_release(self):
        self.world.hold(not self.world.held)
        self._did(f"model on hold: {self.world.held}", not self.world.held)

    @rule(which=choices, thread=choices, how=st.sampled_from(["dismiss", "waive", "resolve"]), then=st.integers(0, 3))
    def set_aside(self, which, thread, how, then):
        self._catch_up()
        world, pull = self.world, self._pull(which)
        if pull.state != "open" or not (found := open_threads(pull)):
            return
        chosen = found[thread % len(found)]
        finding, problem = markers.finding_id(chosen.body), stand_in.problem_named(chosen.body) or "key"
        if how == "resolve":
            pull.resolve(chosen, "maintainer")
            # It counts once Tercet looks, which may be after a pause or a hold.
            is_done = "**Warning:**" in chosen.body
            world.poll()
        else:
            is_done = self._command(pull, f"{how} {finding} It is meant.")
        if is_done:
            world.set_aside[pull.number][finding] = problem
            self._did(f"#{pull.number}: {how} {problem}", False)
            self._check()
            if then & 1:
                self.push_a_variation(which, False)
            if then & 2:
                self.reopen(which)

    @rule(which=choices)
    def reopen(self, which):
        self._catch_up()
        pull = self._pull(which)
        aside = self.world.set_aside[pull.number]
        if (finding := next(iter(aside), None)) and self._command(pull, f"reopen {finding}"):
            self._did(f"#{pull.number}: reopen {aside.pop(finding)}", False)
            self._check()

    @rule(which=choices, agrees=mostly, by_button=st.booleans(), then_vary=mostly)
    def sign_off(self, which, agrees, by_button, then_vary):
        self._catch_up()
        world, pull, verb = self.world, self._pull(which), "approve" if agrees else "request-changes"
        if "tercet:needs-human" not in pull.labels or self.faulty:
            return
        if world.press(pull, verb) if by_button else self._command(pull, f"{verb} {pull.head}"):
            if agrees:
                # A leak is asked about even once it is deleted, and the answer says that the key is revoked.
                passed = world.problems(pull) | ({"key"} if pull.number in world.leaked else set())
                world.decided[pull.number] |= {(problem, pull.target) for problem in passed}
            else:
                world.refused.add(pull.number)
            self._did(f"#{pull.number}: {verb}{' by button' * by_button}", False)
            self._check()
            if then_vary:
                self.push_a_variation(which, False)

    @rule(which=choices, edit=st.sampled_from(FLAWS))
    def press_what_must_not_count(self, which, edit):
        """An Approve before the push is reviewed, an Approve of the commit before, and the author's own attempts."""
        self._catch_up()
        pull = self._pull(which)
        before = pull.head
        self.push(which, edit, False)
        if pull.state != "open" or pull.head == before:
            return
        pull.review("maintainer", "approve")
        self._did(f"#{pull.number}: Approve before the question")
        pull.review("maintainer", "approve", commit=before)  # GitLab itself refuses this one.
        pull.comment(f"/tercet override {pull.head} It is mine.", "author")
        for thread in open_threads(pull):
            pull.resolve(thread, "author")
        self._did(f"#{pull.number}: Approve of the commit before; the author overrides and resolves")

    @rule(which=choices, then=st.sampled_from(["stay", "push", "retarget", "move the target"]), edit=edits)
    def override(self, which, then, edit):
        self._catch_up()
        world, pull = self.world, self._pull(which)
        # In a repository with nothing open, a comment is heard only once something is.
        if pull.state == "open" and self._command(pull, f"override {pull.head} It cannot wait."):
            world.overridden[pull.number] = world.aim(pull)
            self._did(f"#{pull.number}: override", False)
            self._check()
            if then == "push":
                self.push(which, edit, True)
            elif then == "retarget":
                self.retarget(which, True)
            elif then == "move the target":
                self.move_target(which, 1, True)

    @rule(which=choices)
    def retarget_under_an_override(self, which):
        self._catch_up()
        pull = self._pull(which)
        # Tercet knows a target from a review, and has none after a pause or a move in mid-review.
        is_known = not (pull.number in self.world.paused or self.world.unsettled)
        if pull.state == "open" and is_known and self.world.can_retarget(pull, OTHER[pull.target]):
            pull.comment(f"/tercet override {pull.head} It cannot wait.")
            self._did(f"#{pull.number}: override, not yet heard", False)
            self.retarget(which, True)

    @rule()
    def restart(self):
        self.world.restart()
        self._did("restart")

    def _create(self, guard, caller, heedful, **particulars):
        start = Shop(guard=guard, caller=caller)
        project = self.project_class(self._server, self._tercet.folder, start.since(None), **particulars)
        self.world, self.description = World(self._tercet, project, self._model, start), stand_in.HEEDFUL * heedful
        self.moves.append(f"main has guard={guard}, caller={caller}; heedful={heedful}")

    def _open_first(self, edit):
        world, root = self.world, self.world.branches["main"]
        world.open(world.commit(root, world.shops[root]._replace(**edit)), "main", self.description)
        self._did(f"open #1 with {edit}")

    def _finish(self):
        self._catch_up()

    def _pull(self, which):
        return self.world.pulls[which % len(self.world.pulls)]

    def _commit(self, which, edit, move, poll):
        world, pull = self.world, self._pull(which)
        if (shop := edit(world.shops[pull.head])) != world.shops[pull.head]:
            world.move(pull, world.commit(pull.head, shop))
            self._did(f"#{pull.number}: {move}", poll)

    def _force_push(self, pull, back, poll):
        if earlier := [head for head in reversed(self.world.heads[pull.number]) if head != pull.head]:
            self.world.move(pull, earlier[back := back % len(earlier)])
            self._did(f"#{pull.number}: force-push back by {back + 1}", poll)

    def _command(self, pull, text, author="maintainer"):
        return not self.faulty and self.world.command(pull, text, author)

    def _did(self, move, poll=True):
        self.moves.append(move)
        self.unpolled = True
        if poll:
            self._catch_up()

    def _catch_up(self):
        if self.unpolled and not self.faulty:
            self.world.poll()
            self._check()

    def _check(self):
        self.unpolled = False
        self.moves.append("poll")
        if fault := next(self.world.faults(), None):
            self.faulty = True
            self._on_fault(fault, self.moves.copy())
