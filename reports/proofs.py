"""What is said of a finding's test, in every format. Nothing here is escaped yet."""

from collections import Counter
from typing import NamedTuple

from review.english import count
from review.finding import Finding
from review.fixes.carry_over import has_fix
from review.proof import Proof, Run
from review.record import Review
from review.value import clipped

LABELS = {"proven": "Proven", "reproduced": "Reproduced", "not_reproduced": "Not reproduced", "not_run": "Not run"}
LANGUAGES = {"py": "python", "cjs": "javascript", "mjs": "javascript", "ts": "typescript"}
FAILURE = "Run as {file} in the repository's root, it fails with:"
MAX_CAUSES = 3


class ProofText(NamedTuple):
    label: str
    why: str
    file: str
    test: str
    failure: str

    @property
    def language(self) -> str:
        return LANGUAGES.get(self.file.rpartition(".")[2], "")


def described(finding: Finding) -> ProofText | None:
    """The finding's proof, whatever came of it."""
    if not (proof := finding.proof):
        return None
    return ProofText(LABELS[proof.state], why(finding), proof.file, proof.test, proof.head.detail if proof.head else "")


def shown(finding: Finding) -> ProofText | None:
    """The proof that an author is shown. A test that passed would be read as a refutation, which it is not."""
    return described(finding) if finding.proof and finding.proof.shows_flaw else None


def tag(finding: Finding) -> str:
    return f"{proof.label.lower()} by a test" if (proof := shown(finding)) else ""


def why(finding: Finding) -> str:
    proof = finding.proof
    assert proof
    match proof.state:
        case "proven":
            return f"The test passes before this change, and fails after it. {_fix(finding, proof)}".strip()
        case "reproduced":
            before = "It fails before the change too." if proof.fails_on_base else "It cannot run on the old code."
            return " ".join(filter(None, ["The test fails on this change.", _fix(finding, proof), before]))
        case "not_reproduced":
            return "The test passes now." if proof.upheld else "The test passes, which does not refute the finding."
        case "not_run":
            return _obstacle(proof)


def notices(review: Review) -> list[str]:
    """Each cause for which tests were not run, once."""
    proofs = (finding.proof for finding in review.open_findings if finding.proof)
    tried = (proof for proof in proofs if (proof.obstacle or proof.head) and not proof.declined)
    causes = Counter(_obstacle(proof) for proof in tried if proof.state == "not_run")
    return [f"No proof for {count(number, 'finding')}. {cause}" for cause, number in causes.most_common(MAX_CAUSES)]


def _fix(finding: Finding, proof: Proof) -> str:
    if has_fix(finding):
        company = " together with the other fixes" if proof.needs_other_fixes else ""
        return f"The suggested fix was tested, and makes it pass{company}." if proof.passes_with_fix else ""
    return "No fix is offered, since none made it pass." if proof.fails_with_fix else ""


def _obstacle(proof: Proof) -> str:
    if proof.obstacle or proof.head is None:
        return proof.obstacle or "The test was not run on this commit."
    if proof.fails:
        withheld = ", nor with a fix, so none is offered" if proof.fixed else ""
        return f"The test passed on no version of the code{withheld}: {_summed_up(proof.head)}"
    return f"The test did not run: {_summed_up(proof.head)}"


def _summed_up(run: Run) -> str:
    return clipped(run.detail.partition("\n")[0], 200)
