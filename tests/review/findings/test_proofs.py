from itertools import product

from review.finding import RANK, Ruling
from review.findings.duplicates import merge, merge_rewordings
from review.findings.proofs import keep_failing_open
from review.proof import Proof, Run
from tests.review.samples import NAMES, found, reviewed

FAILING = Proof(test="test", head=Run(outcome="failed"), upheld=True)
RULINGS = (None, "confirmed", "uncertain", "refuted", "preexisting")


def test_no_report_and_no_ruling_closes_or_softens_a_finding_whose_test_still_fails():
    reports = product(NAMES, RANK, ("It fails", "Something else entirely"), ("a.py", "moved.py"))
    for recheck, (specialist, severity, title, path), kind in product((None, "edited"), reports, RULINGS):
        proved = found("quality", id="proved", carried=True, recheck=recheck, proof=FAILING)
        again = found(specialist, severity, ruling=None, title=title, path=path, message="An attacker gets in.")
        review = reviewed((9, 5, 9), merge([proved], [again])[0])
        due = [finding for finding in review.findings if finding.recheck or not finding.ruling]
        review = review.with_findings(finding.but(ruling=kind and Ruling(kind=kind)) for finding in due)

        kept = merge_rewordings(keep_failing_open(due, review), ()).finding("proved")

        assert (kept.is_open, kept.ruled("confirmed"), kept.proof) == (True, True, FAILING), (again, kind)
        assert RANK[kept.severity] <= RANK["warning"]
        assert kind == "confirmed" or (kept.severity, kept.message) == ("warning", ""), (again, kind)


def test_a_flaw_that_is_reported_in_its_new_place_is_the_same_finding():
    proved = found("quality", id="proved", carried=True, recheck="edited", place="outside", proof=FAILING)

    [kept], _ = merge([proved], [found("quality", ruling=None, path="moved.py", line=40, end_line=40)])

    assert (kept.id, kept.where, kept.place, kept.recheck) == ("proved", "moved.py:40", "changed", None)


def test_a_failure_counts_only_from_a_test_that_has_passed_somewhere():
    runs = (None, *(Run(outcome=outcome) for outcome in ("passed", "failed", "error")))
    for head, base, fixed in product(runs, repeat=3):
        failed, can_pass = head == runs[2], runs[1] in (base, fixed)
        assert Proof(head=head, base=base, fixed=fixed).shows_flaw == (failed and can_pass)
