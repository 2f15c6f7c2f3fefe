"""Which languages the map cannot read for want of a working grammar, and the cure."""

from collections.abc import Iterable, Iterator

from codemap.registry import LanguageEntry, Registry, UnusableLanguage
from integrations.grammars import is_installed
from review.english import join_names


def missing_grammars(registry: Registry, paths: Iterable[str]) -> Iterator[str]:
    """Names the languages of these files that have no grammar installed, in one sentence for each cure."""
    entries = {entry for path in paths if (entry := registry.entry_of(path))}
    return not_installed(entries, limit=8)


def not_installed(entries: Iterable[LanguageEntry], limit: int = 100) -> Iterator[str]:
    by_cure: dict[str, list[str]] = {}
    for entry in sorted(entries, key=lambda entry: entry.language.name.lower()):
        if not is_installed(entry.grammar):
            by_cure.setdefault(entry.cure, []).append(entry.language.name)
    for cure, names in by_cure.items():
        yield f"No grammar is installed for {join_names(names, limit)}. {cure}"


def broken_grammars(registry: Registry, entries: Iterable[LanguageEntry]) -> Iterator[str]:
    """Loads each installed grammar, and says which do not load or do not fit their queries."""
    for entry in sorted(entries, key=lambda entry: entry.language.name):
        if is_installed(entry.grammar):
            from codemap.parsing.extract import check  # A warm cache need not load the parsers.

            try:
                check(entry, registry)
            except UnusableLanguage as error:
                yield str(error)
