"""Divides the code outside tests into parts, and finds the links between them.

A part is a folder, since that is what its authors named, described and look for.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from posixpath import dirname

from codemap.code_map import CodeMap
from codemap.resolution.modules import Module
from codemap.structure.call_graph import Caller, CallGraph, file_of, sort_key
from codemap.structure.communities import FileLinks, communities, links
from codemap.symbols import File, Symbol
from review.paths import folders_above

ENOUGH_PARTS = 20
MAX_PARTS = 40
FILE_SIZE = 10
"""Size is counted in definitions, and each file adds this many."""
LARGE_SHARE = 1 / 12
"""A folder with more of the code than this is divided into its subfolders."""
DOMINANT_SHARE = 1 / 2
"""A folder with more than this is divided finely, and by its calls if it has no subfolders to go by."""
MIN_SUBFOLDER_SHARE = 1 / 40
MIN_FINE_SUBFOLDER_SHARE = 1 / 500
"""A subfolder with less of the folder around it stays there."""
MIN_GROUPED_SHARE = 2 / 3
TOP_FOLDER = "top folder"
_NOT_OWN_CODE = re.compile(r"(?i)(^|/)(_?vendor(ed)?|third[_-]?party|node_modules|dist|testdata)/")
_EXAMPLES = re.compile(r"(?i)^_?(example|sample|demo|doc)s?$")
_TEST_FOLDER = re.compile(r"(?<![^/])_*(tests?|spec)_*/")


@dataclass(frozen=True, eq=False)
class Part:
    name: str
    folder: str
    files: tuple[File, ...]
    """The most linked first."""
    is_group: bool = False
    """Whether it is one of several in its folder, and named for its first file."""

    def is_related(self, other: "Part") -> bool:
        """Whether the two share a folder, or one lies directly in the other."""
        return self.folder in (other.folder, dirname(other.folder)) or other.folder == dirname(self.folder)


Pair = tuple[Caller, Symbol]


class Parts:
    """A repository's parts, and the calls and imports between them."""

    def __init__(self, call_graph: CallGraph) -> None:
        self.call_graph = call_graph
        files = sorted(filter(_is_own_code, call_graph.files), key=sort_key)
        self.all = sorted(_divide(files, links(call_graph)), key=lambda part: (-len(part.files), part.name))
        """The largest first."""
        self.part_of = {file: part for part in self.all for file in part.files}

    @cached_property
    def links(self) -> dict[tuple[Part, Part], list[Pair]]:
        """The pairs of caller and callee in two files, by the parts that they lead from and to, in a fixed order."""
        found = defaultdict(list)
        for caller in sorted(self.call_graph.callees, key=sort_key):
            file = file_of(caller)
            for callee in sorted(self.call_graph.callees[caller], key=sort_key) if file in self.part_of else ():
                if callee.file is not file and callee.file in self.part_of:
                    found[self.part_of[file], self.part_of[callee.file]].append((caller, callee))
        return dict(found)

    @cached_property
    def between(self) -> Counter[tuple[Part, Part]]:
        """How many links lead from each part to each other part."""
        return Counter({(a, b): len(pairs) for (a, b), pairs in self.links.items() if a is not b})

    @cached_property
    def imports(self) -> Counter[tuple[Part, Part]]:
        """How many files of each part import from each other part. Constants and types are used without a call."""
        return Counter(
            (part, other)
            for file, part in self.part_of.items()
            for other in dict.fromkeys(map(self.part_of.get, _imported_files(self.call_graph.code_map, file)))
            if other and other is not part
        )

    def tests(self) -> dict[Part, Counter[File]]:
        """For each part, the files whose tests call it, import it or lie in a folder of its name.

        Each comes with how many of the part's definitions it calls. The network must include tests.
        """
        called: defaultdict[File, set[Symbol]] = defaultdict(set)
        for caller, callees in self.call_graph.callees.items():
            if file_of(caller).holds_tests or (isinstance(caller, Symbol) and caller.is_test):
                called[file_of(caller)] |= callees
        found: dict[Part, Counter[File]] = {part: Counter() for part in self.all}
        for file in sorted(self.call_graph.files, key=sort_key):
            if any(symbol.is_test for symbol in file.symbols):
                for part in filter(None, (self.part_of.get(callee.file) for callee in called[file])):
                    found[part][file] += 1
                for part in self._near(file) if file.holds_tests else ():
                    found[part].setdefault(file, 0)
        return found

    def _near(self, test: File) -> Iterator[Part]:
        yield from filter(None, map(self.part_of.get, _imported_files(self.call_graph.code_map, test)))
        mirrored = _TEST_FOLDER.sub("", f"{dirname(test.path)}/").rstrip("/")
        yield from (part for part in self.all if mirrored == part.name)

    def callers(self, symbol: Symbol) -> list[Caller]:
        """Its callers in any part, other than itself."""
        callers = self.call_graph.callers.get(symbol, ())
        return [caller for caller in callers if caller != symbol and file_of(caller) in self.part_of]


