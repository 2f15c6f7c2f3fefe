"""The Markdown of a review, section by section, for comments and files alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from reports import approval, audit, dependencies, escape, finding_text, proofs, selection, wording
from reports.contents import Contents, Topic, Unread
from reports.formats.markdown_diffs import diffs
from reports.formats.markdown_writer import Writer, blocks, section
from review.english import count
from review.excerpt import Excerpts
from review.finding import Dismissal, DismissalKind, Finding
from review.intent import Requirement
from review.record import Decision, Review
from review.rules import Rules

MAX_UNFOLDED_FINDINGS = 3
"""A comment folds its written-out findings away when there are more than this."""
MAX_OVERVIEW_LENGTH = 1_200
MAX_REQUIREMENT_LENGTH = 1_000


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
    excerpts: Excerpts | None = None

    @cached_property
    def contents(self) -> Contents:
        return Contents(self.review, self.write.max_items)

    def render(self) -> str:
        return blocks(
            f"**{escape.line(self.review.shortfall)}**" if self.review.shortfall else "",
            self.opening(),
            self.escalation() if self.review.current_verdict == "NEEDS_HUMAN" else "",
            section("Not read", self.unread(self.contents.unread)),
            section(self.contents.requirements_heading, self.requirements(self.contents.unmet)),
            self.findings(),
            self.unusual_dependencies(),
            self.fixed(),
            self.decisions(),
            section("Notices", self.write.bullets(self.contents.notices, self.write.line)),
            self.reach(),
            self.audit(),
            self.preexisting(),
            self.other_requirements(),
            self.routine_dependencies(),
            self.dismissed("waived"),
            self.dismissed("dismissed"),
            self.excluded(),
            self.refuted(),
            self.details(),
        )

    def opening(self) -> str:
        review = self.review
        overview = escape.line(self.write.clip(review.overview, MAX_OVERVIEW_LENGTH))
        console = escape.link("Open in the console", self.console) if self.console else ""
        facts = [f"Commit {escape.code(review.change.head[:7])}", escape.line(wording.scores(review)), console]
        return blocks(
            f"## Tercet: {wording.headline(review)}",
            self.write.prose(self.contents.reason),
            escape.line(wording.progress(review)),
            " ".join(f"**{escape.line(caveat)}**" for caveat in wording.caveats(review)),
            overview and f"**Overview:** {overview}",
            self.write.line(wording.failing_checks(review)),
            " · ".join(filter(None, facts)),
        )

    def decisions(self) -> str:
        def bullet(decision: Decision) -> str:
            note = f": {self.write.line(decision.note)}" if decision.note.strip() else "."
            return f"{self.write.path(decision.author)} {wording.decided(self.review, decision)}{note}"

        passed = (
            blocks(f"By approving, {self.write.path(author)} passed:", self.write.bullets(names, self.write.line))
            for author, names in self.contents.passed.items()
        )
        return section("Decisions", self.write.bullets(self.contents.decisions, bullet), *passed)

    def escalation(self) -> str:
        left = self.contents.more_questions
        self.write.shortened |= left > 0
        rest = f"… and {count(left, 'more question')}, left out for length." if left else ""
        return blocks(
            section("To decide", *map(self.topic, self.contents.topics), rest),
            section("To answer", self.also_passed(), *self.answers()) if self.resumable else "",
        )

    def also_passed(self) -> str:
        listed = self.write.bullets([*map(approval.named, self.contents.also_passed)], self.write.line)
        return listed and blocks(f"**{approval.ALSO_PASSES}:**", listed)

    def answers(self) -> list[str]:
        if self.team is None:
            return ["Run one of these where Tercet runs:", *map(escape.fence, wording.resume_commands(self.review))]
        team, commands = self.team, map(escape.fence, wording.comment_commands(self.review))
        named, anyone = self.write.paths(team.approvers), "anyone with write access"
        who = (named if team.only_approvers_decide else f"{named} and {anyone}") if named else anyone
        whose = "An approver" if named else "You"
        buttons = f"{whose} can also submit a new review, with *Approve* or *Request changes*."
        author = "" if team.author_may_approve else " The author cannot approve."
        return ["Comment with one of these:", *commands, f"Who may answer: {who}.{author} {buttons}"]

    def topic(self, topic: Topic) -> str:
        write = self.write
        return blocks(
            f"#### {write.line(topic.text)}",
            write.line(topic.why),
            *map(self.in_full, topic.findings),
            self.requirements(topic.requirements),
            self.unread(topic.unread),
            write.paths(topic.paths),
            # What was too much for the model to read is too much for a comment.
            diffs(topic.diffs, self.excerpts, write) if self.excerpts and not topic.unread else "",
        )

    def findings(self) -> str:
        write, findings = self.write, self.contents.findings
        inline = [finding for finding in findings if finding.id in self.threads]
        rest = [finding for finding in findings if finding.id not in self.threads]
        folds = write.max_items is not None and len(rest) > MAX_UNFOLDED_FINDINGS
        # The worst few stay in sight, unless inline comments already show the worst.
        shown = (0 if inline else MAX_UNFOLDED_FINDINGS) if folds else len(rest)
        listed = section(
            self.contents.findings_heading,
            write.bullets(inline, self.linked),
            *write.each(rest[:shown], self.in_full),
            write.fold(_more(rest[shown:]), *write.each(rest[shown:], self.in_full)),
        )
        hint = "<sub>Not a problem? Comment `/tercet dismiss ID reason`.</sub>"
        return blocks(listed, hint if self.team and self.review.open_findings else "")

    def in_full(self, finding: Finding) -> str:
        """A finding in full. If it has a thread, its fix is left to that."""
        write = self.write
        fix = "" if finding.id in self.threads else write.fix(finding)
        quoted_by_fix = fix and not finding.edits
        return blocks(
            write.title(finding),
            " · ".join([self.where(finding), write.line(finding_text.source(finding)), self.tag(finding)]),
            write.explanation(finding),
            "" if quoted_by_fix else write.code(finding.quote),
            write.proof(finding),
            fix,
        )

    def linked(self, finding: Finding) -> str:
        parts = [self.write.title(finding), self.where(finding), proofs.tag(finding), self.tag(finding)]
        return " · ".join(filter(None, parts))

    def where(self, finding: Finding) -> str:
        url, where = self.threads.get(finding.id), self.write.where(finding)
        return escape.link(where, url) if url else where

    def tag(self, finding: Finding) -> str:
        return " · ".join(filter(None, [finding_text.age(self.review, finding), f"ID {escape.code(finding.id)}"]))

    def requirements(self, requirements: Sequence[Requirement]) -> str:
        def bullet(stated: Requirement) -> str:
            text = self.write.clip(wording.requirement(stated), MAX_REQUIREMENT_LENGTH)
            return f"**{wording.STATES[stated.state]}:** {escape.line(text)}"

        return self.write.bullets(requirements, bullet)

    def other_requirements(self) -> str:
        others = self.contents.other_requirements
        return self.write.fold(wording.requirements_tally(others), self.requirements(others))

    def unusual_dependencies(self) -> str:
        describe = dependencies.describer(self.review, escape.code)
        return section("Dependencies to look at", self.write.bullets(dependencies.unusual(self.review), describe))

    def routine_dependencies(self) -> str:
        routine, describe = dependencies.routine(self.review), dependencies.describer(self.review, escape.code)
        return self.write.fold(dependencies.tally(self.review), self.write.bullets(routine, describe))

    def fixed(self) -> str:
        return section("Fixed", self.write.bullets(selection.fixed(self.review), self.mention))

    def dismissed(self, kind: DismissalKind) -> str:
        def bullet(pair: tuple[Finding, Dismissal]) -> str:
            finding, dismissal = pair
            reason = f": {self.write.line(dismissal.reason)}" if dismissal.reason.strip() else "."
            return f"{self.mention(finding)}. {kind.capitalize()} by {self.write.path(dismissal.author)}{reason}"

        dismissed = selection.dismissed(self.review, kind)
        return self.write.fold(f"{count(len(dismissed), 'finding')} {kind}", self.write.bullets(dismissed, bullet))

    def unread(self, causes: Sequence[Unread]) -> str:
        write = self.write

        def bullet(unread: Unread) -> str:
            return f"{write.paths(unread.paths)} {write.line(unread.by)}".strip() + f": {write.line(unread.cause)}"

        return write.bullets(causes, bullet)

    def excluded(self) -> str:
        write, groups = self.write, selection.paths_by_reason(self.review, "excluded")
        rules = write.bullets(list(groups), lambda rule: f"{write.paths(groups[rule])}: {write.line(rule)}")
        return write.fold(f"{count(sum(map(len, groups.values())), 'file')} excluded", rules)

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
        return section(
            finding_text.PREEXISTING, self.write.bullets(selection.ruled(self.review, "preexisting"), self.mention)
        )

    def refuted(self) -> str:
        def bullet(finding: Finding) -> str:
            reason = finding.ruling.reason if finding.ruling else ""
            objector = finding.ruling and finding.ruling.objector
            how = f"Withdrawn after an objection by {self.write.path(objector)}" if objector else "Refuted"
            return self.mention(finding) + (f". {how}: {self.write.line(reason)}" if reason else "")

        refuted = selection.ruled(self.review, "refuted")
        return self.write.fold(f"{count(len(refuted), 'finding')} set aside", self.write.bullets(refuted, bullet))

    def mention(self, finding: Finding) -> str:
        return f"{self.write.where(finding)}: {self.write.line(finding.title.rstrip('.'))}"

    def details(self) -> str:
        review = self.review
        model = f" by {self.write.path(review.model)}" if review.model and review.calls else ""
        facts = [*wording.coverage_and_cost(review), f"Review {escape.code(review.id)}{model}"]
        return self.write.fold("Details", "\n".join(f"- {fact[0].upper()}{fact[1:]}" for fact in facts))


def _more(findings: Sequence[Finding]) -> str:
    critical = sum(finding.weight == "critical" for finding in findings)
    return count(len(findings), "more finding") + (f", {critical:,} critical" if critical else "")
