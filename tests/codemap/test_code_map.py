from tests.codemap.sample import mapped, where

FILES = {
    "tax.py": "def rate(): ...\nclass Tax: ...\n",
    "cart.py": "from tax import Tax, rate\nclass Vat(Tax): ...\ndef total():\n    return [rate() for _ in ()]\n",
    "till.py": "from cart import total\ndef ring():\n    total()\n",
    "test_till.py": "from till import ring, total\ndef test_ring():\n    ring()\ndef test_total():\n    total()\n",
}


def test_the_map_answers_in_each_direction(tmp_path):
    with mapped(tmp_path, FILES) as code_map:
        [rate], [total], [tax] = code_map.find("rate"), code_map.find("cart.py::total"), code_map.find("Tax")
        assert [site.symbol for site in code_map.callers(rate)] == [total]
        assert where(code_map.callees(total)) == {"tax.py:1": "certain"}
        assert where(code_map.subclasses(tax)) == {"cart.py:2": "certain"}
        assert where(code_map.importers(rate)) == where(code_map.importers(rate.file)) == {"cart.py:1": "certain"}


def test_doubt_grows_with_the_distance_from_a_test(tmp_path):
    with mapped(tmp_path, FILES) as code_map:
        [rate] = code_map.find("rate")
        assert where(code_map.tests(rate)) == {"test_till.py:4": "likely", "test_till.py:2": "possible"}
        assert [site.depth for site in code_map.impact([rate], 2)] == [1, 2, 2]


def test_cycles_end(tmp_path):
    files = {
        "a.py": "from b import B, f\nclass A(B):\n    def go(self): ...\nx = x.y()\nf().go()\n",
        "b.py": "from a import A, f\nclass B(A): ...\nB().go()\n",
    }
    with mapped(tmp_path, files) as code_map:
        assert where(code_map.callers(code_map.find("A.go")[0])) == {"b.py:3": "certain", "a.py:5": "likely"}
