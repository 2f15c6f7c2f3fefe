"""How often a docstring's first sentence finds its definition, with every docstring removed: `python -m bench.search`.

The weights were chosen on Werkzeug, and on no other project. Tests stay among the definitions, as wrong answers.
Times are CPU seconds, children included. `--large` adds the times on Django, which take minutes.
"""

import ast
import json
import re
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bench.codemap import TERCET, measure
from bench.releases import release
from bench.rig import check
from codemap.search.fulltext import STOP_WORDS, Repository, candidates
from codemap.search.passages import words_of
from codemap.search.ranking import rank
from codemap.search.vectors import vectors
from integrations.embeddings import DEFAULT_MODEL, find_model
from service.map.search import by_meaning, by_name, open_maps
from service.map.semantic import SearchModel, no_progress, open_model
from service.map.symbols import all_symbols

PROJECTS = {"tuned on": [("Werkzeug", "3.1.3")], "unseen": [("requests", "2.32.3"), ("rich", "13.9.4")]}
TOP = 5
MIN_WORDS = 3
DOCUMENTED = ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef
TESTS = re.compile(r"(^|/)tests?/")


class Query(NamedTuple):
    text: str
    path: str
    line: int


class Methods:
    """Each takes a question, and returns the path and line of its first answers."""

    def __init__(self, maps, model):
        [(root, code_map)] = maps.items()
        self.maps, self.model, self.index = maps, model, code_map.index
        self.names = [(symbol, set(words_of(symbol.qualified))) for symbol in all_symbols(code_map)]
        self.candidates = candidates([Repository(root, self.index)], "", no_progress)
        summaries = [candidate.summary for candidate in self.candidates]
        self.vectors = vectors(summaries, model.embedder, code_map.index.store.path.parent, no_progress)

    def all(self):
        return [self.every_word_in_the_name, self.any_word_in_the_name, self.full_text, self.embeddings, self.combined]

    def every_word_in_the_name(self, question):
        return [(match.row.path, match.row.line) for match in by_name(self.maps, question, TOP).results]

    def any_word_in_the_name(self, question):
        """The names that share the most words, with ties settled as `by_name` settles them."""
        words = set(words_of(question)) - STOP_WORDS
        shared = {symbol: len(words & name) for symbol, name in self.names if words & name}
        best = sorted(shared, key=lambda symbol: (symbol.file.holds_tests, -shared[symbol], len(symbol.name)))
        return [(symbol.file.path, symbol.definition.line) for symbol in best[:TOP]]

    def full_text(self, question):
        return self._by_meaning(question, SearchModel(None))

    def embeddings(self, question):
        similarities = self.model.embedder.similarities(" ".join(words_of(question)), self.vectors)
        best = [hit.candidate for hit in rank(question, self.candidates, similarities)[:TOP]]
        return [(found.path, self.index.file(found.path).symbols[found.scope].definition.line) for found in best]

    def combined(self, question):
        return self._by_meaning(question, self.model)

    def _by_meaning(self, question, model):
        return [(match.row.path, match.row.line) for match in by_meaning(self.maps, question, TOP, model).results]


def main():
    model, met = open_model(DEFAULT_MODEL, may_wait=True), []
    if not model.embedder:
        sys.exit(model.why_not)
    for role, projects in PROJECTS.items():
        for name, version in projects:
            with TemporaryDirectory() as scratch:
                print(f"\n{name} {version} ({role})")
                queries = without_docstrings(release(name, version), Path(scratch, "code"))
                print_costs(Path(scratch))
                found = accuracy(Path(scratch), queries, model)
            ratio = found["combined"] / max(found["every_word_in_the_name"], 1)
            met.append(check("Found by meaning, against by name (taken as at least one)", ratio, at_least=1.5))
    if "--large" in sys.argv:
        with TemporaryDirectory() as scratch:
            print("\nDjango 5.2")
            Path(scratch, "code").symlink_to(release("Django", "5.2"))
            print_costs(Path(scratch))
    return all(met)


def accuracy(folder, queries, model):
    """Prints each method's figures, and returns how many definitions it had in its top five."""
    found, first = Counter(), Counter()
    with open_maps([folder / "code"], None, folder / "index/codemap") as maps:
        methods = Methods(maps, model)
        print(f"  {len(queries):,} queries, {len(methods.candidates):,} definitions")
        for method in methods.all():
            name = method.__name__
            for text, *place in queries:
                answers = method(text)
                found[name] += tuple(place) in answers
                first[name] += [tuple(place)] == answers[:1]
            shares = f"{found[name] / len(queries):6.1%} in the top five, {first[name] / len(queries):6.1%} first"
            print(f"  {name.replace('_', ' '):<24}{found[name]:>4} {shares}", flush=True)
    return found


def print_costs(folder):
    """Of the command itself, beyond parsing. Full text goes first, so the model's first question only embeds."""
    measure(folder, *TERCET, "build")
    for model in ("none", find_model(DEFAULT_MODEL).tokenizer.parent):
        ask = *TERCET, "search", "--meaning", "where do we retry a failed upload", "--search-model", model, "--json"
        cold, warm = measure(folder, *ask), measure(folder, *ask)
        size = sum(file.stat().st_size for file in (folder / "index/codemap/search").iterdir()) / 1e6
        figures = f"{cold.seconds:.1f} s at first, then {warm.seconds:.2f} s; {size:.0f} MB on disk"
        print(f"  {json.loads(warm.output)['method']}: {figures}, {cold.megabytes:.0f} MB of memory", flush=True)


def without_docstrings(project: Path, folder: Path) -> list[Query]:
    """Copies the Python files less their docstrings. Each that was on a definition outside tests gives a query."""
    queries = []
    for file in sorted(project.rglob("*.py")):
        path, source = file.relative_to(project).as_posix(), file.read_text(encoding="utf-8")
        lines = source.split("\n")
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, DOCUMENTED) and (docstring := ast.get_docstring(node)):
                first, last = node.body[0].lineno, node.body[0].end_lineno
                lines[first - 1 : last] = [lines[first - 1][: node.body[0].col_offset] + "...", *[""] * (last - first)]
                if not isinstance(node, ast.Module) and not TESTS.search(path):
                    queries.append(Query(first_sentence(docstring), path, node.lineno))
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text("\n".join(lines), encoding="utf-8")
    return [query for query in queries if len(query.text.split()) >= MIN_WORDS]


def first_sentence(docstring: str) -> str:
    return " ".join(re.split(r"(?<=[.?!])\s|\n\s*\n", docstring)[0].split())


if __name__ == "__main__":
    sys.exit(not main())
