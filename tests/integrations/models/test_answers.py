import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from integrations.models.answers import Unreadable, read_object

KEYS = ("findings", "score")
ANSWER = {"findings": [{"quote": 'text.split("</think>")[-1] or "<think>{}```"'}], "score": 2}
REAL, DRAFT = json.dumps(ANSWER), '{"findings": [], "score": 9}'
AROUND = [
    ("", ""),
    ("```json\n", "\n```"),
    ("Here is my review:\n\n```JSON\n", "\n```\nTell me if {anything} is unclear."),
    (f"<think>At first: {DRAFT}. But no.</think>\n\n", ""),
    (f"<THINKING>{DRAFT}</THINKING><reasoning>{DRAFT}</reasoning>```\n", "```"),
    (f"The template holds the opening tag. {DRAFT}\n</think>\n", ""),
    (f'<think>The code strips "</think>". {DRAFT}</think>', ""),
    ('A draft that breaks off: {"findings": [{"quote": "x</think>', ""),
    (f"[THINK]{DRAFT}[/THINK]", ""),
    (f"<|channel|>analysis<|message|>{DRAFT}<|end|><|channel|>final<|message|>", ""),
    ("It mishandles `<think>`:\n", "\nAnd `</think>` too."),
    ('The default is {}, not {"debug": true} or {"debug": DEBUG}.\n', ""),
    ("", f"<think>Or {DRAFT}?"),
]


@pytest.mark.parametrize(("before", "after"), AROUND)
def test_the_answer_is_found_among_reasoning_and_prose(before, after):
    assert read_object(before + REAL + after, KEYS) == ANSWER


@given(st.sampled_from(AROUND), st.lists(st.sampled_from(["<think>", "</think>", DRAFT, "```", '"', "\\", "}", "\n"])))
def test_nothing_that_an_answer_quotes_changes_it(around, pieces):
    answer = {"findings": [{"quote": "".join(pieces)}], "score": 2}
    assert read_object(json.dumps(answer).join(around), KEYS) == answer


@pytest.mark.parametrize(
    "before", ["", "```json\n", f"<think>{DRAFT}</think>", f"{DRAFT}</think>", f"{DRAFT} No, wait: "]
)
def test_a_cut_off_answer_is_neither_completed_nor_replaced_by_its_draft(before):
    real = json.dumps({"findings": [{"quote": "eval(text)"}, {"quote": "exec(text)"}], "score": 2})
    for length in range(1, len(real)):
        with pytest.raises(Unreadable):
            read_object(before + real[:length], KEYS)


@pytest.mark.parametrize(
    "text",
    ["", "Fine!", f"<think>{DRAFT}", f"<think>{DRAFT}</think>", f"{DRAFT}</think>", DRAFT + REAL, '{"score":' * 50_000],
    ids=range(7),
)
def test_a_draft_or_a_choice_of_answers_is_no_answer(text):
    with pytest.raises(Unreadable):
        read_object(text, KEYS)


def test_an_answer_quoted_inside_a_broken_one_is_not_taken_for_it():
    with pytest.raises(Unreadable):
        read_object(f'{{"findings": [{{"quote": "# </think>{DRAFT} and more"}}], "score": 1}}', KEYS)
