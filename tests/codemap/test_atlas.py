from tests.codemap.sample import mapped, where

FILES = {
    "tax.py": "def rate(): ...\nclass Tax: ...\n",
    "cart.py": "from tax import Tax, rate\nclass Vat(Tax): ...\ndef total():\n    return [rate() for _ in ()]\n",
    "till.py": "from cart import total\ndef ring():\n    total()\n",
    "test_till.py": "from till import ring, total\ndef test_ring():\n    ring()\ndef test_total():\n    total()\n",
}


def test_the_map_answers_in_each_direction(tmp_path):
    with mapped(tmp_path, FILES) as atlas:
        [rate], [total], [tax] = atlas.find("rate"), atlas.find("cart.py::total"), atlas.find("Tax")
        assert [site.symbol for site in atlas.callers(rate)] == [total]
        assert where(atlas.callees(total)) == {"tax.py:1": "certain"}
        assert where(atlas.subclasses(tax)) == {"cart.py:2": "certain"}
        assert where(atlas.importers(rate)) == where(atlas.importers(rate.file)) == {"cart.py:1": "certain"}


def test_doubt_grows_with_the_distance_from_a_test(tmp_path):
    with mapped(tmp_path, FILES) as atlas:
        [rate] = atlas.find("rate")
        assert where(atlas.tests(rate)) == {"test_till.py:4": "likely", "test_till.py:2": "possible"}
        assert [site.depth for site in atlas.impact([rate], 2)] == [1, 2, 2]


def test_cycles_end(tmp_path):
    files = {
        "a.py": "from b import B, f\nclass A(B):\n    def go(self): ...\nx = x.y()\nf().go()\n",
        "b.py": "from a import A, f\nclass B(A): ...\nB().go()\n",
    }
    with mapped(tmp_path, files) as atlas:
        assert where(atlas.callers(atlas.find("A.go")[0])) == {"b.py:3": "certain", "a.py:5": "likely"}
