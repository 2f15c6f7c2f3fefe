from tests.codemap.marks import assert_callers, named_tests

CARTS = """
class Cart:
    def total(self): ...
class Gift(Cart):
    def wrap(self):
        self.total()  # certain
class Bill:
    def total(self): ...
"""


def test_a_function_is_followed_through_aliases_but_not_into_names_that_shadow_it(tmp_path):
    use = """
import shop
from shop import cost
from shop.prices import price
shop.cost()  # certain
cost()  # certain
def passed(price):
    price()  # possible
def unpacked(pair):
    price, _ = pair
    price()  # possible
each = lambda price: price()  # possible
every = [price() for price in ()]  # possible
price()  # certain
"""
    files = {"shop/prices.py": "def price(): ...", "shop/__init__.py": "from .prices import price as cost"}
    assert_callers(tmp_path, "price", files | {"use.py": use})


def test_a_method_is_certain_only_where_the_receiver_can_be_nothing_else(tmp_path):
    use = """
from carts import Bill, Cart, Gift
def load() -> "Cart | None": ...
def typed(cart: Cart, either: Cart | Bill):
    cart.total()  # certain
    either.total()  # likely
    load().total()  # certain
    Gift().total()  # certain
    Bill().total()
def branches(flag):
    thing = Bill()
    if flag:
        thing = Cart()
    thing.total()  # likely
def defaulted(cart=None):
    if cart is None:
        cart = Cart()
    cart.total()  # likely
class Till:
    def __init__(self):
        self.cart = Cart()
    def ring(self):
        self.cart.total()  # certain
"""
    assert_callers(tmp_path, "Cart.total", {"carts.py": CARTS, "use.py": use})


def test_a_constructor_is_called_by_making_its_class_or_one_that_inherits_it(tmp_path):
    code = """
class Cart:
    def __init__(self): ...
class Gift(Cart): ...
class Bulk(Cart):
    def __init__(self, size):
        super().__init__()  # certain
Cart()  # certain
Gift()  # certain
Bulk(3)
"""
    assert_callers(tmp_path, "Cart.__init__", {"carts.py": code})


def test_a_fixture_gives_its_type_to_the_tests_that_take_it(tmp_path):
    files = {
        "carts.py": CARTS,
        "tests/conftest.py": "from carts import Cart\n@pytest.fixture\ndef cart():\n    yield Cart()",
        "tests/test_cart.py": "def test_sum(cart):\n    cart.total()\ndef test_other(cart): ...",
    }
    assert named_tests(tmp_path, "Cart.total", files) == {"test_sum": "likely"}
