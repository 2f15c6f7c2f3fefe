"""What a folder, a file or a definition is for, in the words of its README, docstring or comment."""

import re
from collections import defaultdict
from collections.abc import Iterator
from inspect import cleandoc
from itertools import pairwise, takewhile
from posixpath import basename, dirname
from typing import NamedTuple

from markdown_it import MarkdownIt

from codemap.index import Index
from codemap.symbols import Symbol

_FOLDER_FILE = re.compile(r"__init__\.py|package-info\.java|(mod|lib)\.rs|index\.[cm]?[jt]sx?")
"""The files whose opening comment speaks for their folder. In Go, any file's may."""
_README = re.compile(r"(?i)readme(\.(md|markdown|rst|txt))?")
_DOCSTRING = r"""[rRuU]?(?P<quotes>"{3}|'{3})(?P<text>.*?)(?P=quotes)"""
_OPENING = re.compile(rf"(?s)\s*(?:{_DOCSTRING}|/\*.*?\*/|(?:(?://|--|\#(?=[#!\s]))[^\n]*\n)+)")
_AFTER_HEADER = re.compile(rf"(?s)(?>.*?:[ \t]*(?:\#[^\n]*)?\n)\s*{_DOCSTRING}")
_COMMENT_LINE = re.compile(r"\s*(//|--|#[#\s]|#$|/?\*)")
_ANNOTATION = re.compile(r"\s*(@|#\[)")
_MARKS = re.compile(r"(?m)\*+/[ \t]*$|^[ \t]*(?://[/!]*|--+|#+|/?\*+!?) ?|</?(?:summary|p)>")
_SPHINX_ROLE = re.compile(r"(?::\w+)+:`~?")
_LEGAL = re.compile(r"(?i)copyright|\(c\) \d|©|spdx-|licensed (under|to)|@license|all rights reserved")
_NOT_PROSE = re.compile(r"[^\w`\"']|go:build|(?i:eslint|pylint|noqa|mypy|ruff|type:|todo|fixme|global |frozen_string)")


class Purpose(NamedTuple):
    text: str
    """One paragraph, on one line."""
    path: str
    """The file that says it."""


class Purposes:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._by_folder: defaultdict[str, list[str]] = defaultdict(list)
        for path in sorted(index.tree.files()):
            self._by_folder[dirname(path)].append(path)

    def of_folder(self, folder: str) -> Purpose | None:
        """The first paragraph of its README, or else of its package's docstring."""
        paths = self._by_folder[folder]
        said = [Purpose(self._of_readme(path), path) for path in paths if _README.fullmatch(basename(path))]
        said += [Purpose(self.of_file(path), path) for path in paths if self._speaks_for_folder(path)]
        return next((purpose for purpose in said if purpose.text), None)

    def of_file(self, path: str) -> str:
        """The first paragraph of its opening docstring or comment, passing over a licence."""
        text, at = self._text(path), 0
        while found := _OPENING.match(text, at):
            at = found.end()
            # A comment that touches the code below describes that code, unless it declares the file's package.
            stands_alone = found["text"] or re.match(r"\n?[ \t]*\n(?<!/\n)|\n\n|\s*(package|import)\b", text[at:])
            if stands_alone and (said := _first_paragraph(found["text"] or _MARKS.sub("", found[0]))):
                return said
        return ""

    def of_symbol(self, symbol: Symbol) -> str:
        """The first paragraph of its docstring, or of the comment above it."""
        definition, lines = symbol.definition, self._text(symbol.file.path).split("\n")
        if found := _AFTER_HEADER.match("\n".join(lines[definition.line - 1 : definition.end_line])):
            return _first_paragraph(found["text"])
        above = (line for line in reversed(lines[: definition.line - 1]) if not _ANNOTATION.match(line))
        comment = reversed(list(takewhile(_COMMENT_LINE.match, above)))
        return _first_paragraph(_MARKS.sub("", "\n".join(comment)))

    def _of_readme(self, path: str) -> str:
        return next((text for text in _paragraphs(self._text(path)) if _is_prose(text) and not text.endswith(":")), "")

    def _speaks_for_folder(self, path: str) -> bool:
        if path.endswith(".go"):
            return self.of_file(path).startswith("Package ")
        return bool(_FOLDER_FILE.fullmatch(basename(path)))

    def _text(self, path: str) -> str:
        return self._index.text(path).replace("\r\n", "\n")


def _first_paragraph(text: str) -> str:
    if _LEGAL.search(text.strip()[:200].partition("\n\n")[0]):
        return ""
    paragraph = " ".join(re.split(r"\n\s*\n|\n\s*(?:@\w|:\w[\w ]*: )|\n[-=~]{3,}", cleandoc(text))[0].split())
    paragraph = _SPHINX_ROLE.sub("`", paragraph)
    return paragraph if _is_prose(paragraph) else ""


def _is_prose(paragraph: str) -> bool:
    return " " in paragraph and not _NOT_PROSE.match(paragraph)


def _paragraphs(markdown: str) -> Iterator[str]:
    """Yields each paragraph as plain text with its inline code, but for rows of links and badges."""
    for opening, inline in pairwise(MarkdownIt().parse(markdown)):
        if opening.type == "paragraph_open" and opening.level == 0:
            shapes = {"text": "{}", "code_inline": "`{}`", "softbreak": " ", "hardbreak": " "}
            text = "".join(shapes.get(child.type, "").format(child.content) for child in inline.children or ())
            if re.search(r"[.!:。](\s|$)", text) or not re.search(r"[\[<]", inline.content):
                yield " ".join(text.split())
