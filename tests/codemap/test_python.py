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


def test_elements_keep_the_type_of_their_container(tmp_path):
    use = """
import typing as t
from collections.abc import Iterator
from carts import Bill, Cart
Carts = t.Dict[str, Cart]
def each() -> Iterator[Cart]: ...
def use(carts: list[Cart], bills: t.Sequence[Bill], named: Carts, pairs: "list[tuple[Bill, Cart]]"):
    carts[0].total()  # certain
    carts[1:].pop().total()  # certain
    bills[0].total()
    named.get("a").total()  # certain
    for key, cart in named.items():
        cart.total()  # certain
    for number, cart in enumerate(sorted(carts, key=len)):
        cart.total()  # certain
    for bill, cart in pairs:
        bill.total()
        cart.total()  # certain
    [made.total() for made in each()]  # certain
    t.cast(Cart, bills[0]).total()  # certain
"""
    assert_callers(tmp_path, "Cart.total", {"carts.py": CARTS, "use.py": use})


def test_a_factory_may_return_a_union_an_overload_or_its_own_class(tmp_path):
    use = """
from typing import Generic, TypeVar, Union, overload
from carts import Bill, Cart, Gift
T = TypeVar("T")
def union() -> Union[Bill, Cart]: ...
@overload
def load(key: int) -> Cart: ...
@overload
def load(key: str) -> Bill: ...
def load(key): ...
class Shelf(Generic[T]):
    def take(self) -> T: ...
class Carts(Shelf[Cart]): ...
class Open(Gift):
    def __enter__(self: T) -> T:
        return self
def use(bills: Shelf[Bill], other):
    union().total()  # likely
    load(1).total()  # likely
    Carts().take().total()  # certain
    bills.take().total()
    with Open() as opened:
        opened.total()  # certain
    (other or Cart()).total()  # likely
"""
    assert_callers(tmp_path, "Cart.total", {"carts.py": CARTS, "use.py": use})


def test_a_call_through_a_base_class_likely_reaches_each_override(tmp_path):
    overrides = "".join(f"class Rule{number}(Rule):\n    def apply(self): ...\n" for number in range(5))
    code = f"""
class Rule:
    def apply(self): ...
    def run(self):
        self.apply()  # likely
{overrides}
def make() -> Rule: ...
make().apply()  # likely
Rule().apply()
Rule1().apply()
"""
    assert_callers(tmp_path, "Rule0.apply", {"rules.py": code})


def test_a_mixin_calls_the_methods_of_the_classes_that_it_is_mixed_with(tmp_path):
    files = {
        "carts.py": CARTS,
        "mixins.py": "class Printed:\n    def show(self):\n        self.total()  # likely\n"
        "class Unused:\n    def show(self):\n        self.total()  # possible\n",
        "shop.py": "from carts import Cart\nfrom mixins import Printed\nclass Both(Printed, Cart): ...",
    }
    assert_callers(tmp_path, "Cart.total", files)


def test_an_untyped_object_is_judged_by_the_arguments_and_by_its_other_uses(tmp_path):
    use = """
import threading
def wrapped(thing):
    thing.wrap()
    thing.total()  # likely
def unknown(thing):
    thing.total()  # possible
def foreign():
    event = threading.Event()
    event.wrap()
    event.total()  # possible
"""
    assert_callers(tmp_path, "Cart.total", {"carts.py": CARTS, "use.py": use})


def test_a_name_may_be_imported_on_one_branch_and_defined_on_another(tmp_path):
    use = """
try:
    from fast import price
except ImportError:
    def price(): ...
def total():
    return price()  # likely
"""
    assert_callers(tmp_path, "fast.py::price", {"fast.py": "def price(): ...", "use.py": use})


def test_a_mixin_overrides_the_methods_of_the_bases_that_follow_it(tmp_path):
    code = """
class Cart:
    def total(self): ...
    def show(self):
        self.total()  # likely
class Bill:
    def total(self): ...
    def show(self):
        self.total()
class Free:
    def total(self): ...
class Gift(Free, Cart): ...
class Late(Bill, Free): ...
"""
    assert_callers(tmp_path, "Free.total", {"carts.py": code})


def test_a_decorator_is_not_the_method_that_it_marks(tmp_path):
    use = "from hooks import before\nclass Schema:\n    @before(many=True)  # certain\n    def before(self): ..."
    assert_callers(tmp_path, "hooks.py::before", {"hooks.py": "def before(many): ...", "use.py": use})


def test_a_class_that_only_the_type_checker_sees_still_counts(tmp_path):
    use = """
from carts import Cart
if TYPE_CHECKING:
    class Factory(Protocol):
        def __call__(self) -> Cart: ...
else:
    class Factory: ...
def use(make: Factory):
    make().total()  # likely
"""
    assert_callers(tmp_path, "Cart.total", {"carts.py": CARTS, "use.py": use})


def test_a_class_that_is_held_in_a_typed_variable_is_still_called(tmp_path):
    carts = "class Cart:\n    def __init__(self, id): ..."
    use = "from carts import Cart\ndef make(kind: type[Cart]):\n    return kind(1)  # certain"
    assert_callers(tmp_path, "Cart.__init__", {"carts.py": carts, "use.py": use})


def test_a_variable_that_is_assigned_again_or_tested_is_not_certain(tmp_path):
    use = """
from carts import Bill, Cart
def again(carts: list[Cart], convert):
    carts[0].total()  # certain
    carts = convert(carts)
    carts[0].total()  # likely
def tested(cart: Cart, other):
    if isinstance(cart, Bill):
        cart.total()
    cart.total()  # likely
    if isinstance(other, Cart):
        other.total()  # likely
    other.total()  # possible
def matched(carts: list[Cart]):
    for cart in carts:
        match cart.kind:
            case Wrap(inner=cart):
                cart.total()  # possible
"""
    assert_callers(tmp_path, "Cart.total", {"carts.py": CARTS, "use.py": use})


def test_a_type_that_is_nested_without_end_does_no_harm(tmp_path):
    use = f"def use(cart: {'list[' * 90}int{']' * 90}, other: '{'() -> ' * 300}int'):\n    cart.total()  # possible"
    assert_callers(tmp_path, "Cart.total", {"carts.py": CARTS, "use.py": use + "\n    other.total()  # possible"})


def test_a_call_that_no_longer_fits_the_only_method_of_its_name_is_still_likely(tmp_path):
    code = "class Cart:\n    def total(self, tax): ...\ndef use(thing):\n    thing.total()  # likely"
    assert_callers(tmp_path, "Cart.total", {"carts.py": code})
