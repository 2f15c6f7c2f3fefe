"""The built-in ast-grep rules, read from `rules/` when a language is first needed."""

from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

import yaml

from review.finding import Hit
from review.languages import dialect_of

RULESETS = {
    **{name: name for name in ("python", "javascript", "go", "java")},
    **dict.fromkeys(("typescript", "tsx"), "javascript"),
}
"""The rule file for each of ast-grep's languages."""


class Category(NamedTuple):
    title: str
    message: str
    specialist: str = "security"
    ruff: tuple[str, ...] = ()


class CodeRule(NamedTuple):
    category: str
    keywords: str
    """An expression, of any letter case, without which the rule is not worth running."""
    rule: dict[str, Any]
    flags: str
    passes: str
    value: Literal["match", "first", "last", "header"] | None = None
    """What must vary for this to be a fault: the match, or an argument of it. `header` marks only the first line."""
    mentions: str = ""
    """A word that the file must hold somewhere."""
    needs: Literal["variable", "input"] = "variable"
    precise: Literal["never", "with-input", "unless-optional", "always"] = "never"


class Ruleset(NamedTuple):
    """All that the checks know about one language."""

    input: str
    """Matches the whole of an expression that an outsider controls."""
    joiners: str
    """Matches the functions whose result holds their arguments, unescaped."""
    assertion: str
    test: dict[str, Any]
    test_name: str
    utils: dict[str, Any]
    rules: tuple[CodeRule, ...]
    bindings: tuple[str, ...]
    """The kinds of node that give a variable a value."""


class RuleMatch(NamedTuple):
    """A fault of a known category, in one file."""

    category: str
    line: int
    end_line: int
    precise: bool = False

    def hit(self, path: str, about: str = "") -> Hit:
        category = categories()[self.category]
        return Hit(
            check=f"code/{self.category}",
            strength="precise" if self.precise else "loose",
            specialist=category.specialist,
            path=path,
            line=self.line,
            end_line=self.end_line,
            title=f"{category.title}: {about}" if about else category.title,
            message=category.message,
        )


@cache
def categories() -> dict[str, Category]:
    return {name: Category(**fields) for name, fields in _load("categories").items()}


def ruleset_for(path: str) -> Ruleset | None:
    name = RULESETS.get(dialect_of(path) or "")
    return _ruleset(name) if name else None


@cache
def _ruleset(name: str) -> Ruleset:
    fields = _load(name)
    return Ruleset(**fields | {"rules": tuple(CodeRule(**rule) for rule in fields["rules"])})


def _load(name: str) -> Any:
    text = (Path(__file__).parent / "rules" / f"{name}.yml").read_text(encoding="utf-8")
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
