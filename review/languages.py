"""The languages that a team's rule may name, each known by the names of its files."""

from functools import lru_cache

from review.diff import MAX_FILES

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
    "json": "json",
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
NICKNAMES = {"c++": "cpp", "c#": "csharp", "docker": "dockerfile", "golang": "go"}


def language_named(name: str) -> str | None:
    """The language that goes by this name, nickname or file ending."""
    name = NICKNAMES.get(name.lower(), name.lower())
    return name if name in ENDINGS else min(_with_ending(name), default=None)


@lru_cache(maxsize=MAX_FILES)
def languages_of(path: str) -> frozenset[str]:
    name = path.rpartition("/")[2].lower()
    return _with_ending(name.rpartition(".")[2]) or _with_ending("dockerfile" if name.startswith("dockerfile.") else "")


def _with_ending(ending: str) -> frozenset[str]:
    return frozenset(language for language, endings in ENDINGS.items() if ending in endings.split())
