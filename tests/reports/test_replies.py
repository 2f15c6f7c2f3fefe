from reports.commands import explain
from reports.commands.explain import Exchange, Explanation
from reports.pull_request import replies
from reports.pull_request.comments import LIMIT
from review.finding import Dismissal, Ruling
from review.memory import Lesson
from review.usage import Call
from tests.reports.samples import BLOCKED, CLEAN, DISCOUNT, USAGE
from tests.reports.test_messages import check


def exchange(role):
    call = Call(id=role, role=role, round=0, model="claude-sonnet-5-5", usage=USAGE, seconds=2)
    return Exchange(call=call, prompt="The prompt.", answer='{"raw": true}')


def test_every_reply():
    head, lesson = CLEAN.change.head, Lesson(id="5e1f09aa", kind="remark", text="Use cents", author="maintainer")
    said = [
        *(text for name, text in vars(replies).items() if name.isupper() and isinstance(text, str)),
        replies.refused("Too late: maintainer already approved, and the first answer stands."),
        replies.unknown("aprove", "approve"),
        replies.wrong_commit("approve", "", head),
        replies.wrong_commit("request-changes", "SHA", head),
        replies.wrong_commit("revise", "0123abc Ask @someone about ```this```", head),
        replies.unreviewed(head),
        replies.under_way(head),
        replies.which_finding("dismiss ID reason", BLOCKED),
        replies.which_finding("explain ID", CLEAN),
        replies.remembered(lesson),
        replies.remembered(lesson.but(paths=("billing/**",))),
        replies.manual(head),
    ]
    check("replies.md", "\n\n---\n\n".join(replies.addressed("maintainer", each) for each in said))


def test_explanations():
    ruling = Ruling(kind="confirmed", reason="No caller clamps it.", evidence="total = apply(cart, code)")
    found = Explanation(
        finding=DISCOUNT.but(ruling=ruling),
        review_id=BLOCKED.id,
        reported=exchange("quality"),
        ruled=exchange("verifier"),
    )
    dismissal = Dismissal(author="maintainer", reason="Ask @someone.")
    static = DISCOUNT.but(check="team/no-floats", certain=True, ruling=None, call=None, dismissal=dismissal)
    check("explanation.md", explain.comment(found))
    check("explanation.txt", explain.text(found))
    check("explanation-static.md", explain.comment(Explanation(finding=static, review_id=BLOCKED.id)))


def test_many_long_replies_still_fit_one_comment():
    body = replies.joined(letter * 20_000 for letter in "abcde")
    assert len(body.encode()) < LIMIT
    assert body.endswith("prints a finding in full.")
