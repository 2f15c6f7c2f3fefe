"""What a team may decide about its reviews. The docstrings of the fields are published in the JSON Schema."""

import re
from collections.abc import Sequence
from typing import Any, Literal

import re2  # type: ignore[import-untyped]
from pydantic import ConfigDict, Field

from review.authority import Authority
from review.change import Change
from review.dependency import is_lock_file
from review.finding import Severity
from review.globs import matches
from review.languages import languages_of
from review.prompt.guidance import Guide, fit
from review.value import Value, digest

Tier = Literal["fast", "standard", "strict"]


class Section(Value):
    model_config = ConfigDict(use_attribute_docstrings=True, json_schema_extra={"additionalProperties": False})


class Thresholds(Section):
    escalate: int = Field(default=4, ge=0, le=10)
    """A security score below this goes to a person."""
    passing: int = Field(default=7, ge=0, le=10)
    """A score below this does not pass."""


class Rule(Section):
    """Either `guidance` for the specialists, or a `pattern` or an `ast` rule with its `message`."""

    languages: tuple[str, ...] = ()
    """Only files in one of these languages."""
    paths: tuple[str, ...] = ()
    """Only files that match these globs."""
    guidance: str | None = None
    """What the specialists should look for or leave alone, in prose."""
    pattern: str | None = None
    """An RE2 expression. Each added line that it matches is a finding."""
    ast: str | dict[str, Any] | None = None
    """An ast-grep pattern or rule object. Each match that holds an added line is a finding."""
    message: str | None = None
    """What the finding tells the author."""
    severity: Severity = "warning"
    """The severity of the finding."""
    specialist: Literal["security", "quality", "tests"] = "quality"
    """Whose score the finding counts against."""
    id: str | None = None
    """Names the rule in its findings."""

    @property
    def check(self) -> str:
        return f"rule/{self.id or digest(self.pattern or str(self.ast), length=8)}"

    @property
    def scope(self) -> str:
        files = f"{', '.join(self.languages) or 'all'} files"
        return f"{files} matching {', '.join(self.paths)}" if self.paths else files

    def covers(self, path: str) -> bool:
        if self.languages and languages_of(path).isdisjoint(self.languages):
            return False
        return not self.paths or matches(path, self.paths)


class Specialist(Section):
    """One more point of view on a change. Its findings are verified and decided on like any others."""

    name: str = ""
    """Names its score and its findings."""
    brief: str = ""
    """What it looks for, in prose."""
    paths: tuple[str, ...] = ()
    """It judges only files that match these globs."""
    skips: tuple[str, ...] = ()
    """It has nothing to judge in files that match these globs."""
    tier: Tier = "fast"
    """The lowest tier at which it takes part."""

    def judges(self, path: str) -> bool:
        if is_lock_file(path):
            return self.name == "security"
        return (not self.paths or matches(path, self.paths)) and not matches(path, self.skips)


class RulesFile(Section):
    """A team's rules for Tercet, read from `.tercet.yml` on the base branch."""

    exclude: tuple[str, ...] = ()
    """Globs, as in `.gitignore`, of files that are not read."""
    sensitive: tuple[str, ...] = ()
    """Globs of files whose change never passes without a person."""
    allow_secrets: tuple[str, ...] = ()
    """Globs of files, or fingerprints of findings, whose secrets are not reported. They are still masked."""
    approvers: tuple[str, ...] = ()
    """Logins, or teams as `org/team`."""
    only_approvers_decide: bool = False
    """Whether deciding is for the `approvers` alone, and not for everyone with write access."""
    author_may_approve: bool = False
    """Whether an author may clear an escalation or a critical finding on their own change."""
    author_may_dismiss: bool = True
    """Whether an author may dismiss or waive a finding on their own change."""
    skip_authors: tuple[str, ...] = ()
    """Changes by these logins are not read."""
    skip_labels: tuple[str, ...] = ()
    """Changes with one of these labels are not read."""
    thresholds: Thresholds = Field(default_factory=Thresholds)
    """The scores at which the verdict changes."""
    max_comments: int = Field(default=6, ge=0, le=100)
    """The most inline comments in one review."""
    language: str | None = None
    """The language of findings, by name or code."""
    stack: str | None = None
    """What the project is built with and how it runs, in a few sentences."""
    rules: tuple[Rule, ...] = ()
    """Guidance and patterns, by language or path."""
    tier: Tier = "standard"
    """How deep reviews go."""
    specialists: tuple[Specialist, ...] = ()
    """The team's own specialists."""


class Rules(RulesFile):
    guides: tuple[Guide, ...] = ()
    """The most specific first."""
    fault: str | None = None
    """What is wrong with the rules file, if anything: a line for each fault."""

    @property
    def authority(self) -> Authority:
        return Authority(**self.model_dump(include=set(Authority.model_fields)))

    def skips(self, change: Change) -> str | None:
        """The rule by which this change is not read."""
        if (change.author or "").lower() in map(str.lower, self.skip_authors):
            return "skipped author"
        return "skipped label" if {*map(str.lower, change.labels)} & {*map(str.lower, self.skip_labels)} else None

    def allows_secret(self, path: str, fingerprint: str) -> bool:
        return fingerprint in map(str.lower, self.allow_secrets) or matches(path, self.allow_secrets)

    def guidance(self, paths: Sequence[str]) -> str:
        """What the team tells a model that reads these files."""
        lines = [f"Write titles and messages in {_spelled_out(self.language)}."] if self.language else []
        lines += [f"The stack: {self.stack}"] if self.stack else []
        lines += [
            f"For {rule.scope}: {rule.guidance}"
            for rule in self.rules
            if rule.guidance and any(map(rule.covers, paths))
        ]
        return fit(lines, [guide for guide in self.guides if any(map(guide.covers, paths))])

    def fingerprint(self, path: str) -> str:
        """A hash that changes whenever this file would be read differently."""
        briefs = [specialist.brief for specialist in self.specialists if specialist.judges(path)]
        return digest(self.guidance([path]), self.tier, *briefs)


def compile_pattern(pattern: str) -> Any:
    """Raises `ValueError` with RE2's reason. Patterns match UTF-8 bytes."""
    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    try:
        return re2.compile(pattern.encode(), options)
    except re2.error as error:
        reason = error.args[0]
        raise ValueError(reason.decode(errors="replace") if isinstance(reason, bytes) else reason) from None


def _spelled_out(language: str) -> str:
    """The language in words, since a bare code such as `no` or `it` would read as an English word."""
    if language.lower() == "no":
        return "Norwegian"
    return f'the language with the code "{language}"' if re.fullmatch(r"\w\w([-_]\w+)?", language) else language
