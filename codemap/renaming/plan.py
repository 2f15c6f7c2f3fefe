"""The new content of each file that a rename changes, and the places that a person should look at."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codemap.code_map import CodeMap
from codemap.renaming.classify import NAME_ONLY, SHORTHAND, YES, Choice, Classifier
from codemap.renaming.group import RenameGroup
from codemap.renaming.hazards import hazards
from codemap.renaming.mentions import Mention, mentions_in, spans_by_line
from codemap.renaming.validation import check_free, check_name
from integrations.encodings import encoding_of
from integrations.text import decode, wide_encoding, wide_to_utf8
from review.errors import BadInput
from review.languages import is_asset, is_prose


class Doubt(NamedTuple):
    path: str
    line: int
    reason: str
    changed: bool = False


class Rewrite(NamedTuple):
    path: str
    before: bytes
    after: bytes
    """It has the same lines, with the same endings."""


class Plan(NamedTuple):
    rewrites: list[Rewrite]
    places: int
    doubts: list[Doubt]


def plan(code_map: CodeMap, group: RenameGroup, new: str, *, guess: bool = False) -> Plan:
    """Plans a rename, or raises `BadInput` for a new name that cannot be used.

    With `guess`, a member changes even if only its name fits.
    """
    check_name(code_map, group, new)
    return _Planner(code_map, group, new, guess).plan()


class _Planner:
    def __init__(self, code_map: CodeMap, group: RenameGroup, new: str, guess: bool) -> None:
        self._code_map, self._group, self._new, self._guess = code_map, group, new, guess
        self._old, index = group.first.name, code_map.index
        paths = index.paths_mentioning([self._old], [path for path in index.tree.files() if not is_asset(path)])
        paths |= {file.path for file in index.mentioning(self._old)}
        self._mentions = {path: mentions_in(index, path, self._old) for path in sorted(paths)}
        self._classifier = Classifier(code_map, group, self._mentions)
        self._changed: list[Mention] = []
        self._doubts: list[Doubt] = []

    def plan(self) -> Plan:
        rewrites = [rewrite for path in self._mentions if (rewrite := self._rewrite(path)).after != rewrite.before]
        defined = {mention.defines for mention in self._changed}
        if symbol := next(iter(self._group.symbols - defined), None):
            place = f"{symbol.file.path}:{symbol.definition.line}"
            raise BadInput(f"A patch cannot change the definition at {place}. Rename it by hand, with `map callers`.")
        check_free(self._code_map, self._group, self._classifier, self._changed, self._new)
        lines = {(mention.file.path, mention.line) for mention in self._changed}
        for path, line, reason in hazards(self._code_map, self._group, self._new):
            self._doubts.append(Doubt(path, line, reason, (path, line) in lines))
        return Plan(rewrites, len(self._changed), sorted(set(self._doubts)))

    def _rewrite(self, path: str) -> Rewrite:
        content = self._code_map.index.tree.read(path) or b""
        parts, done = [], 0
        for (start, end), text in self._replacements(path, content):
            parts += [content[done:start], text]
            done = end
        return Rewrite(path, content, b"".join([*parts, content[done:]]))

    def _replacements(self, path: str, content: bytes) -> Iterator[tuple[tuple[int, int], bytes]]:
        """Pairs the words in the file's own bytes with the mentions in its parsed text, line by line."""
        if decode(content) is None:
            return
        language, is_wide = self._code_map.index.paths.get(path), bool(wide_encoding(content))
        codec = "utf-8" if is_wide else encoding_of(path, content) or "utf-8"
        word, lines = self._old.encode(codec, "replace"), self._mentions[path]
        found = spans_by_line(wide_to_utf8(content), word, ignore_case=bool(language and language.ignores_case))
        can_write = not is_wide and self._new.encode(codec, "replace").decode(codec) == self._new
        for line, spans in found.items():
            if not can_write or len(lines.get(line, ())) != len(spans):
                self._doubts.append(Doubt(path, line, _why_unread(path, is_mapped=language is not None)))
                continue
            for span, mention in zip(spans, lines[line], strict=True):
                text, doubt = self._decide(mention, content, span[0])
                if doubt:
                    self._doubts.append(Doubt(path, line, doubt, text != self._old))
                if text != self._old:
                    self._changed.append(mention)
                    yield span, text.encode(codec)

    def _decide(self, mention: Mention, content: bytes, offset: int) -> tuple[str, str]:
        """What to write in a mention's place, and the doubt about it."""
        choice = YES if self._heads_comment(mention, content, offset) else self._classifier.classify(mention)
        if self._guess and choice == NAME_ONLY and mention.role.kind == "member":
            choice = Choice(True, choice.doubt)
        text = self._new if choice.renames else self._old
        if not mention.role.spelled_out:
            return text, choice.doubt
        variable = self._new if self._classifier.bare(mention).renames else self._old
        if variable == text:
            return text, choice.doubt
        doubt = SHORTHAND if mention.role.kind == "key" else choice.doubt
        return mention.role.spelled_out.format(text, variable), doubt

    def _heads_comment(self, mention: Mention, content: bytes, offset: int) -> bool:
        """Whether it starts a line of the comment above a Go definition, which by custom names that."""
        if mention.role.kind != "comment" or mention.file.language.family != "Go":
            return False
        comment = re.compile(rb"(?:[ \t]*//.*\n)+").match(content, start := content.rfind(b"\n", 0, offset) + 1)
        if not comment or content[start:offset].strip() != b"//":
            return False
        below = mention.file, mention.line + comment[0].count(b"\n")
        return any((symbol.file, symbol.definition.line) == below for symbol in self._group.symbols)


def _why_unread(path: str, *, is_mapped: bool) -> str:
    if is_prose(path):
        return "a document"
    return "code that a patch cannot safely change" if is_mapped else "a file that the map cannot read"
