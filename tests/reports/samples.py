"""Reviews as a team would meet them."""

from datetime import UTC, datetime

from review.assessment import Assessment
from review.change import Change
from review.dependency import DependencyChange
from review.finding import Dismissal, Dropped, Finding, Ruling
from review.fix import Edit
from review.intent import Intent, Requirement, RequirementsCheck
from review.policy import questions, reasons
from review.record import Decision, FileState, Question, Review, Step
from review.usage import Call, Usage

AT = datetime(2026, 3, 2, 9, 30, tzinfo=UTC)
CONFIRMED = Ruling(kind="confirmed")
USAGE = Usage(requests=1, input_tokens=8200, cache_read_tokens=6000, output_tokens=450, cost_usd=0.0151)
LOCK = FileState(path="uv.lock", state="excluded", reason="lock file")

DISCOUNT = Finding(
    id="d15c0a17",
    specialist="quality",
    also=("tests",),
    severity="warning",
    path="cart.py",
    line=12,
    end_line=13,
    title="Discount is applied twice",
    message="`subtotal()` already takes off the discount, so a 10% coupon takes off 19%.",
    quote="    total = subtotal(cart)\n    return total * (1 - cart.discount)",
    fix="    return subtotal(cart)",
    ruling=CONFIRMED,
)
INJECTION = Finding(
    id="5a11b0c2",
    specialist="security",
    severity="critical",
    path="orders.py",
    line=41,
    end_line=41,
    title="Search term reaches SQL unescaped",
    message="`term` comes from the query string, so any visitor can read other customers' orders.",
    quote="    db.execute(f\"SELECT * FROM orders WHERE note = '{term}'\")",
    fix='    db.execute("SELECT * FROM orders WHERE note = %s", [term])',
    ruling=CONFIRMED,
)
RACE = DISCOUNT.but(
    id="7ace0001",
    also=(),
    line=30,
    end_line=30,
    title="A coupon may be redeemed twice",
    message="Two checkouts can both pass this test before either marks the coupon as used.",
    quote="    if not coupon.used:",
    fix=None,
    ruling=Ruling(kind="uncertain", reason="Does the caller hold a lock on the coupon?"),
)
REFUTED = RACE.but(id="0ff", title="Cart may be None", ruling=Ruling(kind="refuted", reason="`load()` raises instead."))
OLD = RACE.but(id="01d", line=4, title="Prices are floats", ruling=Ruling(kind="preexisting"))

