"""Replicas review pull requests while they are killed and frozen, and while all that they rely on fails.

Arguments: `[PULL_REQUESTS [SEED]]`. The seed fixes the order of the faults, but not what each one interrupts.
"""

import math
import random
import re
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from itertools import cycle

from bench.rig import check, rig, start_replica
from tests.fakes.model import Error, report
from tests.stories import BUG, BUGGY, INJECTION, SOUND, VULNERABLE, gate, verdicts

STALL_SECONDS = 3
KINDS = ((BUGGY, "REQUEST_CHANGES", 1), (VULNERABLE, "APPROVE", 1), (SOUND, "APPROVE", 0))
"""Files, the last verdict, and how many inline comments. A vulnerable change pauses, and a person approves it."""
LATEST = """SELECT key::int, status, verdict, seen->>'head', id, record->>'reason'
            FROM changes JOIN reviews ON reviews.id = review_id"""


def question(role, prompt):
    """Identifies a question by its role and the marks of the versions in it, without the product's own key."""
    return role, frozenset(re.findall(r"mark_\d+_\d+", prompt))


class Chaos:
    def __init__(self, parts, pulls, seed, replicas):
        self.tercet, self.github, self.model, self.cluster = parts
        self.random, self.overloads = random.Random(seed), random.Random(seed)
        self.repo = self.github.create("acme/shop", {"README.md": "A shop.\n"})
        self.total, self.pulls, self.asked, self.faults = pulls, [], [], Counter()
        self.cap = self.tercet.env["TERCET_DAILY_BUDGET_USD"] = round(0.07 + pulls * 0.002, 3)
        self.spent_under_cap = None
        self.frozen = {}
        self.signed_off = {}
        """When each commit was approved, by the fake's count of events."""
        self.model.delay = 0.2
        self.model.on("*", self.answer)
        assert self.tercet("migrate").code == 0
        self.tercet.sql("ALTER TABLE transcripts ADD recorded_at timestamptz DEFAULT clock_timestamp()")
        self.replicas = [start_replica(self.tercet, number) for number in range(replicas)]

    def answer(self, call):
        if self.overloads.random() < 0.04:
            return Error(529, in_stream=self.overloads.random() < 0.5)
        self.asked.append((question(call.role, call.text), time.time()))
        return {"quality": report(BUG), "security": report(INJECTION, score=1)}.get(call.role)

    def files(self, number, version):
        """One version of a change. Its mark is inside the function, so that a sign-off does not carry over."""
        return {name: f"{text}    mark_{number}_{version}()\n" for name, text in KINDS[number % 3][0].items()}

    def run(self, pace):
        """Causes faults until each kind has struck and every pull request has its last verdict, or `pace` runs out."""
        for process in self.replicas:
            self.tercet.address(process)
        faults = [self.kill, self.restart_database, self.freeze, self.kill, self.freeze]
        for fault, pause in zip(cycle(faults), pace):
            self.act_as_people()
            self.github.fail("POST", self.random.choice(["/reviews$", "/comments$"]), 502, stored=True)
            self.pass_time(pause * self.random.uniform(0.5, 1.5))
            all_struck = all(self.faults[kind.__name__] for kind in faults)
            if all_struck and len(self.pulls) == self.total and not self.lost():
                break
            fault()
            self.faults[fault.__name__] += 1
        deadline = time.monotonic() + 60 + self.total
        while (self.lost() or self.frozen or self.jobs()) and time.monotonic() < deadline:
            self.pass_time(0.3)

    def act_as_people(self):
        for pull in self.random.sample(self.pulls[-15:], min(len(self.pulls), 2)):
            pull.push(self.files(pull.number, len(pull.commits)))
        for number in range(len(self.pulls) + 1, min(len(self.pulls) + 10, self.total) + 1):
            self.pulls.append(self.repo.open_pull(self.files(number, 0)))

    def pass_time(self, seconds):
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            time.sleep(0.25)
            for process in [replica for replica, until in self.frozen.items() if until < time.monotonic()]:
                del self.frozen[process]
                process.send_signal(signal.SIGCONT)
            for review, head in self.tercet.sql(
                """SELECT id, record->'change'->>'head' FROM reviews WHERE status = 'awaiting_human'
                   AND NOT EXISTS (SELECT FROM decisions WHERE review_id = id)"""
            ):
                self.signed_off.setdefault(head, self.github.next_id())
                self.faults["pause answered"] += self.tercet("resume", review, "approve").code == 0
            if self.spent_under_cap is None and self.cap_binds():
                self.raise_cap()

    def cap_binds(self):
        return self.tercet.sql("SELECT 1 FROM holds WHERE service = 'budget' AND NOT EXISTS (SELECT FROM reservations)")

    def raise_cap(self):
        time.sleep(1)
        self.tercet.env["TERCET_DAILY_BUDGET_USD"] = 100
        for process in self.replicas:
            process.kill()
            process.wait()
        self.spent_under_cap = self.model.cost()
        self.replicas = [start_replica(self.tercet, number) for number in range(len(self.replicas))]
        for process in self.replicas:
            self.tercet.address(process)

    def kill(self):
        number = self.random.randrange(len(self.replicas))
        assert self.replicas[number].poll() is None, self.replicas[number].log.read_text()
        self.replicas[number].kill()
        self.replicas[number] = start_replica(self.tercet, number)

    def freeze(self):
        process = self.random.choice(self.replicas)
        process.send_signal(signal.SIGSTOP)
        self.frozen[process] = time.monotonic() + STALL_SECONDS * 2

    def restart_database(self):
        # A daemon that finds no database at its start says so and exits, as it should.
        for process in self.replicas:
            process.send_signal(signal.SIGCONT)
            self.tercet.address(process)
        self.cluster.detach()
        self.cluster.attach()

    def jobs(self):
        return self.tercet.sql("SELECT id FROM procrastinate_jobs")

    def lost(self):
        """Pull requests whose head lacks its verdict on record, or on GitHub."""
        stored = {row[0]: row[1:] for row in self.tercet.sql(LATEST)}

        def finished(pull):
            _, verdict, inline = KINDS[pull.number % 3]
            words = "Approved" if verdict == "APPROVE" else "Changes requested"
            shown = any(words in comment.body and pull.head[:7] in comment.body for comment in pull.comments)
            expected = (["success"], ["APPROVED"]) if verdict == "APPROVE" else (["failure"], ["CHANGES_REQUESTED"])
            shown = shown and len(pull.inline) >= inline and (gate(pull)[-1:], verdicts(pull)) == expected
            return stored.get(pull.number, ())[:3] == ("done", verdict, pull.head) and shown and not pull.labels

        return [
            (pull.number, stored.get(pull.number), gate(pull), verdicts(pull), pull.labels)
            for pull in self.pulls
            if not finished(pull)
        ]

    def wrong_greens(self):
        """Every success or approval, at any time, on a commit that has a flaw and had not been signed off."""
        wrong = []
        for pull in self.pulls:
            flawed = KINDS[pull.number % 3][0] is not SOUND
            passes = [(head, one) for head in pull.commits for one in self.repo.statuses.get(head, [])]
            passes = [(head, one) for head, one in passes if one.state == "success"]
            passes += [(one.commit, one) for one in pull.reviews if one.body.endswith(".APPROVE -->")]
            wrong += [
                (pull.number, head) for head, one in passes if flawed and one.id < self.signed_off.get(head, math.inf)
            ]
        return wrong

    def duplicates(self):
        said = Counter()
        for pull in self.pulls:
            said.update((pull.number, "summary") for _ in pull.comments)
            said.update((pull.number, comment.path) for comment in pull.inline if not comment.reply_to)
            said.update((pull.number, review.body) for review in pull.reviews if review.body)
        return [what for what, times in said.items() if times > 1]

    def paid_again(self):
        rows = self.tercet.sql(
            """SELECT call->>'role', prompt, recorded_at FROM transcripts JOIN calls ON id = call_id
               WHERE answer <> '[no reply]' ORDER BY recorded_at DESC"""
        )
        recorded = {question(role, prompt): at.timestamp() for role, prompt, at in rows}
        assert all(marks for _, marks in recorded)
        return [asked for asked, at in self.asked if at > recorded.get(asked, at)]


