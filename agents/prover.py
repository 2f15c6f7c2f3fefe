"""The cheaper model writes a test for a finding. Code runs it, and asks again if it does not run."""

from pydantic import BaseModel

from agents.calls.caller import CallPurpose
from agents.calls.query import NoAnswer, Query
from agents.context import AgentContext
from agents.prompts import prompt
from agents.verifier_task import show_code
from integrations.models.conversation import Request
from proofs.executor import Executor
from proofs.runners import Runner
from review.finding import Finding
from review.prompt.render import show_path, show_prose
from review.prompt.statements import show_statements
from review.proof import Proof
from review.record import Review
from review.value import Text, clipped

MAX_TRIES = 3
MAX_TEST_LENGTH = 4_000
MAX_CODE_LENGTH = 8_000
"""Of the code around the finding, in characters."""


class Written(BaseModel):
    test: Text | None
    why: Text | None = None


async def prove(context: AgentContext, executor: Executor, review: Review, finding: Finding) -> Proof:
    """The finding's test, run on the head and the base. Raises `Unavailable`, before any call if it can."""
    runner = await executor.runner_for(finding.path)
    task, proof = await _task(context, review, finding, runner), Proof()
    for _ in range(MAX_TRIES):
        try:
            written = await _ask(context, task, review.revisions)
        except NoAnswer as failure:
            return proof if proof.test else Proof(obstacle=f"No test was written: {failure}.")
        if not (test := (written.test or "").strip()):
            why = clipped(" ".join((written.why or "").split()), 300) or "The prover saw no way to test it."
            return proof if proof.test else Proof(obstacle=why, declined=True)
        proof = await executor.compare(Proof(test=f"{test}\n", file=runner.file_name(test)), finding.path)
        assert proof.head
        if proof.head.outcome != "error":
            break
        task += f"\n\nYou wrote:\n{show_prose(test, MAX_TEST_LENGTH)}\n\nIt did not run. Write it again:\n"
        task += show_prose(proof.head.detail, MAX_TEST_LENGTH)
    return proof


async def _ask(context: AgentContext, task: str, round_: int) -> Written:
    async def too_long(written: Written) -> str | None:
        return f"the test is over {MAX_TEST_LENGTH} characters." if len(written.test or "") > MAX_TEST_LENGTH else None

    request = Request(model=context.fix_model.name, system=prompt("prover"), form=Written, task=task)
    query = Query(request, Written, context.toolbox(), too_long)
    written = (await query.ask(context.caller, CallPurpose("prover", round_, context.fix_model, optional=True))).answer
    if fault := await too_long(written):
        raise NoAnswer(fault.rstrip("."))
    return written


async def _task(context: AgentContext, review: Review, finding: Finding, runner: Runner) -> str:
    ruling = finding.ruling
    assert ruling
    about = [
        f'<finding id="{finding.id}" path={show_path(finding.path)} line={finding.line}>',
        show_prose("\n".join([finding.title, finding.message]), 3_000),
        "Its open question:" if finding.ruled("uncertain") else "Confirmed because:",
        show_prose(ruling.reason, 600),
        *(["The evidence:", show_prose(ruling.evidence, 600)] if ruling.evidence not in finding.quote else []),
        "</finding>",
    ]
    purpose = show_statements(review, MAX_CODE_LENGTH // 4)
    code = await show_code(context, review.but(revisions=0), [finding], MAX_CODE_LENGTH)
    return "\n\n".join([f"You are the prover. {runner.instructions}", purpose, *code, "\n".join(about)])