def _imported_files(code_map: CodeMap, file: File) -> Iterator[File]:
    """Yields the files that define what a file imports."""
    for entry in file.facts.imports:
        found = code_map.resolver.imported(file, entry)
        if found and isinstance(found.entity, Symbol):
            yield found.entity.file
            continue
        named = found.entity if found else None
        module = named if isinstance(named, Module) else code_map.resolver.modules(file).find(entry.module, file)
        yield from map(code_map.index.file, module.paths if module else ())


def _is_own_code(file: File) -> bool:
    has_code = file.facts.definitions or file.facts.calls or file.facts.imports
    return bool(has_code) and not file.holds_tests and not _NOT_OWN_CODE.search(file.path)


def _divide(files: Sequence[File], weights: FileLinks) -> Iterator[Part]:
    linked: Counter[File] = Counter()
    for pair, count in weights.items():
        linked.update(dict.fromkeys(pair, count))
    chosen, held = _chosen_folders(files), defaultdict(list)
    for file in sorted(files, key=lambda file: -linked[file]):
        held[next(folder for folder in folders_above(file.path) if folder in chosen)].append(file)
    for folder, inside in held.items():
        groups = _groups(inside, weights) if _size(inside) > _size(files) * DOMINANT_SHARE else []
        for group in groups:
            centre = group[0].path.removeprefix(f"{folder}/")
            yield Part(f"{folder} ({centre})" if folder else centre, folder, tuple(group), is_group=True)
        grouped = {file for group in groups for file in group}
        if rest := tuple(file for file in inside if file not in grouped):
            name = folder or (TOP_FOLDER if len(inside) > 1 else rest[0].path)
            yield Part(f"{name} (the rest)" if groups else name, folder, rest)


def _groups(files: Sequence[File], weights: FileLinks) -> list[list[File]]:
    """The communities among these files, if there are several and they hold most of the code."""
    groups = communities(files, weights)
    return groups if len(groups) > 1 and sum(map(_size, groups)) > _size(files) * MIN_GROUPED_SHARE else []


def _chosen_folders(files: Sequence[File]) -> set[str]:
    """The folders that are parts. Large ones are divided a level at a time, until there are enough."""
    below = defaultdict(list)
    for file in files:
        for folder in folders_above(file.path):
            below[folder].append(file)
    total = _size(files)
    shares = {folder: _size(inside) / total for folder, inside in below.items()}
    chosen, level = {""}, [""]
    while level and len(chosen) < ENOUGH_PARTS:
        large = {folder for folder in level if shares.get(folder, 0) > LARGE_SHARE and not _EXAMPLES.search(folder)}
        inner = (folder for folder in below if folder and dirname(folder) in large)
        parts = [folder for folder in inner if _is_part(len(below[folder]), shares[folder], shares[dirname(folder)])]
        level = sorted(parts, key=lambda folder: -shares[folder])[: MAX_PARTS - len(chosen)]
        chosen.update(level)
    return chosen


def _is_part(files: int, share: float, share_around: float) -> bool:
    """Whether a subfolder is large enough to leave the folder around it."""
    if share_around > DOMINANT_SHARE:
        return share >= share_around * MIN_FINE_SUBFOLDER_SHARE
    return files > 1 and share >= share_around * MIN_SUBFOLDER_SHARE


def _size(files: Sequence[File]) -> int:
    return sum(FILE_SIZE + len(file.facts.definitions) for file in files)
