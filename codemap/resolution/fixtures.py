"""Which fixture fills a test's parameter, and which tests a fixture serves."""

from posixpath import join

from codemap.facts import TOP
from codemap.index import Index
from codemap.symbols import Symbol
from review.paths import folders_above


def fixture_for(index: Index, user: Symbol, name: str) -> Symbol | None:
    """The fixture that fills this parameter of a test or of another fixture."""
    language = user.file.language
    if not (language.fixture_decorators and (user.is_test or user.marked(language.fixture_decorators))):
        return None
    paths = (join(folder, language.fixture_file) for folder in folders_above(user.file.path))
    shared = (index.file(path) for path in paths if path in index.paths)
    for file in (user.file, *shared):
        for fixture in file.fixtures.get(name, ()):
            if fixture != user and fixture.definition.scope in (TOP, user.definition.scope):
                return fixture
    return None


def tests_using(index: Index, fixture: Symbol) -> list[Symbol]:
    names = [name for name, found in fixture.file.fixtures.items() if fixture in found]
    return [
        test
        for name in names
        for file in index.mentioning(name, fixture.file.path)
        for test in file.symbols
        if test.takes(name) and test.is_test and fixture_for(index, test, name) == fixture
    ]
