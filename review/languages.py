"""What a file's ending means. Every other module asks here."""

import re

ENDINGS = {
    "c": "c h",
    "cpp": "cc cpp cxx h hh hpp hxx",
    "csharp": "cs",
    "css": "css less sass scss",
    "dart": "dart",
    "dockerfile": "dockerfile containerfile",
    "elixir": "ex exs",
    "go": "go",
    "html": "htm html",
    "java": "java",
    "javascript": "cjs js jsx mjs",
    "json": "json jsonc",
    "kotlin": "kt kts",
    "lua": "lua",
    "markdown": "md mdx markdown",
    "php": "php",
    "powershell": "ps1 psm1",
    "python": "py pyi pyw",
    "ruby": "gemspec rake rb",
    "rust": "rs",
    "scala": "scala",
    "shell": "bash sh zsh",
    "sql": "sql",
    "svelte": "svelte",
    "swift": "swift",
    "terraform": "tf tfvars",
    "toml": "toml",
    "typescript": "cts mts ts tsx",
    "vue": "vue",
    "xml": "xml",
    "yaml": "yaml yml",
}
"""The languages that a team's rule may name."""
NICKNAMES = {"c++": "cpp", "c#": "csharp", "docker": "dockerfile", "golang": "go"}

OTHER_SOURCE = frozenset(
    """astro bat bats cfg clj cmd gd gradle groovy hs ini jl ksh luau m makefile mm nix pl pm psgi r sol sv svh t tofu
    v vb vh zig""".split()  # noqa: SIM905
)
"""Source in languages that a rule cannot name."""
PROSE = frozenset({"adoc", "markdown", "md", "rst"})
"""Not `mdx`, which imports and calls components."""
DATA = frozenset({"css", "csv", "log", "svg", "txt"})
"""Text that calls nothing, though it may name a function."""
ASSETS = frozenset("gif gz ico jpeg jpg lock map mo pdf png po pot pyc ttf woff woff2 zip".split())  # noqa: SIM905
"""Binary or generated, so that a word in one says nothing about the code."""

DIALECTS = {"h": "cpp", "tsx": "tsx"}
"""Endings that need a particular grammar. A `.h` file may be C or C++, and the C++ grammar reads nearly all of C."""

SHARED_ENDINGS = {
    "m": r"(?m)^[ \t]*(#[ \t]*(import|include)\b|@(import|interface|implementation|protocol)\b)",
    "pl": r"(?m)^#!.*perl|^[ \t]*(use|sub|package|require|print)\b[^(]|[$@]\w+(\[.{0,80}\]|\{.{0,80}\})?\)? *[=;]",
    "r": r"<-|\w\(",
    "v": r"(?m)\bend(module|task|function)\b|^[ \t]*(`(define|include|ifn?def|timescale)|localparam|wire)\b",
}
"""What shows that a file is Objective-C, Perl, R or Verilog, and not MATLAB, Prolog, Rebol, Coq or V."""

_NOT_CODE = PROSE | DATA | ASSETS
_LANGUAGES = {
    ending: frozenset(language for language in ENDINGS if ending in ENDINGS[language].split())
    for endings in ENDINGS.values()
    for ending in endings.split()
}


def language_named(name: str) -> str | None:
    """The language that goes by this name, nickname or file ending."""
    name = NICKNAMES.get(name.lower(), name.lower())
    return name if name in ENDINGS else min(_LANGUAGES.get(name, ()), default=None)


def languages_of(path: str) -> frozenset[str]:
    """The languages that a file may be in. A name with no dot, such as `Dockerfile`, is its own ending."""
    name = _name(path)
    if languages := _LANGUAGES.get(name.rpartition(".")[2]):
        return languages
    return frozenset(["dockerfile"] if name.startswith("dockerfile.") else [])


def dialect_of(path: str) -> str | None:
    """The name of the grammar that parses a file: its language, or one of `DIALECTS`."""
    return _dialect(_ending(path))


def dialects_of(path: str, languages: tuple[str, ...]) -> list[str]:
    """The grammars that parse a file as each of these languages that it may be in."""
    return ["tsx"] if dialect_of(path) == "tsx" else sorted(languages_of(path).intersection(languages))


def endings_of(dialect: str) -> list[str]:
    """The endings, with their dots, of the files that a grammar parses."""
    return [f".{ending}" for ending in _LANGUAGES if _dialect(ending) == dialect]


def suffix_of(path: str) -> str:
    """A file's ending in lower case, with its dot."""
    return f".{ending}" if (ending := _ending(path)) else ""


def belies_ending(path: str, text: str) -> bool:
    """Whether a file is in another of the languages that use its ending."""
    signs = SHARED_ENDINGS.get(_ending(path))
    return bool(signs and text.strip() and not re.search(signs, text))


def is_source(path: str) -> bool:
    """Whether the name promises code or settings that a person wrote."""
    return not is_asset(path) and (bool(languages_of(path)) or _name(path).rpartition(".")[2] in OTHER_SOURCE)


def is_prose(path: str) -> bool:
    return _ending(path) in PROSE


def is_asset(path: str) -> bool:
    return _ending(path) in ASSETS


def may_be_code(path: str) -> bool:
    """Whether the file could call a function. An unknown ending could."""
    return _ending(path) not in _NOT_CODE


def _dialect(ending: str) -> str | None:
    return DIALECTS.get(ending) or min(_LANGUAGES.get(ending, ()), default=None)


def _name(path: str) -> str:
    return path.rpartition("/")[2].lower()


def _ending(path: str) -> str:
    """What follows the name's last dot. Empty with no dot, since a script named `go` is not Go."""
    _, dot, ending = _name(path).rpartition(".")
    return ending if dot else ""
