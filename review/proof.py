"""A test that was written for a finding, and what its runs show."""

from typing import Literal

from review.value import Text, Value

State = Literal["proven", "reproduced", "not_reproduced", "not_run"]


class Run(Value):
    outcome: Literal["passed", "failed", "error"]
    """`error` is all that says nothing about the code: a skip, a fault of the test or the environment, a cap."""
    detail: Text = ""
    """The failure or the error, masked. Its first line sums it up."""

    @property
    def passed(self) -> bool:
        return self.outcome == "passed"


class Proof(Value):
    test: Text = ""
    """Empty if none was written."""
    file: str = ""
    """The name under which it runs, at the root of the repository."""
    head: Run | None = None
    base: Run | None = None
    fixed: Run | None = None
    """On the head with the finding's fix."""
    needs_other_fixes: bool = False
    """Another flaw stands in its way, so it was run with the review's other fixes too."""
    obstacle: Text = ""
    """Why no test was written or run."""
    declined: bool = False
    """The obstacle is the prover's own word that no test could show the finding."""
    temporary: bool = False
    """The obstacle may be gone by the next review."""
    upheld: bool = False
    """On an earlier head, it showed a finding that the verifier had confirmed."""
    weighed: bool = False
    """The verifier has ruled with it in sight."""

    @property
    def fails(self) -> bool:
        return self.head is not None and self.head.outcome == "failed"

    @property
    def fails_on_base(self) -> bool:
        return self.base is not None and self.base.outcome == "failed"

    @property
    def state(self) -> State:
        """What its runs show. A failure counts only from a test that is known to be able to pass."""
        if self.fails and _passed(self.base):
            return "proven"
        if self.fails and (_passed(self.fixed) or self.upheld):
            return "reproduced"
        return "not_reproduced" if _passed(self.head) else "not_run"

    @property
    def shows_flaw(self) -> bool:
        return self.state in ("proven", "reproduced")

    @property
    def still_fails(self) -> bool:
        """Whether a push has left the flaw in place, whatever a model makes of that push."""
        return self.upheld and self.fails

    @property
    def passes_with_fix(self) -> bool:
        return self.fails and _passed(self.fixed)

    @property
    def fails_with_fix(self) -> bool:
        return self.fails and self.fixed is not None and not self.fixed.passed


def _passed(run: Run | None) -> bool:
    return run is not None and run.passed
