"""The parts of SARIF 2.1.0 that say what is wrong, where, and how badly."""

import re
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from pydantic import AliasPath, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from review.finding import Severity
from review.findings.imported import Claim, Import
from review.value import Value

SECURITY_TOOLS = ("bandit", "gitleaks", "gosec", "trivy", "zizmor")
"""Tools whose rules are all about security, though not all are tagged so."""
MAX_BASE_DEPTH = 10


class _Part(Value):
    model_config = ConfigDict(alias_generator=to_camel)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, given: Any) -> Any:
        return {key: value for key, value in given.items() if value is not None} if isinstance(given, dict) else given


class _Message(_Part):
    text: str = ""
    markdown: str = ""
    id: str = ""
    arguments: tuple[str, ...] = ()


class _Properties(_Part):
    tags: tuple[str, ...] = ()
    security_severity: str | float = Field("", validation_alias="security-severity")


class _Rule(_Part):
    id: str = ""
    level: str = Field("warning", validation_alias=AliasPath("defaultConfiguration", "level"))
    short_description: _Message = Field(default_factory=_Message)
    message_strings: dict[str, _Message] = Field(default_factory=dict)
    properties: _Properties = Field(default_factory=_Properties)


class _Component(_Part):
    name: str
    rules: tuple[_Rule, ...] = ()


class _Address(_Part):
    uri: str = ""
    uri_base_id: str = ""
    index: int = -1


class _Artifact(_Part):
    location: _Address = Field(default_factory=_Address)


class _Region(_Part):
    start_line: int = 0
    end_line: int = 0
    snippet: _Message = Field(default_factory=_Message)


class _Location(_Part):
    artifact_location: _Address = Field(default_factory=_Address)
    region: _Region = Field(default_factory=_Region)


class _Suppression(_Part):
    status: str = "accepted"


class _Result(_Part):
    rule_id: str = ""
    rule_index: int = -1
    reference: str = Field("", validation_alias=AliasPath("rule", "id"))
    kind: str = "fail"
    level: str = ""
    baseline_state: str = ""
    message: _Message = Field(default_factory=_Message)
    at: _Location = Field(default_factory=_Location, validation_alias=AliasPath("locations", 0, "physicalLocation"))
    suppressions: tuple[_Suppression, ...] = ()
    properties: _Properties = Field(default_factory=_Properties)


class _Invocation(_Part):
    execution_successful: bool = True


class _Run(_Part):
    driver: _Component = Field(validation_alias=AliasPath("tool", "driver"))
    extensions: tuple[_Component, ...] = Field((), validation_alias=AliasPath("tool", "extensions"))
    revision: str | None = Field(None, validation_alias=AliasPath("versionControlProvenance", 0, "revisionId"))
    original_uri_base_ids: dict[str, _Address] = Field(default_factory=dict)
    artifacts: tuple[_Artifact, ...] = ()
    invocations: tuple[_Invocation, ...] = ()
    results: tuple[_Result, ...] | None = None
    """Absent when the tool could not start."""


class _Log(_Part):
    runs: tuple[_Run, ...]


def read(document: object, file: str) -> list[Import]:
    runs = _Log.model_validate(document).runs
    return [_import(run, file) for run in runs] or [Import(file=file, tool="its tool", complete=False)]


def _import(run: _Run, file: str) -> Import:
    rules = {rule.id: rule for component in (*run.extensions, run.driver) for rule in component.rules}
    problems = [result for result in run.results or () if result.kind not in ("pass", "notApplicable")]
    return Import(
        file=file,
        tool=run.driver.name,
        revision=run.revision,
        complete=run.results is not None and all(invocation.execution_successful for invocation in run.invocations),
        claims=tuple(
            _claim(run, result, _rule(run, result, rules)) for result in problems if result.baseline_state != "absent"
        ),
    )


def _rule(run: _Run, result: _Result, rules: dict[str, _Rule]) -> _Rule:
    if name := result.rule_id or result.reference:
        return rules.get(name) or _Rule(id=name)
    return run.driver.rules[result.rule_index] if 0 <= result.rule_index < len(run.driver.rules) else _Rule()


def _claim(run: _Run, result: _Result, rule: _Rule) -> Claim:
    tool, region = run.driver.name, result.at.region
    source = "/".join(filter(None, [tool, rule.id.removeprefix(f"{tool}/")]))
    score = _security_score(result, rule)
    return Claim(
        source=source,
        paths=_paths(run, result.at.artifact_location),
        line=region.start_line,
        end_line=max(region.start_line, region.end_line),
        quote=region.snippet.text,
        message=_text(result.message, rule),
        severity=_severity(result.level or (rule.level if result.kind == "fail" else "none"), score),
        specialist="security" if score else _specialist(source, result.properties.tags + rule.properties.tags),
        suppressed=any(suppression.status == "accepted" for suppression in result.suppressions),
    )


def _security_score(result: _Result, rule: _Rule) -> float:
    with suppress(ValueError):
        return float(result.properties.security_severity or rule.properties.security_severity)
    return 0


def _severity(level: str, score: float) -> Severity:
    """Maps a security score, or else a level, to a severity.

    Linters call an unused import an error, so a level alone never makes a finding critical.
    """
    if score:
        return "critical" if score >= 9 else "warning" if score >= 4 else "suggestion"
    return "warning" if level.lower() in ("error", "warning") else "suggestion"


def _specialist(source: str, tags: tuple[str, ...]) -> str:
    words = set(re.findall("[a-z]+", " ".join(tags).lower()))
    by_name = source.partition("/")[0].lower() in SECURITY_TOOLS or re.fullmatch(r"ruff/S\d+", source)
    if by_name or words & {"security", "owasp", "vulnerability"}:
        return "security"
    return "tests" if words & {"test", "tests", "testing"} else "quality"


def _text(message: _Message, rule: _Rule) -> str:
    template = message.text or message.markdown or rule.message_strings.get(message.id, rule.short_description).text
    arguments = {f"{{{number}}}": argument for number, argument in enumerate(message.arguments)}
    filled = re.sub(r"\{\d+\}", lambda match: arguments.get(match[0], match[0]), template)
    # A link to a number points at another location in the same log.
    return re.sub(r"\[([^\][]+)\]\(\d+\)", r"\1", filled)


def _paths(run: _Run, address: _Address) -> tuple[str, ...]:
    if not address.uri and 0 <= address.index < len(run.artifacts):
        address = run.artifacts[address.index].location
    uri, base = address.uri, address.uri_base_id
    for _ in range(MAX_BASE_DEPTH):
        if re.match(r"/|\w+:", uri) or not (above := run.original_uri_base_ids.get(base)):
            break
        uri, base = f"{above.uri.rstrip('/')}/{uri}" if above.uri else uri, above.uri_base_id
    path = re.sub(r"(?i)^file:(//[^/]*)?", "", uri)
    # Some tools write a plain path where the standard wants a URI.
    return tuple(dict.fromkeys([unquote(path), path])) if address.uri else ()
