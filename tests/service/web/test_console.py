import re
import signal
from html import unescape

import httpx
import pytest

from reports.pull_request import replies
from reports.web import html
from reports.web.highlight import highlighted
from tests.fakes.model import finding, report
from tests.reports.samples import PAUSED, SAMPLES
from tests.stories import BUG, BUGGY, INJECTION, SOUND, VULNERABLE
from tests.tester import eventually

MARKUP = "<img src=x onerror=alert(1)>\"'"
PAGES = ("/", "/reviews", "/overview", "/memory")


@pytest.fixture
def paused(daemon, repo, model):
    model.on("security", report(INJECTION, score=1))
    pull = repo.open_pull(VULNERABLE)
    daemon.poll()
    return daemon.show(pull)


def test_only_a_deciding_token_in_force_and_its_own_form_decide(daemon, console, paused):
    daemon("memory", "add", "Prices are cents")
    [(lesson,)] = daemon.sql("SELECT id FROM lessons")
    review = f"/reviews/{paused['id']}"
    dismiss, fields = f"{review}/findings/{paused['findings'][0]['id']}/dismiss", {"answer": "approve", "pause": 0}
    fields["reason"] = "It is fine"
    secrets = [console.token("viewer", "view"), console.token("leaver"), console.token("maintainer")]
    viewer, leaver, maintainer = map(console.signed_in, secrets)
    daemon("token", "revoke", "LEAVER")

    def forms(client, csrf, **headers):
        paths = (f"{review}/answer", dismiss, f"/memory/{lesson}/forget")
        return {client.post(path, data=fields | {"csrf": csrf}, headers=headers).status_code for path in paths}

    def calls(client):
        posted = [client.post(f"/api{path}", json=fields) for path in (f"{review}/answer", dismiss)]
        return {each.status_code for each in [*posted, client.delete(f"/api/lessons/{lesson}")]}

    stranger = console.client()
    assert forms(stranger, "") == forms(leaver, leaver.csrf) == {401}
    assert forms(viewer, viewer.csrf) == forms(maintainer, "") == forms(maintainer, viewer.csrf) == {403}
    assert forms(maintainer, maintainer.csrf, **{"Sec-Fetch-Site": "cross-site"}) == {403}
    assert calls(stranger) == calls(console.api(secrets[1])) == calls(maintainer) == {401}
    assert calls(console.api(secrets[0])) == {403}
    assert daemon.sql("SELECT kind FROM events WHERE actor IS NOT NULL") == [("lesson",)]

    for path in (*PAGES, review):
        assert (stranger.get(path).status_code, leaver.get(path).url.path) == (303, "/sign-in")
        seen = viewer.get(path)
        assert re.findall(r'action="(.*?)"', seen.text) == ["/sign-out"]
        assert seen.headers["cache-control"] == "no-store"
        assert re.match("default-src 'none'.*frame-ancestors 'none'", seen.headers["content-security-policy"])
        assert not re.search(r"<script|<style| style=", seen.text)
    for path in ("reviews", review[1:], "lessons", "stats", "openapi.json"):
        assert "Authorization: Bearer" in stranger.get(f"/api/{path}").json()["detail"]
    stored = str(daemon.sql("SELECT * FROM tokens, sessions")) + daemon("token", "list").out
    assert not any(each in stored for each in [*secrets, viewer.cookies["tercet_session"]])


