"""What the specialists are shown, and what they can look up."""

import random
import re

from review.diff import FileDiff, Hunk, Line
from review.outline import Block, Outline
from review.prompt.widen import MAX_GROWTH, MIN_ROOM, Widenable, surroundings, widen
from tests.fakes.model import Tools, finding, report


def function(name, lines, changed=None):
    body = "".join(f"    {name}_{n} = {'new' if n == changed else 'old'}({n})\n" for n in range(lines))
    return f"def {name}(old, new):\n{body}\n\n"


def numbers(call):
    return [int(number) for number in re.findall(r"(?m)^(\d+)[+ ]", call.shared)]


def test_a_changed_function_is_shown_whole_unless_it_is_long_or_the_tier_is_fast(tercet, model, shop):
    shop.commit({"sums.py": function("before", 20) + function("short", 60) + function("long", 400)})
    shop.commit({"sums.py": function("before", 20) + function("short", 60, 30) + function("long", 400, 200)})

    tercet.review(shop.path, "--base", "HEAD~")
    assert numbers(model.calls[-1]) == [*range(24, 85), *range(262, 314)]

    tercet.review(shop.path, "--base", "HEAD~", TERCET_TIER="fast")
    assert numbers(model.calls[-1]) == [*range(52, 59), *range(285, 292)]


def test_a_budget_that_cannot_pay_for_whole_functions_buys_the_lean_reading(tercet, model, shop):
    names = [f"sum{n}" for n in range(12)]
    shop.commit({"sums.py": "".join(function(name, 40) for name in names)})
    shop.commit({"sums.py": "".join(function(name, 40, 20) for name in names)})
    result = tercet("review", shop.path, "--base", "HEAD~", "--budget", 0.16)
    assert result.code == 0, result.out
    assert {len(numbers(call)) for call in model.calls} == {12 * 7}
    assert "budget" in result.out


def test_widening_keeps_every_line_once_in_order_and_within_its_room():
    for seed in range(200):
        chance = random.Random(seed)
        text = [f"line {n} {'x' * chance.randrange(150)}" for n in range(1, 1_201)]
        cuts = sorted(chance.sample(range(1, 1_201), 12))
        blocks = [Block(first, last, f"f{first}", True) for first, last in zip(cuts[::2], cuts[1::2], strict=True)]
        hunks = tuple(
            Hunk(tuple(Line("+" if n == at else " ", None, n, text[n - 1]) for n in range(at - 3, at + 4)))
            for at in sorted(chance.sample(range(4, 1_190, 8), chance.randint(1, 40)))
        )
        file, whole = FileDiff("a.py", "modified", hunks), "\n".join(text)
        [wide] = widen([Widenable(file, surroundings(file, Outline(whole, blocks), whole))])

        shown = [line.new for line in wide.lines()]
        assert shown == sorted(set(shown))
        assert set(file.lines()) <= set(wide.lines())
        assert all(line.text == text[line.new - 1] for line in wide.lines())
        assert all(hunk.lines[-1].new - hunk.lines[0].new == len(hunk.lines) - 1 for hunk in wide.hunks)
        lean, deep = (sum(len(line.text) + 5 for line in one.lines()) for one in (file, wide))
        assert deep - lean <= max(lean * MAX_GROWTH, MIN_ROOM)


def test_strict_sweeps_again_knowing_what_was_found(tercet, model, shop):
    first = finding("pay.py", "return total / count", line=2, title="No items divides by zero")
    missed = finding("pay.py", "return int(cents)", line=6, title="Fractions of a cent are lost")
    model.on("quality", lambda call: report(missed if first["title"] in call.task else first))
    shop.commit(
        {"pay.py": "def mean(total, count):\n    return total / count\n\n\ndef due(cents):\n    return int(cents)\n"}
    )

    assert [one["line"] for one in tercet.review(shop.path)["findings"]] == [2]
    assert [one["line"] for one in tercet.review(shop.path, TERCET_TIER="strict")["findings"]] == [2, 6]


def test_lookups_put_the_real_code_first_and_say_what_they_leave_out(tercet, model, shop):
    mocks = {f"a/mock_{n}.py": "def send(mail):\n    pass\n" for n in range(3)}
    locales = {f"locales/{n}.json": '"send",\n' * 20 for n in range(5)}
    shop.commit(mocks | locales | {"z/mail.py": function("send", 170)})
    shop.commit({"z/page.py": "x = 1\n"})
    lookups = [("definition", {"name": "send"}), ("search", {"text": "send"}), ("list_folder", {"path": "./z/"})]
    model.on("quality", [Tools(*lookups, ("list_folder", {}), ("diff", {"path": "z/page.py"}), ("diff", {})), None])

    tercet.review(shop.path, "--base", "HEAD~")

    [(definition, search, folder, top, diff, changed)] = [call.results for call in model.calls if call.results]
    assert definition.startswith("z/mail.py, lines 1 to 171:\n1 def send")
    assert "[it goes on from line 151]\nAlso a/mock_0.py::send" in definition
    assert search.startswith("z/mail.py:1 def send")
    assert search.count("locales/") == 5
    assert (folder, top) == ("mail.py\npage.py", "a/\ncart.py\nlocales/\nz/")
    assert diff.endswith("1+x = 1")
    assert changed == "z/page.py (added)"


def test_a_test_that_only_shares_a_name_is_not_said_to_call_the_change(tercet, model, shop):
    classes = "class Cart:\n    def close(self):\n        return {0}\n\n\ndef total():\n    return {0}\n"
    test = "from basket import total\n\n\ndef test_it(door):\n    door.close()\n    total()\n"
    shop.commit({"basket.py": classes.format(1), "test_door.py": test})
    shop.commit({"basket.py": classes.format(2)})
    review = tercet.review(shop.path, "--base", "HEAD~")
    assert {one["symbol"]: one["tests"] for one in review["reach"]} == {"Cart.close": None, "total": ["test_door.py"]}
    assert re.findall(r"(?m)^- \S.*", model.calls[0].shared) == ["- total: called by tests in test_door.py"]
