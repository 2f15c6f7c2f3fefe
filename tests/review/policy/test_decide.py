import random
from itertools import product

import pytest

from review.policy.decide import decide
from review.rules import Thresholds
from tests.review.samples import NAMES, found, reviewed

TRIPLES = list(product(range(11), repeat=3))
SEVERITIES = ("suggestion", "warning", "critical")


def verdict(*arguments, **options):
    return decide(reviewed(*arguments, **options), Thresholds(), may_revise=False).verdict


def test_every_triple_whose_low_scores_rest_on_confirmed_findings():
    for scores in TRIPLES:
        findings = [found(name) for name, score in zip(NAMES, scores, strict=True) if score < 7]
        expected = "NEEDS_HUMAN" if scores[0] < 4 else "REQUEST_CHANGES" if findings else "APPROVE"
        assert verdict(scores, findings) == expected, scores


def test_every_triple_without_findings_is_revised_and_then_goes_to_a_person():
    for scores in TRIPLES:
        low = min(scores) < 7
        assert decide(reviewed(scores), Thresholds(), may_revise=True).revise == low, scores
        assert verdict(scores) == ("NEEDS_HUMAN" if low else "APPROVE"), scores


@pytest.mark.parametrize("findings", [[], [found("security")], [found("security", "critical")]])
def test_security_1_is_not_averaged_away_by_two_tens(findings):
    assert verdict((1, 10, 10), findings) == "NEEDS_HUMAN"


@pytest.mark.parametrize(
    ("finding", "expected"),
    [
        (found("security", "critical"), "NEEDS_HUMAN"),
        (found("quality", "critical"), "REQUEST_CHANGES"),
        (found("quality", "critical", "uncertain"), "NEEDS_HUMAN"),
        (found("quality", "critical", "refuted"), "APPROVE"),
        (found("quality", "warning", "uncertain"), "APPROVE"),
        (found("quality", "warning", None), "NEEDS_HUMAN"),
    ],
)
def test_a_finding_outweighs_three_tens_as_far_as_its_ruling_goes(finding, expected):
    assert verdict((10, 10, 10), [finding]) == expected


def worse_inputs(scores, findings):
    for index, score in enumerate(scores):
        for lower in [None, score // 2] if score is not None else []:
            yield {"scores": [*scores[:index], lower, *scores[index + 1 :]]}
    for name, severity, ruling in product(NAMES, SEVERITIES[1:], ("confirmed", None)):
        yield {"findings": [*findings, found(name, severity, ruling, id="one more")]}
    for index, each in enumerate(findings):
        for worse in (each.but(severity="critical"), each.but(ruling=None)):
            yield {"findings": [*findings[:index], worse, *findings[index + 1 :]]}
    yield {"state": "unreviewed"}
    yield {"sensitive": True}


def test_a_worse_input_never_turns_another_verdict_into_an_approval():
    chance, tried = random.Random(2), 0
    rulings = ("confirmed", "refuted", "uncertain", "preexisting", None)
    for _ in range(400):
        scores = chance.choices([None, *range(11), *[9] * 12], k=3)
        findings = [
            found(chance.choice(NAMES), chance.choice(SEVERITIES), chance.choice(rulings), id=str(number))
            for number in range(chance.randrange(4))
        ]
        if verdict(scores, findings) != "APPROVE":
            tried += 1
            for worse in worse_inputs(scores, findings):
                assert verdict(**{"scores": scores, "findings": findings} | worse) != "APPROVE", (scores, worse)
    assert tried > 100


def test_a_low_score_with_only_suggestions_behind_it_passes():
    assert verdict((9, 5, 9), [found("quality", "suggestion", None)]) == "APPROVE"


@pytest.mark.parametrize("obstacle", [{"state": "unreviewed"}, {"sensitive": True}, {"scores": (10, None, 10)}])
def test_perfect_scores_do_not_pass_what_is_unread_or_sensitive(obstacle):
    assert verdict(**{"scores": (10, 10, 10)} | obstacle) == "NEEDS_HUMAN"