def test_signing_in_and_out(daemon, console):
    token, client = console.token("maintainer"), console.client()
    assert [daemon("token", "create", name).code for name in ("@Maintainer", " ", "a\nb")] == [2, 2, 2]
    assert daemon("token", "revoke", "nobody").code == 2
    assert client.post("/sign-in", data={"token": "wrong"}).status_code == 401
    for wanted in ("//example.com", "https://example.com", "/\\example.com", "/\t/example.com", "/memory"):
        answer = client.post("/sign-in", data={"token": f" {token}\n", "next": wanted})
        assert answer.headers["location"] == ("/memory" if wanted == "/memory" else "/")
    assert re.search("HttpOnly.*SameSite=lax$", answer.headers["set-cookie"])
    proxied = client.post("/sign-in", data={"token": token}, headers={"X-Forwarded-Proto": "https"})
    assert proxied.headers["set-cookie"].endswith("Secure")
    assert client.post("/sign-in", data={"token": "x" * 70_000}).status_code == 413

    visitor = console.signed_in(token)
    assert [visitor.get(path).status_code for path in PAGES] == [200] * 4
    assert [visitor.get(path).status_code for path in ("/reviews/%00", "/?after=x", "/nowhere")] == [404, 422, 404]
    copied = console.client(cookies=dict(visitor.cookies))
    visitor.submit("/sign-out")
    assert copied.get("/").status_code == 303
    expired = console.signed_in(token)
    daemon.sql("UPDATE sessions SET expires_at = now()")
    assert expired.get("/").url.path == "/sign-in"


def test_an_answer_is_for_the_pause_that_was_seen_and_never_the_authors(daemon, console, paused):
    author, maintainer = (console.signed_in(console.token(name)) for name in ("Author", "maintainer"))
    review = f"/reviews/{paused['id']}"
    assert replies.OWN_ESCALATION in author.submit(f"{review}/answer", answer="approve", pause=0).text
    own = author.submit(f"{review}/findings/{paused['findings'][0]['id']}/dismiss", reason="It is fine")
    assert (own.status_code, replies.OWN_FINDING in own.text, "You wrote: It is fine" in own.text) == (403, True, True)
    assert "needs a note" in maintainer.submit(f"{review}/answer", answer="revise", pause=0).text

    maintainer.submit(f"{review}/answer", answer="revise", pause=0, note="Who may search?")
    daemon.poll()

    stale = maintainer.submit(f"{review}/answer", answer="approve", pause=0)
    assert (stale.status_code, "Too late: maintainer already asked for another round" in stale.text) == (409, True)
    assert 'name="pause" value="1"' in stale.text
    assert "Author</b> requested changes" in author.submit(f"{review}/answer", answer="request-changes", pause=1).text


def test_the_api_pages_answers_dismisses_and_forgets(daemon, console, repo, model):
    model.on("quality", report(BUG))
    model.on("security", lambda call: report(INJECTION, score=1) if "orders.py" in call.text else report())
    for files in (BUGGY, VULNERABLE, SOUND):
        repo.open_pull(files)
    daemon.poll()
    api, other = (console.api(console.token(name)) for name in ("maintainer", "lead"))

    first = api.get("/api/reviews?limit=2").json()
    rest = api.get(f"/api/reviews?limit=2&after={first['next']}").json()
    ids = [each["id"] for each in first["items"] + rest["items"]]
    assert (ids, rest["next"]) == ([each["id"] for each in daemon("list", "--json").json], None)
    assert [each["id"] for each in api.get("/api/reviews?order=oldest").json()["items"]] == ids[::-1]
    assert "query.limit" in api.get("/api/reviews?limit=0").json()["detail"]
    assert "There is no review" in api.get("/api/reviews/none").json()["detail"]
    assert "/api/reviews/{review_id}/answer" in api.get("/api/openapi.json").json()["paths"]

    [waiting] = api.get("/api/reviews?status=awaiting_human").json()["items"]
    [blocked] = (each["id"] for each in first["items"] + rest["items"] if each["verdict"] == "REQUEST_CHANGES")
    [bug] = api.get(f"/api/reviews/{blocked}").json()["findings"]
    for path, body in {
        f"{waiting['id']}/answer": {"answer": "approve", "pause": waiting["pause"]},
        f"{blocked}/findings/{bug['id']}/dismiss": {"reason": "Carts are never empty"},
    }.items():
        answers = [client.post(f"/api/reviews/{path}", json=body) for client in (api, api, other)]
        assert [answer.status_code for answer in answers] == [202, 202, 409]
        assert answers[2].json()["detail"].startswith("Too late: maintainer")
    daemon.poll()

    assert {each["verdict"] for each in api.get("/api/reviews").json()["items"]} == {"APPROVE"}
    assert api.get("/api/stats").json()["total"]["findings"]["dismissed"] == 1
    lesson, _ = api.get("/api/lessons").json()["items"]
    assert [api.delete(f"/api/lessons/{lesson['id']}").status_code for _ in range(2)] == [204, 404]
    assert daemon.sql("SELECT id, forgotten_by FROM lessons WHERE forgotten_at < now()") == [
        (lesson["id"], "maintainer")
    ]


