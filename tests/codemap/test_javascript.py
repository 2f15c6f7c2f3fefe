from tests.codemap.marks import assert_callers, named_tests


def test_commonjs_exports_are_followed(tmp_path):
    prices = """
exports.price = function () {}
exports.twice = () => exports.price()  // certain
"""
    use = """
const prices = require('./prices')
const { price: cost } = require('./prices')
const price = require('./prices.js').price
prices.price()  // certain
cost()  // certain
price()  // certain
list.map(price => price())  // possible
list.map(function ({ price }) { price() })  // possible
"""
    assert_callers(tmp_path, "price", {"prices.js": prices, "use.js": use})


def test_a_default_export_is_found_under_any_name(tmp_path):
    files = {
        "lib/shop.js": "module.exports = createShop\nfunction createShop() {}",
        "index.js": "module.exports = require('./lib/shop')",
        "test/a.js": "const make = require('..')\nmake()  // certain",
        "b.mjs": "import open from './lib/shop.js'\nopen()  // certain",
    }
    assert_callers(tmp_path, "createShop", files)


def test_only_an_arrow_function_keeps_this(tmp_path):
    code = """
class Cart {
  get() {}
  watch() {
    on(() => this.get())  // certain
    on(function () { this.get() })  // possible
  }
}
"""
    assert_callers(tmp_path, "Cart.get", {"cart.js": code})


def test_an_element_calls_its_component(tmp_path):
    files = {
        "Price.jsx": "export default function Price() {}",
        "Page.tsx": "import Tag from './Price'\nconst Page = () => <Tag />  // certain",
    }
    assert_callers(tmp_path, "Price", files)


def test_blocks_are_tests_and_see_what_is_set_up_for_them(tmp_path):
    spec = """
import { Cart } from './cart'
describe('a cart', () => {
  let cart
  beforeEach(() => { cart = new Cart() })
  it('sums', () => { cart.total() })
  test.each([1])('starts empty', function () { new Cart().total() })
  it('is made', () => { new Cart() })
})
"""
    files = {"cart.js": "export class Cart { total() {} }\nclass Bill { total() {} }", "cart.test.js": spec}
    assert named_tests(tmp_path, "Cart.total", files) == {"sums": "likely", "starts empty": "certain"}
