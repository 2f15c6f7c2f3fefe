"""A language is a query file and a little data, both in `languages/`."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent / "languages"


@dataclass(frozen=True, eq=False)
class Language:
    name: str
    extensions: list[str]
    queries: list[str]
    family: str = ""
    """Languages of one family can call each other."""

    self_names: list[str] = field(default_factory=list)
    super_names: list[str] = field(default_factory=list)
    implicit_self: bool = False
    """Whether a method reaches the members of its class by their bare names."""
    constructors: list[str] = field(default_factory=list)
    """Methods that run when the class is called."""
    factories: list[str] = field(default_factory=list)
    """Members of a class that make an instance, as `new` does in Ruby."""
    property_decorators: list[str] = field(default_factory=list)
    wrapper_types: list[str] = field(default_factory=list)
    """Generic types that stand for their first argument."""
    common_methods: list[str] = field(default_factory=list)
    """Names that built-in types have too, so that matching them by name alone says little."""

    shares: str = "nothing"
    """Whose top-level names a file sees without an import: `nothing`, its `folder`'s, or `everything`."""
    index_files: list[str] = field(default_factory=list)
    """The file that stands for a folder."""
    package_marker: str = ""
    """A folder with this file is inside a package, so no absolute import starts there."""
    module_separator: str = "/"
    search_roots: bool = True
    """Whether an absolute import may start in any folder."""
    root_aliases: list[str] = field(default_factory=list)
    """Prefixes that mean some root of this repository."""
    relative_names: dict[str, int] = field(default_factory=dict)
    """Words that begin a relative import, and how many modules each climbs."""
    manifest: list[str] = field(default_factory=list)
    """The name of a file that names its folder's package, and a pattern that finds the name in it."""
    export_owners: list[str] = field(default_factory=list)
    """Objects whose members are the module's own."""

    test_files: str = "(?!)"
    test_names: str = "(?!)"
    test_decorators: list[str] = field(default_factory=list)
    fixture_decorators: list[str] = field(default_factory=list)
    fixture_file: str = ""
    """Fixtures in it serve the tests in and below its folder."""


@cache
def languages() -> dict[str, Language]:
    """By file extension."""
    found = {}
    for path in sorted(FOLDER.glob("*.toml")):
        data = tomllib.loads(path.read_text(encoding="utf-8"))
        language = Language(**{"family": data["name"], **data})
        found |= dict.fromkeys(language.extensions, language)
    return found


def language_of(path: str) -> Language | None:
    return languages().get(path[path.rfind(".") :].lower())