def chaos(pulls, seed, pace, replicas=3):
    """What went wrong, by kind, and what the replicas were put through."""
    settings = {"TERCET_STALL_SECONDS": STALL_SECONDS, "TERCET_POLL_SECONDS": 0.5, "TERCET_BACKLOG": pulls}
    with rig(TERCET_REPOS="acme/shop", TERCET_MODE="gate", TERCET_SEND_APPROVALS="true", **settings) as parts:
        run = Chaos(parts, pulls, seed, replicas)
        run.run(pace)
        assert run.spent_under_cap is not None, "the cap never stopped the work"
        time.sleep(STALL_SECONDS / 2)
        harm = {
            "lost reviews": run.lost(),
            "wrong greens": run.wrong_greens(),
            "duplicate comments": run.duplicates(),
            "recorded answers paid again": run.paid_again(),
            "caps overspent": [run.spent_under_cap] if run.spent_under_cap > run.cap else [],
            "leaked reservations": run.tercet.sql("SELECT call_id FROM reservations"),
            "replicas that died unprovoked": [
                replica.log.read_text() for replica in run.replicas if replica.poll() is not None
            ],
        }
        if any(harm.values()):
            kept = tempfile.mkdtemp(prefix="tercet-chaos-")
            for log in run.tercet.folder.glob("process-*.log"):
                shutil.copy(log, kept)
            print(f"The replicas' logs are in {kept}.")
        [(lost_calls,)] = run.tercet.sql("SELECT count(*) FROM calls WHERE (call->>'estimated')::bool")
        return harm, dict(run.faults) | {
            "push": sum(len(pull.commits) - 1 for pull in run.pulls),
            "529": sum(call.status == 529 for call in run.model.calls),
            "502": sum(request.status == 502 for request in run.github.requests),
            "call cut short": lost_calls,
            "cap in USD": run.cap,
            "spent under it": round(run.spent_under_cap, 3),
            "spent in all": round(run.model.cost(), 3),
        }


def main(pulls=200, seed=1):
    harm, endured = chaos(int(pulls), int(seed), pace=[5] * (int(pulls) // 10 + 10))
    print(", ".join(f"{name}: {number}" for name, number in endured.items()))
    met = [check(name, len(cases), at_most=0) for name, cases in harm.items()]
    for name, cases in harm.items():
        if cases:
            print(name, cases)
    return all(met)


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
