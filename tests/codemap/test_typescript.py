import pytest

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


CARTS = "export class Cart { total() { return 1 } }\nexport class Bill { total() { return 2 } }\n"


@pytest.mark.parametrize("name", ["$make", "make$", "literal"])
def test_any_name_can_be_called(tmp_path, name):
    use = f"import * as z from './lib'\nimport {{ {name} }} from './lib'\nz.{name}()  // certain\n{name}()  // certain"
    assert_callers(tmp_path, name, {"lib.ts": f"export function {name}() {{}}", "use.ts": use + "\nz.make()"})


def test_a_namespace_holds_its_functions(tmp_path):
    lib = """
export namespace util {
  export function clamp() {}
  export const twice = () => clamp()  // certain
}
export namespace util { export function other() {} }
export function clamp() {}
clamp()
"""
    use = "import { util, clamp } from './lib'\nutil.clamp()  // certain\nclamp()"
    assert_callers(tmp_path, "util.clamp", {"lib.ts": lib, "use.ts": use})


def test_a_callback_takes_the_types_that_are_expected_of_it(tmp_path):
    use = """
import { Bill, Cart } from './carts'
type Handler = (bill: Bill, cart: Cart) => void
interface Route {
  <P>(path: P, ...handlers: Handler[]): void
  <P>(handler: Handler): void
}
declare const route: Route
class Stream<in out T> { constructor(start: (value: T) => void) {} each(visit: (value: T) => void) {} }
function open(options: { onError?: (cart: Cart) => void }, carts: Map<string, Cart>, stream: Stream<Cart>) {
  route('/', (bill, cart) => cart.total())  // likely
  route('/', (cart) => cart.total())
  open({ onError: (failed) => failed.total() })  // certain
  stream.each((next) => next.total())  // certain
  carts.forEach((found) => found.total())  // certain
  for (const [key, found] of carts) found.total();  // certain
  [...carts.values()].filter(Boolean).map((each) => each.total())  // certain
}
const typed: Handler = (first, second) => second.total()  // certain
const made = (): Handler => (first, second) => second.total()  // certain
"""
    assert_callers(tmp_path, "Cart.total", {"carts.ts": CARTS, "use.ts": use})


def test_casts_and_type_arguments_do_not_hide_a_call(tmp_path):
    use = """
import { Bill, Cart } from './carts'
function load<T>(): Promise<Cart> {}
async function use(thing: Bill, { first }: { first: Cart }) {
  (thing as unknown as Cart).total();  // certain
  (<Cart>thing).total();  // certain
  (await load<{ name: string }>()).total()  // certain
  await first.total<{ name: string }>()  // certain
  load().then((loaded) => loaded.total())  // certain
}
"""
    assert_callers(tmp_path, "Cart.total", {"carts.ts": CARTS, "use.ts": use})


def test_every_importer_of_a_barrel_is_found_though_it_imports_them_too(tmp_path):
    use = "import { price } from './all'\nprice()  // certain"
    barrel = "".join(f"export * from './{name}'\n" for name in "abc")
    assert_callers(
        tmp_path, "price", {"all.ts": barrel, "a.ts": use, "b.ts": use, "c.ts": "export function price() {}"}
    )


@pytest.mark.parametrize(
    ("settings", "module"),
    [
        ({"tsconfig.json": '{"compilerOptions": {"baseUrl": "packages/prices"}}'}, "src/tax"),
        ({"app/jsconfig.json": '{"compilerOptions": {"paths": {"%/*": ["../packages/prices/src/*"]}}}'}, "%/tax"),
        (
            {
                "app/tsconfig.json": '\ufeff{\r\n  // Shared.\r\n  "extends": ["../configs/base", "./none"],\r\n}',
                "configs/base.json": '{"compilerOptions": {"baseUrl": "../packages",'
                '"paths": {"tax": ["x", "prices/src/tax.ts"]}}}',
            },
            "tax",
        ),
        ({"packages/prices/package.json": '{"name": "@shop/prices", "main": "dist/tax.js"}'}, "@shop/prices"),
        (
            {"packages/prices/package.json": '{"name": "prices", "exports": {"./v1/*": {"node": "./lib/*.mjs"}}}'},
            "prices/v1/tax",
        ),
        ({"package.json": '{"imports": {"#tax": "./packages/prices/src/tax.js"}}'}, "#tax"),
    ],
)
def test_an_import_leads_where_the_projects_settings_send_it(tmp_path, settings, module):
    tax = "export function tax() {}"
    use = f"import {{ tax }} from '{module}'\ntax()  // certain"
    files = {"packages/prices/src/tax.ts": tax, "other/tax.ts": tax, "app/use.ts": use}
    assert_callers(tmp_path, "packages/prices/src/tax.ts::tax", files | settings)


@pytest.mark.parametrize(
    "settings", ["", "[]", "{", '{"extends": "./tsconfig.json"}', '{"compilerOptions": {"paths": 1, "baseUrl": 2}}']
)
def test_an_import_that_leads_nowhere_is_a_guess_unless_it_names_a_dependency(tmp_path, settings):
    files = {
        "tsconfig.json": settings,
        "package.json": '{"dependencies": {"rates": "1"}}',
        "lib/tax.ts": "export function tax() {}",
        "a.ts": "import { tax } from '@app/lib/tax'\ntax()  // likely",
        "b.ts": "import { tax } from 'rates/tax'\ntax()",
    }
    assert_callers(tmp_path, "tax", files)


def test_a_variable_ends_with_its_block(tmp_path):
    use = """
import { Bill, Cart } from './carts'
function use(item: Bill, carts: Cart[]) {
  for (const item of carts) {
    item.total()  // certain
    later(() => item.total())  // certain
  }
  item.total()
  later(() => item.total())
}
"""
    assert_callers(tmp_path, "Cart.total", {"carts.ts": CARTS, "use.ts": use})


def test_a_namespace_may_have_a_dotted_name(tmp_path):
    files = {
        "lib.ts": "export namespace Shop.Prices { export function tax() {} }",
        "use.ts": "import { Shop } from './lib'\nShop.Prices.tax()  // certain",
    }
    assert_callers(tmp_path, "tax", files)


def test_the_type_of_a_member_is_looked_up_by_its_name(tmp_path):
    use = """
import { Cart } from './carts'
interface Pages { cart: Cart; '(app)': Cart }
function use(cart: Pages['cart'], group: Pages['(app)']) {
  cart.total()  // certain
  group.total()  // possible
}
"""
    assert_callers(tmp_path, "Cart.total", {"carts.ts": CARTS, "use.ts": use})


def test_a_type_guard_narrows_its_argument(tmp_path):
    use = """
import { Cart } from './carts'
const isCart = (thing: unknown): thing is Cart => true
declare function find(key: unknown): Cart[]
function use(thing: unknown) {
  if (isCart(thing)) thing.total()  // likely
  if (find(thing)) thing.total()  // possible
}
"""
    assert_callers(tmp_path, "Cart.total", {"carts.ts": CARTS, "use.ts": use})
