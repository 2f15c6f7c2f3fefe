from tests.codemap.marks import assert_callers


def test_declared_types_lead_to_a_method(tmp_path):
    carts = """
export interface Priced { total(): number }
export class Cart implements Priced { total() { return 1 } }
export class Bill { total() { return 2 } }
"""
    use = """
import { Basket, type Priced, Bill } from './shop'
async function load(): Promise<Basket> {}
class Till extends Basket {
  constructor(private cart: Basket, readonly bill: Bill) { super() }
  ring = async (priced: Priced, each: (bill: Basket) => void, bill: Bill) => {
    this.cart.total()  // certain
    this.total()  // certain
    this.bill.total()
    bill.total()
    priced.total()  // likely
    const loaded = await load()
    loaded?.total();  // certain
    (await load()).total()  // certain
  }
}
"""
    index = "export { Cart as Basket } from './carts'\nexport * from './carts'"
    assert_callers(tmp_path, "Cart.total", {"shop/carts.ts": carts, "shop/index.ts": index, "use.ts": use})


def test_a_typed_constant_is_still_a_function_also_inside_an_object(tmp_path):
    files = {
        "sign.ts": "type Signer = () => void\nexport const sign: Signer = () => {}\nexport const Jwt = { sign }",
        "use.ts": "import { sign, Jwt } from './sign'\nsign()  // certain\nJwt.sign()  // certain",
    }
    assert_callers(tmp_path, "sign", files)


def test_a_constructor_is_called_by_new_and_by_super(tmp_path):
    code = """
class Cart { constructor(size: number) {} }
class Gift extends Cart {
  constructor() { super(1) }  // certain
}
new Cart(2)  // certain
new Gift()
"""
    assert_callers(tmp_path, "Cart.constructor", {"cart.ts": code})
