from review.finding import Finding, Ruling
from review.record import Review
from review.rules import Rules
from service.publish.publisher import Publisher
from service.settings import Settings


def publisher(forge, cap=6, guard=None, skip_authors=(), single=False, **settings):
    rules = Rules(max_comments=cap, skip_authors=skip_authors)
    return Publisher(forge, Settings(**settings), rules, guard, single=single)


def finding(name, line=5, **more):
    text = {"title": f"Title of {name}", "message": f"Message of {name}", "quote": "item_5 = 0"}
    place = {"path": "cart.py", "line": line, "end_line": line}
    judged = {"specialist": "quality", "severity": "warning", "ruling": Ruling(kind="confirmed")}
    return Finding(id=name, **text | place | judged | more)


async def review_of(forge, *findings, **more):
    change = await forge.change(1)
    outcome = {"status": "done", "verdict": "REQUEST_CHANGES", "reason": "It is wrong.", "model": "a-model"}
    return Review(change=change, findings=findings, **outcome | more)
