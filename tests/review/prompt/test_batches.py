import random

from review.prompt.batches import pack
from tests.review.samples import added


def test_packing_loses_no_line_and_overfills_no_batch():
    chance = random.Random(4)
    for _ in range(100):
        size = chance.randrange(400, 3_000)
        texts = {
            f"f{n}.py": [f"v{n}_{i}" + "x" * chance.choice([0, 9, 80, 4_000]) for i in range(chance.randrange(20))]
            for n in range(chance.randrange(1, 6))
        }
        batches = pack([added(path, lines) for path, lines in texts.items()], size)
        rows = [row for batch in batches for row in batch.text.split("\n") if not row.startswith(("===", "@@"))]
        shown = "\n".join(rows).replace("\n…", "").splitlines()
        assert shown == [f"{n}+{text}" for lines in texts.values() for n, text in enumerate(lines, 1)]
        assert {path for batch in batches for path in batch.paths} == set(texts)
        assert max(len(batch.text) for batch in batches) <= size + len(texts)


def test_the_riskiest_file_comes_first():
    [batch] = pack([added(path, ["x"]) for path in ("README.md", "tests/a.py", "cart.py", "login.py")], 1_000)
    assert batch.paths == ("login.py", "cart.py", "tests/a.py", "README.md")
