"""Checks and tidies the values of a rules file. Each function raises `ValueError` with the cause and what to do."""

import re
from collections.abc import Callable, Collection
from difflib import get_close_matches

from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from integrations.rules.ast_grep import LANGUAGES, Query, check_query
from review.globs import matches
from review.languages import ENDINGS, language_named
from review.policy.panel import CORE_SPECIALISTS
from review.rules import Rule, Specialist, Thresholds, compile_pattern
from review.value import storable


def quoted(text: str) -> str:
    text = " ".join(storable(text).split())
    return f'"{text}"' if len(text) <= 60 else f'"{text[:60]}…"'


def did_you_mean(word: str, choices: Collection[str]) -> str | None:
    close = get_close_matches(word.lower()[:60], choices, n=1, cutoff=0.7)
    return f'Did you mean "{close[0]}"?' if close else None


def glob(text: str) -> str:
    """Returns the glob, tidied. Refuses what `.gitignore` would take without a word and then never match."""
    text = re.sub(r"^(!?)\./", r"\1/", text)
    if re.search(r"\{[^{}]*,", text):
        raise ValueError(f"{quoted(text)} has braces, which globs do not expand. Write one glob for each choice.")
    if re.search(r"[,;] |,\*", text):
        raise ValueError(f"{quoted(text)} looks like several globs. Give each a line of its own.")
    if re.search(r"\\\w", text):
        raise ValueError(f'{quoted(text)} has a backslash. Divide folders with "/".')
    try:
        valid = GitIgnoreSpecPattern(text).include is not None and not re.search(r"(?<!\\)\[[^\[\]]*$", text)
    except (ValueError, re.error):
        valid = False
    if not valid:
        raise ValueError(f"{quoted(text)} is not a valid glob. Write it as in .gitignore.")
    matches("", (text,))
    return text


def login(text: str) -> str:
    """Returns a login or a team without its `@`. Some forges nest teams, as in `acme/platform/reviewers`."""
    if not re.fullmatch(r"@?[\w.-]+((/[\w.-]+)+|\[bot\])?", text):
        raise ValueError(f'{quoted(text)} is not a login or an "org/team". Give each a line of its own.')
    return text.removeprefix("@")


def language(text: str) -> str:
    if not (name := language_named(text)):
        raise ValueError(f"unknown language {quoted(text)}. " + (did_you_mean(text, ENDINGS) or 'Use "paths" for it.'))
    return name


def pattern(text: str) -> str:
    if "\b" in text:
        raise ValueError("in double quotes, \\b is a backspace. Put the pattern in 'single quotes'.")
    if "\n" in text:
        raise ValueError("a pattern sees one line at a time. Take its line break out.")
    try:
        compile_pattern(text)
    except ValueError as error:
        advice = "Use RE2 syntax, which has no lookaround or backreferences."
        raise ValueError(f"bad pattern: {quoted(str(error))[1:-1]}. {advice}") from None
    return text


def rule_id(text: str) -> str:
    if not re.fullmatch(r"[\w.-]{1,60}", text):
        raise ValueError(f"{quoted(text)} cannot be an id. Use up to 60 letters, digits, dots and dashes.")
    return text


def specialist_name(text: str) -> str:
    name = "-".join(text.lower().split())
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,29}", name):
        raise ValueError(f"{quoted(text)} cannot be a name. Use up to 30 letters, digits and dashes.")
    if name in (*CORE_SPECIALISTS, "verifier", "fixer", "judge"):
        raise ValueError(f'"{name}" is built in. Choose another name, or guide it under "rules".')
    return name


NORMALISERS: dict[str, Callable[[str], str]] = {
    **dict.fromkeys(["exclude", "sensitive", "allow_secrets", "paths", "skips"], glob),
    **dict.fromkeys(["approvers", "skip_authors"], login),
    "languages": language,
    "pattern": pattern,
    "id": rule_id,
    "name": specialist_name,
    "tier": str.lower,
    "severity": str.lower,
    "specialist": str.lower,
}


def check_section(section: object) -> None:
    """Raises `ValueError` if keys that are each valid contradict one another."""
    if isinstance(section, Thresholds) and section.escalate > section.passing:
        raise ValueError(f'"escalate" ({section.escalate}) is above "passing" ({section.passing}). Lower it.')
    if isinstance(section, Specialist) and not (section.name and section.brief):
        raise ValueError('a specialist needs a "name" and a "brief". Say what it looks for.')
    if not isinstance(section, Rule):
        return
    if sum(map(bool, (section.guidance, section.pattern, section.ast))) != 1:
        raise ValueError('a rule needs one of "guidance", "pattern" and "ast". Give it exactly one.')
    if not section.guidance and not section.message:
        kind = 'a "pattern"' if section.pattern else '"ast"'
        raise ValueError(f'a rule with {kind} needs a "message". Say what the author should do.')
    if section.ast:
        _check_ast(section.ast, section.languages)
    if section.guidance and (idle := sorted(section.model_fields_set & {"message", "severity", "specialist"})):
        raise ValueError(f'"{idle[0]}" belongs to a rule with a "pattern". Say it in the guidance instead.')


def _check_ast(query: Query, languages: Collection[str]) -> None:
    if not languages or not set(languages) <= set(LANGUAGES):
        raise ValueError(f'a rule with "ast" needs "languages". Choose from {", ".join(LANGUAGES)}.')
    for name in languages:
        try:
            check_query(query, name)
        except ValueError as error:
            advice = "Write one whole piece of code, or an ast-grep rule object."
            raise ValueError(f'bad "ast" for {name}: {quoted(str(error))[1:-1]}. {advice}') from None
