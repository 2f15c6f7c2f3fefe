"""The moves of a history. After each poll, the forge is checked against what the shop's switches say."""

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from reports.pull_request import markers
from tests.histories import stand_in
from tests.histories.shop import EDITS, FLAWS, Shop
from tests.histories.world import World
from tests.stories import threads

MAX_PULLS = 3
edits = st.sampled_from(EDITS)
choices = st.integers(0, 5)
mostly = st.sampled_from([True, True, True, False])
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

    def __init__(self, tercet, github, model, on_fault):
        super().__init__()
        self._parts, self._on_fault = (tercet, github, model), on_fault
        self.world, self.moves, self.unpolled, self.faulty = None, [], False, False

    @initialize(
        first=st.sampled_from(FLAWS), second=edits, guard=st.booleans(), caller=st.booleans(), heedful=st.booleans()
    )
    def open(self, first, second, guard, caller, heedful):
        start = Shop(guard=guard, caller=caller)
        self.world, self.description = World(*self._parts, start), stand_in.HEEDFUL * heedful
        head = self.world.commit(self.world.repo.branches["main"], start._replace(**second | first))
        self.world.open(head, "main", self.description)
        self._did(f"main has guard={guard}, caller={caller}; heedful={heedful}; open #1 with {second | first}")

    def teardown(self):
        if self.world:
            try:
                self._catch_up()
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
        base, tip = world.shops[world.merge_base(pull)], world.repo.branches[pull.target]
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
        pull.retarget(OTHER[pull.target])
        self._did(f"#{pull.number}: retarget to {pull.target}", poll)

    @rule(which=choices)
    def retarget_in_mid_review(self, which):
        """It is read against a branch that holds its flaws, and is aimed at main before the verdict."""
        world, pull = self.world, self._pull(which)
        world.set_branch("stack", pull.head)
        pull.retarget("stack")
        world.mid_review = lambda: pull.retarget("main")
        notes = 2 + len(self.moves)
        self._commit(which, lambda shop: shop._replace(notes=notes), "stack, push, and retarget in mid-review", True)

    @rule(which=choices, poll=mostly)
    def close_or_reopen(self, which, poll):
        pull = self._pull(which)
        pull.close() if pull.state == "open" else pull.reopen()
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

    @rule(which=choices, thread=choices, then_vary=mostly)
    def dismiss(self, which, thread, then_vary):
        self._catch_up()
        pull = self._pull(which)
        if found := [one for one in threads(pull) if not one.resolved and pull.state == "open"]:
            body = found[thread % len(found)].body
            problem = stand_in.problem_named(body) or "key"
            if self._command(pull, f"dismiss {markers.finding_id(body)} It is meant."):
                self.world.decided[pull.number].add((problem, None))
                self._did(f"#{pull.number}: dismiss {problem}", False)
                self._check()
                if then_vary:
                    self.push_a_variation(which, False)

    @rule(which=choices, agrees=mostly, then_vary=mostly)
    def sign_off(self, which, agrees, then_vary):
        self._catch_up()
        world, pull, verb = self.world, self._pull(which), "approve" if agrees else "request-changes"
        if "tercet:needs-human" in pull.labels and self._command(pull, f"{verb} {pull.head}"):
            if agrees:
                world.decided[pull.number] |= {(problem, pull.target) for problem in world.problems(pull)}
            else:
                world.blocked_for_good.add(pull.number)
            self._did(f"#{pull.number}: {verb}", False)
            self._check()
            if then_vary:
                self.push_a_variation(which, False)

    @rule()
    def restart(self):
        self.world.restart()
        self._did("restart")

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