def test_markup_stays_text_on_every_page(daemon, console, repo, model):
    path, line = "<img src=x>.py", f"run(term)  # {MARKUP}"
    model.on(
        "security", report(finding(path, line, line=1, severity="critical", title=MARKUP, message=MARKUP), score=1)
    )
    pull = repo.open_pull({path: f"{line}\n"}, title=MARKUP)
    daemon.poll()
    shown, visitor = daemon.show(pull), console.signed_in(console.token(MARKUP))
    review = f"/reviews/{shown['id']}"

    pages = [visitor.get(each) for each in (*PAGES, review, f"/reviews/{MARKUP}")]
    pages += [
        visitor.submit(f"{review}/answer", answer=answer, pause=0, note=MARKUP) for answer in ("approve", "revise")
    ]
    pages += [visitor.submit(f"{review}/findings/{shown['findings'][0]['id']}/dismiss", reason=MARKUP)]
    pages += [visitor.get("/memory")]

    assert [each.status_code for each in pages] == [200] * 5 + [404, 200, 409, 200, 200]
    assert [each.url.path for each in pages if "<img" in each.text] == []
    assert all(unescape(pages[index].text).count(MARKUP) > 1 for index in (0, 1, 4, 6, 7, 8, 9))
    lesson = re.search(r'action="(/memory/\w+/forget)"', pages[-1].text)[1]
    assert lesson not in visitor.submit(lesson).text


def test_the_report_is_one_file_in_which_markup_stays_text():
    texts = dict.fromkeys(("title", "path", "message", "quote", "fix"), MARKUP)
    hostile = PAUSED.but(
        change=PAUSED.change.but(title=f"{MARKUP}\u202e", author=MARKUP, url="javascript:alert(1)"),
        findings=(PAUSED.findings[0].but(**texts),),
        decisions=(PAUSED.decision("revise", MARKUP, MARKUP),),
        reason=f"`{MARKUP}`",
    )
    text = html.report(hostile)
    assert not re.search("<img|href=|\u202e", text)
    assert unescape(text).count(MARKUP) >= 9
    for review in SAMPLES.values():
        assert not re.search(r"<script|<link|<form|src=|@import", html.report(review))
    assert "larger than 2 MB" in html.report(PAUSED)


@pytest.mark.parametrize("path", ["a.py", "a.php", "a.sh-session", "unknown"])
def test_highlighting_keeps_every_line(path):
    lines = highlighted('\n\tif x:\r\n  """a\n\nb"""\n', path)
    assert ["".join(piece.text for piece in line) for line in lines] == ["", "\tif x:", '  """a', "", 'b"""']
    assert (("k", "if") in lines[1]) == (path in ("a.py", "a.php"))


def test_the_demo_serves_until_it_is_stopped(daemon):
    process = daemon.start("demo", "--serve", ANTHROPIC_API_KEY="")
    url, token = eventually(lambda: re.search(r"at (\S+)\. Sign in.*\s+(\S+)\n", process.log.read_text())).groups()
    inbox = httpx.get(f"{url}/api/reviews?status=awaiting_human", headers={"Authorization": f"Bearer {token}"})
    assert len(inbox.json()["items"]) == 1

    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 0
    assert "revoked" in daemon("token", "list").out