CLEAN = Review(
    id="3f9a1c07be",
    change=Change(repository="acme/shop", number=12, head="9c1e4b7" + "0" * 33, title="Add coupons", author="author"),
    created_at=AT,
    status="done",
    verdict="APPROVE",
    reason="Nothing needs a change.",
    model="claude-sonnet-5-5",
    scores={"security": 10, "quality": 9, "tests": None},
    files=(FileState(path="cart.py", state="reviewed"), FileState(path="orders.py", state="reviewed")),
    calls=tuple(
        Call(id=role, role=role, round=0, model="claude-sonnet-5-5", usage=USAGE, seconds=6.2)
        for role in ("security", "quality")
    ),
    trace=(Step(node="prepare", round=0, seconds=0.21, note="2 files"), Step(node="decide", round=0, seconds=0)),
)
BLOCKED = CLEAN.but(
    verdict="REQUEST_CHANGES",
    reason="1 confirmed finding needs a change: Discount is applied twice (cart.py:12).",
    scores={"security": 10, "quality": 5, "tests": 7},
    findings=(RACE, REFUTED, DISCOUNT, OLD),
    dropped=(Dropped(specialist="tests", path="a.py", line=1, title="Untested", quote="x", reason="no such code"),),
    files=(*CLEAN.files, LOCK),
    notices=("This change edits .tercet.yml. The rules of the base branch were used.",),
    decisions=(Decision(answer="revise", author="maintainer", note="Check the coupon maths.", at=AT),),
    revisions=1,
)
PAUSED = CLEAN.but(
    status="awaiting_human",
    verdict="NEEDS_HUMAN",
    reason="A critical security finding is confirmed, and 1 file was not read.",
    scores={"security": 2, "quality": 8, "tests": None},
    findings=(INJECTION,),
    assessments=(Assessment(specialist="tests", patches={}, failure="The answer was not valid after two repairs."),),
    files=(*CLEAN.files, FileState(path="catalog.py", state="unreviewed", reason="larger than 2 MB")),
    questions=(
        Question(
            kind="security",
            text="May this merge although the search term reaches SQL unescaped?",
            why="A critical security finding always goes to a person.",
            finding=INJECTION.id,
        ),
        Question(
            kind="unread", text="May 1 file merge unread?", why="Nothing unread is passed.", paths=("catalog.py",)
        ),
    ),
)
PUSHED = BLOCKED.but(
    since="41d2f6a" + "0" * 33,
    findings=(
        DISCOUNT.but(carried=True),
        INJECTION.but(carried=True, fixed_in=CLEAN.change.head),
        INJECTION.but(id="10ng", title="Mended two pushes ago", carried=True, fixed_in="41d2f6a" + "0" * 33),
        RACE.but(carried=True, dismissal=Dismissal(author="maintainer", reason="The caller holds the lock.")),
        RACE.but(
            id="ab5e9ce1",
            severity="suggestion",
            check="rule/no-print",
            line=18,
            end_line=18,
            title="Use the logger",
            message="Output from `print` never reaches the log collector.",
            quote="    print(total)",
            ruling=None,
        ),
    ),
    notices=(),
    decisions=(),
    inherited=(Decision(answer="approve", author="maintainer", note="The schema change is fine.", at=AT),),
)
BROKEN_RULES = CLEAN.but(
    status="awaiting_human",
    verdict="NEEDS_HUMAN",
    reason="The team's rules could not all be applied.",
    questions=tuple(questions.about_rules(".tercet.yml, line 3: `sensitve` is not a key. Did you mean `sensitive`?")),
)
NO_MODEL = CLEAN.but(model=None, calls=(), reason="The static checks found nothing.")
SKIPPED = CLEAN.but(status="skipped", verdict=None, reason="Only a lock file changed.", files=(LOCK,), calls=())
FAILED = CLEAN.but(status="failed", verdict=None, reason="The head commit could not be fetched.", files=(), calls=())
HUGE = PAUSED.but(
    findings=(INJECTION, *(DISCOUNT.but(id=f"f{n}", line=n, message="It is off. " * 250) for n in range(1, 300))),
    files=tuple(FileState(path=f"app/m{n}.py", state="unreviewed", reason="over budget") for n in range(4000)),
)


def asking(review, *asked):
    """The review paused, in the policy's own words."""
    reason = reasons.escalated(review, asked)
    return review.but(status="awaiting_human", verdict="NEEDS_HUMAN", reason=reason, questions=asked)


def dependency(name, kind, before=None, after=None, path="uv.lock"):
    return DependencyChange(path=path, name=name, kind=kind, before=before, after=after)


