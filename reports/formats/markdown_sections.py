"""The Markdown of a review, section by section, for comments and files alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from reports import audit, escape, wording
from reports.formats.markdown_writer import Writer, blocks, section
from review.english import count
from review.finding import Dismissal, Finding
from review.record import Decision, Question, Review
from review.rules import Rules

MAX_UNFOLDED_FINDINGS = 3
"""A comment folds its written-out findings away when there are more than this."""


@dataclass(frozen=True)
class Page:
    review: Review
    write: Writer
    threads: Mapping[str, str] = field(default_factory=dict)
    resumable: bool = True
    team: Rules | None = None
    """Given for a comment on a pull request, where people answer with comments."""
    console: str | None = None
    """The address of the review's page in the console."""

    @cached_property
    def _findings(self) -> dict[str | None, Finding]:
        return wording.findings_by_id(self.review)

    def render(self) -> str:
        paused = self.review.current_verdict == "NEEDS_HUMAN"
        return blocks(
            f"**{escape.line(self.review.shortfall)}**" if self.review.shortfall else "",
            self.opening(),
            self.brief() if paused else "",
            self.findings(),
            self.fixed(),
            self.decisions(),
            self.notices(),
            "" if paused else self.unread(),
            self.reach(),
            self.audit(),
            self.preexisting(),
            self.dismissed(),
            self.excluded(),
            self.refuted(),
            self.details(),
        )

    def opening(self) -> str:
        review = self.review
        console = escape.link("Open in the console", self.console) if self.console else ""
        facts = [f"Commit {escape.code(review.change.head[:7])}", escape.line(wording.scores(review)), console]
        return blocks(
            f"## Tercet: {wording.headline(review)}",
            self.write.prose(review.reason),
            escape.line(wording.progress(review)),
            " ".join(f"**{caveat}**" for caveat in wording.caveats(review)),
            " · ".join(filter(None, facts)),
        )

    def decisions(self) -> str:
        def one(decision: Decision) -> str:
            note = f": {self.write.line(decision.note)}" if decision.note.strip() else "."
            return f"{self.write.path(decision.author)} {wording.decided(self.review, decision)}{note}"

        return section("Decisions", self.write.bullets(self.review.all_decisions, one))

    def brief(self) -> str:
        return blocks(
            section("To decide", *self.write.each(self.review.questions, self.question)),
            self.unread(),
            section("To answer", *self.answers()) if self.resumable else "",
        )

    def answers(self) -> list[str]:
        if self.team is None:
            return ["Run one of these where Tercet runs:", *map(escape.fence, wording.commands(self.review))]
        named = f"{self.write.paths(self.team.approvers)} and " if self.team.approvers else ""
        author = "" if self.team.author_may_approve else " The author cannot approve."
        commands = map(escape.fence, wording.comment_commands(self.review))
        return ["Comment with one of these:", *commands, f"Who may answer: {named}anyone with write access.{author}"]

    def question(self, question: Question) -> str:
        write = self.write
        if finding := self._findings.get(question.finding):
            subject = blocks(write.where(finding), write.code(finding.quote))
        else:
            # Unread files are listed right below, with their causes.
            subject = "" if question.kind == "unread" else write.paths(question.paths)
        return blocks(f"**{write.line(question.text)}**", subject, f"Why it is unsettled: {write.line(question.why)}")

    def findings(self) -> str:
        write, findings = self.write, self.review.open_findings
        inline = [finding for finding in findings if finding.id in self.threads]
        rest = [finding for finding in findings if finding.id not in self.threads]
        folds = write.max_items is not None and len(rest) > MAX_UNFOLDED_FINDINGS
        # The worst few stay in sight, unless inline comments already show the worst.
        shown = (0 if inline else MAX_UNFOLDED_FINDINGS) if folds else len(rest)
        return section(
            "Findings",
            write.bullets(inline, self.linked),
            *write.each(rest[:shown], self.written),
            write.fold(_more(rest[shown:]), *write.each(rest[shown:], self.written)),
            "<sub>Not a problem? Comment `/tercet dismiss ID reason`.</sub>" if self.team and findings else "",
        )

    def written(self, finding: Finding) -> str:
        return self.write.finding(finding, self.tag(finding))

    def tag(self, finding: Finding) -> str:
        return " · ".join(filter(None, [wording.age(self.review, finding), f"ID {escape.code(finding.id)}"]))

    def linked(self, finding: Finding) -> str:
        url, where = self.threads[finding.id], self.write.where(finding)
        return " · ".join([self.write.title(finding), escape.link(where, url) if url else where, self.tag(finding)])

    def fixed(self) -> str:
        return section("Fixed", self.write.bullets(wording.fixed(self.review), self.mention))

    def dismissed(self) -> str:
        def one(pair: tuple[Finding, Dismissal]) -> str:
            finding, dismissal = pair
            reason = f": {self.write.line(dismissal.reason)}" if dismissal.reason.strip() else "."
            return f"{self.mention(finding)}. Dismissed by {self.write.path(dismissal.author)}{reason}"

        dismissed = wording.dismissed(self.review)
        return self.write.fold(f"{count(len(dismissed), 'finding')} dismissed", self.write.bullets(dismissed, one))

    def notices(self) -> str:
        return section("Notices", self.write.bullets(self.review.notices, self.write.line))

    def unread(self) -> str:
        def failure(pair: tuple[str, str]) -> str:
            return f"The {self.write.line(pair[0])} specialist did not finish: {self.write.line(pair[1])}"

        failures = self.write.bullets(list(self.review.failures.items()), failure)
        files = self.grouped(wording.paths_by_reason(self.review, "unreviewed"))
        return section("Not read", "\n".join(filter(None, [failures, files])))

    def excluded(self) -> str:
        groups = wording.paths_by_reason(self.review, "excluded")
        return self.write.fold(f"{count(sum(map(len, groups.values())), 'file')} excluded", self.grouped(groups))

    def grouped(self, groups: Mapping[str, list[str]]) -> str:
        return self.write.bullets(
            list(groups), lambda reason: f"{self.write.paths(groups[reason])}: {self.write.line(reason)}"
        )

    def audit(self) -> str:
        if (found := self.review.audit) is None:
            return ""
        bullets, line = self.write.bullets, self.write.line
        measures = (
            blocks(f"**{audit.heading(measure)}**", bullets(audit.evidence(measure), line))
            for measure in found.measures
        )
        return blocks(section("Coverage", bullets(audit.coverage(found), line)), section("Measures", *measures))

    def reach(self) -> str:
        names = [symbol.name for symbol in self.review.reach.untested]
        untested = f"{wording.UNTESTED} {self.write.paths(names)}." if names else ""
        return " ".join(filter(None, [wording.blast_radius(self.review), untested]))

    def preexisting(self) -> str:
        return section(wording.PREEXISTING, self.write.bullets(wording.ruled(self.review, "preexisting"), self.mention))

    def refuted(self) -> str:
        def one(finding: Finding) -> str:
            reason = finding.ruling.reason if finding.ruling else ""
            return self.mention(finding) + (f". Refuted: {self.write.line(reason)}" if reason else "")

        refuted = wording.ruled(self.review, "refuted")
        return self.write.fold(f"{count(len(refuted), 'finding')} set aside", self.write.bullets(refuted, one))

    def mention(self, finding: Finding) -> str:
        return f"{self.write.where(finding)}: {self.write.line(finding.title.rstrip('.'))}"

    def details(self) -> str:
        review = self.review
        model = f" by {self.write.path(review.model)}" if review.model and review.calls else ""
        facts = [*wording.effort(review), f"Review {escape.code(review.id)}{model}"]
        return self.write.fold("Details", "\n".join(f"- {fact[0].upper()}{fact[1:]}" for fact in facts))


def _more(findings: Sequence[Finding]) -> str:
    critical = sum(finding.weight == "critical" for finding in findings)
    return count(len(findings), "more finding") + (f", {critical:,} critical" if critical else "")
