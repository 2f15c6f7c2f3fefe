from tests.codemap.marks import assert_callers, named_tests

MAIN = "src/main/java/shop"
CART = {
    f"{MAIN}/Cart.java": """package shop;
public class Cart {
  int total;
  int total() { return total; }
  void add(String name) {}
  void add(int id) {}
  void add(String name, int count) {}
  static Cart empty() { return null; }
}"""
}


def test_arguments_choose_among_overloads(tmp_path):
    use = """package shop;
class Till {
  Cart cart;
  void ring(String name, int id) {
    cart.add(name);  // likely
    cart.add("tea");  // likely
    cart.add(id);
    cart.add(name, 2);
    cart.add(Outside.value());  // possible
  }
}"""
    assert_callers(tmp_path, "Cart.add", CART | {f"{MAIN}/Till.java": use})


def test_imports_inheritance_and_lambdas_lead_to_a_method_and_not_to_its_field(tmp_path):
    use = """package shop.gifts;
import static shop.Cart.empty;
import shop.Cart;
import java.time.Duration;
class Gift extends Cart {
  Cart cart;
  class Wrap { int cost() { return total(); } }  // certain
  void wrap(Duration other) {
    other.total();  // possible
    Duration.ofDays(1).total();  // possible
    empty().total();  // certain
    var made = new Cart();
    made.total();  // certain
    all.forEach(cart -> cart.total());  // likely
    this.cart.total();  // certain
  }
}"""
    assert_callers(tmp_path, "Cart.total", CART | {f"{MAIN}/gifts/Gift.java": use})


def test_constructors_are_told_apart(tmp_path):
    code = """class Bill {
  Bill(int sum) {}
  Bill() { this(0); }  // certain
  static Bill one() { return new Bill(1); }  // certain
  static Bill none() { return new Bill(); }
}"""
    assert_callers(tmp_path, "Bill.constructor", {"Bill.java": code})


def test_a_test_shares_the_package_of_its_class(tmp_path):
    test = "package shop;\nclass CartTest { @Test void sums() { Cart.empty().total(); } @Test void other() {} }"
    assert named_tests(tmp_path, "Cart.total", CART | {"src/test/java/shop/CartTest.java": test}) == {"sums": "certain"}