WIDE = DISCOUNT.but(
    id="0dd5c0de",
    path="orders.py",
    line=8,
    end_line=8,
    title="An expired coupon is accepted",
    message="Nothing on the way from `checkout()` compares `coupon.expires` with today.",
    quote="    cart.apply(coupon)",
    fix=None,
    edits=(
        Edit(path="orders.py", line=8, old=("    cart.apply(coupon)",), new=("    cart.apply(coupon, date.today())",)),
        Edit(path="orders.py", line=1, old=("import db",), new=("from datetime import date", "import db")),
        Edit(
            path="cart.py",
            line=20,
            old=("    def apply(self, coupon):",),
            new=("    def apply(self, coupon, today):", "        coupon.check(today)"),
        ),
    ),
    ruling=Ruling(kind="confirmed", reason="Support can cancel the order.", lowered_from="critical"),
)
SHARING = WIDE.but(
    id="5ba4ed01",
    line=9,
    end_line=9,
    title="A coupon works before its first day",
    message="`coupon.starts` is never read.",
    quote="    cart.save()",
    edits=(),
    shares_fix=WIDE.id,
    ruling=CONFIRMED,
)
ADVICE = RACE.but(id="adv1ce", severity="suggestion", title="Consider a dataclass", ruling=REFUTED.ruling)
BUMPS = (dependency("httpx", "up", "0.27.0", "0.28.1"), dependency("anyio", "added", after="4.6.2"))
PURPOSE = RequirementsCheck(
    requirements=(
        Requirement(text="A coupon takes a percentage off the total.", source="#7", state="met"),
        Requirement(
            text="The receipt names the coupon.", source="#7", state="not_met", reason="`receipt()` is as it was."
        ),
        Requirement(
            text="Checkout stays under 200 ms.", source="description", state="not_checkable", reason="Nothing times it."
        ),
    )
)
DEEP = CLEAN.but(
    verdict="REQUEST_CHANGES",
    reason=reasons.blocked([WIDE, SHARING]),
    scores={"security": 9, "quality": 5, "tests": 8},
    overview="Adds percentage coupons, which are applied at checkout. Start with `Cart.apply` in cart.py.",
    intent=Intent(failing_checks=("lint", "test (3.12)")),
    purpose=PURPOSE,
    findings=(WIDE, SHARING, ADVICE),
    assessments=(Assessment(specialist="quality", patches={"cart.py": "1"}, score=5, lean=True),),
    dependencies=(
        *BUMPS,
        dependency("urllib3", "down", "2.2.3", "1.26.4"),
        dependency("idna", "source", "https://packages.example.com/simple", "https://mirror.example.com/simple"),
        dependency("certifi", "hash", "sha256:" + "1a" * 32, "sha256:" + "2b" * 32),
        dependency("vendor/tax", "moved", "3c" * 20, "4d" * 20, path="vendor/tax"),
    ),
)
_SPENT = "the budget of $0.50 ran out"
_SECOND = INJECTION.but(id="5ec0nd01", line=52, end_line=52, title="Sort order reaches SQL unescaped", fix=None).but(
    message="`order` is pasted into the query.", quote='    db.execute(f"SELECT * FROM orders ORDER BY {order}")'
)
_DOUBTED = RACE.but(severity="critical")
_SHORT = CLEAN.but(
    scores={"security": 2, "quality": None, "tests": None},
    purpose=PURPOSE,
    findings=(INJECTION, _SECOND, _DOUBTED, DISCOUNT),
    assessments=tuple(
        Assessment(specialist=name, patches={"catalog.py": "1", "stock.py": "2"}, failure=_SPENT)
        for name in ("quality", "tests")
    ),
    files=(
        *CLEAN.files,
        *(FileState(path=path, state="unreviewed", reason=_SPENT) for path in ("catalog.py", "stock.py")),
        *(FileState(path=f"billing/{name}.py", state="reviewed", sensitive=True) for name in "abcd"),
    ),
)
ASKING = asking(
    _SHORT,
    *map(questions.about_security, (INJECTION, _SECOND)),
    questions.about_doubt(_DOUBTED),
    questions.about_unread(_SHORT)[0].but(cost_usd=0.21),
    *questions.about_requirements(_SHORT),
    *questions.about_sensitive(_SHORT.files),
)
_BUMPED = SKIPPED.but(dependencies=BUMPS)
BUMPED = _BUMPED.but(reason=reasons.skipped(_BUMPED))
_APPROVAL = Decision(answer="approve", author="maintainer", note="Only staff can search.", at=AT)
SIGNED_OFF = CLEAN.but(
    reason=reasons.decided(_APPROVAL),
    decisions=(_APPROVAL,),
    purpose=RequirementsCheck(failure="The answer was not valid after two repairs."),
)
UNCHECKED = asking(
    CLEAN.but(purpose=SIGNED_OFF.purpose),
    Question(
        kind="requirement",
        text="May this merge although its stated requirements were not checked?",
        why=f"Cause: {SIGNED_OFF.purpose.failure}",
    ),
)

SAMPLES = {
    "clean": CLEAN,
    "blocked": BLOCKED,
    "paused": PAUSED,
    "pushed": PUSHED,
    "broken-rules": BROKEN_RULES,
    "no-model": NO_MODEL,
    "skipped": SKIPPED,
    "failed": FAILED,
    "deep": DEEP,
    "asking": ASKING,
    "bumped": BUMPED,
    "signed-off": SIGNED_OFF,
    "unchecked": UNCHECKED,
}
THREADS = {each.id: f"https://github.com/acme/shop/pull/12#discussion_r{each.line}" for each in (DISCOUNT, INJECTION)}
