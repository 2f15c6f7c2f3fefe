"""The nodes that have a test written and run for each serious finding, and show the verifier those that fail."""

from collections import Counter

import structlog

from agents import prover, verifier
from graph.context import Context
from graph.step import StepResult, step
from proofs.bubblewrap import Unavailable
from proofs.executor import Executor
from review.errors import Outage
from review.finding import Finding
from review.findings.proofs import affords_another, for_new_head, to_prove, to_reconsider
from review.proof import Proof
from review.record import Review


@step
async def prove(review: Review, context: Context) -> StepResult:
    """Has a test written and run for each serious finding, worst first, while the prover's share of the cost lasts."""
    assert context.agents
    assert context.executor
    agents, outage, states, asked = context.agents, None, Counter[str](), 0
    for finding in to_prove(review):
        if outage:
            proof = Proof(obstacle=outage, temporary=True)
        elif not affords_another(review, agents.caller.calls, agents.caller.budget.limit, tried=asked):
            proof = Proof(obstacle="Tests for worse findings had used up their share of the review's cost.")
        else:
            try:
                proof = await prover.prove(agents, context.executor, review, finding)
                asked += 1
            except Unavailable as error:
                proof = _unavailable(Proof(), error)
            except Outage as error:
                if error.service == "database":
                    raise
                # The verdict stands without proofs, so it does not wait for their model.
                proof = Proof(obstacle=(outage := str(error)), temporary=True)
        review = review.with_findings([finding.but(proof=proof)])
        states["awaiting a fix" if proof.fails and not proof.shows_flaw else proof.state.replace("_", " ")] += 1
    return review, ", ".join(f"{number} {state}" for state, number in states.items())


@step
async def reconsider(review: Review, context: Context) -> StepResult:
    """The verifier rules again on uncertain findings, since what a test shows may be what the change intends."""
    shown = [finding for finding in to_reconsider(review) if finding.proof and finding.proof.shows_flaw]
    if not (context.agents and shown):
        return review, "no test shows a flaw"
    ruled = [result.finding for result in await verifier.verify(context.agents, review, shown) if result.finding.ruling]
    weighed = (finding.but(proof=finding.proof.but(weighed=True)) for finding in ruled if finding.proof)
    kinds = Counter(finding.ruling.kind for finding in ruled if finding.ruling)
    note = ", ".join(f"{number} {kind}" for kind, number in kinds.items())
    return review.with_findings(weighed), note or "no ruling"


async def with_tests_run_again(prior: Review, review: Review, executor: Executor | None) -> Review:
    """The `prior` review, with its findings' tests run on the head and the base of this one."""
    return prior.with_findings([await _run_again(finding, review, executor) for finding in prior.findings])


async def _run_again(finding: Finding, review: Review, executor: Executor | None) -> Finding:
    if not ((proof := for_new_head(finding)) and proof.test):
        return finding.but(proof=proof if executor and not review.requested else None)
    if not (executor and (finding.is_open or proof.upheld)):
        return finding.but(proof=proof)
    try:
        proof = await executor.compare(proof, finding.path)
    except Unavailable as error:
        return finding.but(proof=_unavailable(proof, error))
    is_written_anew = review.requested and finding.is_open and not proof.shows_flaw
    return finding.but(proof=None if is_written_anew else proof)


def _unavailable(proof: Proof, error: Unavailable) -> Proof:
    if error.cure:
        structlog.get_logger().warning("no test can be run", cause=str(error))
    advice = " `tercet doctor` names the cure." if error.cure else ""
    return proof.but(obstacle=error.cause + advice, temporary=True)
