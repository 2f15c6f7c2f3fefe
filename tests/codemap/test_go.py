from tests.codemap.marks import assert_callers, named_tests

SHOP = {
    "go.mod": "module example.com/shop\n",
    "cart/cart.go": """package cart
type Cart struct{}
type Bill struct{}
type Priced interface { Total() int }
func New() (*Cart, error) { return nil, nil }
func Both() (Bill, *Cart) { return Bill{}, nil }
func (b Bill) Total() int { return 0 }
""",
    "cart/total.go": "package cart\nfunc (c *Cart) Total() int { return 0 }\n",
}


def test_receivers_embedding_results_and_interfaces_lead_to_a_method(tmp_path):
    use = """package main
import "example.com/shop/cart"
type Gift struct { *cart.Cart }
type Till struct { cart *cart.Cart }
func (t *Till) ring(g Gift, p cart.Priced) {
    t.cart.Total()  // certain
    g.Total()  // certain
    g.Cart.Total()  // certain
    p.Total()  // likely
    bill, second := cart.Both()
    bill.Total()
    second.Total()  // certain
    cart, _ := cart.New()
    cart.Total()  // certain
}
"""
    assert_callers(tmp_path, "Cart.Total", SHOP | {"main.go": use})


def test_a_local_shadows_a_function_only_below_its_line(tmp_path):
    use = """package cart
func use() {
    New()  // certain
    each(func(New func()) { New() })
    New := other
    New()
}
func other() {}
"""
    assert_callers(tmp_path, "New", SHOP | {"cart/use.go": use})


def test_a_subtest_counts_for_its_test(tmp_path):
    test = """package cart
func TestSum(t *testing.T) { t.Run("empty", func(t *testing.T) { c := &Cart{}; c.Total() }) }
func TestNew(t *testing.T) { New() }
"""
    assert named_tests(tmp_path, "Cart.Total", SHOP | {"cart/cart_test.go": test}) == {"TestSum": "certain"}


def test_elements_and_assertions_lead_to_a_method(tmp_path):
    use = """package cart
type Carts []*Cart
func all() map[string][]Cart { return nil }
func use(named Carts, bills []Bill, thing any, queue chan *Cart, rest ...*Cart) {
    named[0].Total()  // certain
    bills[0].Total()
    all()["a"][1].Total()  // certain
    for _, each := range append(rest, nil) {
        each.Total()  // likely
    }
    thing.(*Cart).Total()  // certain
    thing.(Bill).Total()
    switch found := thing.(type) {
    case Bill:
        found.Total()
    case *Cart:
        found.Total()  // certain
    }
    (<-queue).Total()  // certain
    made := make(map[int]*Cart)
    made[1].Total()  // certain
    rows := []struct {
        bill Bill
        cart *Cart
    }{{}}
    for _, row := range rows {
        row.bill.Total()
        row.cart.Total()  // certain
    }
}
"""
    assert_callers(tmp_path, "Cart.Total", SHOP | {"cart/use.go": use})
