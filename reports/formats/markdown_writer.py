"""Markdown from text that others wrote, within a comment's room."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from reports import escape, finding_text, proofs
from review.english import count
from review.finding import Finding

Item = TypeVar("Item")

MAX_NAMED_PATHS = 10
PATCH_BYTES_PER_ITEM = 500
"""The room for a patch shrinks with the lists, so that a long one gives way before findings do."""


def blocks(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)


def section(title: str, *parts: str) -> str:
    return blocks(f"### {title}", *parts) if any(parts) else ""


@dataclass
class Writer:
    """Escapes text, and shortens it first when there is a limit, so that no cut falls inside Markdown."""

    max_items: int | None = None
    """The most items in any list. None shortens nothing and folds nothing."""
    shortened: bool = False

    def first(self, items: Sequence[Item], limit: int | None) -> Sequence[Item]:
        kept = items if self.max_items is None else items[:limit]
        self.shortened |= len(kept) < len(items)
        return kept

    def clip(self, text: str, length: int) -> str:
        return text if len(self.first(text, length)) == len(text) else f"{text[:length]}… (shortened)"

    def line(self, text: str) -> str:
        return escape.line(self.clip(text, 600))

    def prose(self, text: str) -> str:
        return escape.prose(self.clip(text, 3000))

    def path(self, path: str) -> str:
        return escape.code(self.clip(path, 300))

    def code(self, text: str, language: str = "") -> str:
        lines = finding_text.split_lines(text)
        shown = [self.clip(line, 240) for line in self.first(lines, 20)]
        rest = f"… and {count(len(lines) - len(shown), 'more line')}." if len(shown) < len(lines) else ""
        return blocks(escape.fence("\n".join(shown), language), rest) if lines else ""

    def each(self, items: Sequence[Item], write: Callable[[Item], str]) -> list[str]:
        shown = [write(item) for item in self.first(items, self.max_items)]
        left = len(items) - len(shown)
        return [*shown, f"… and {left:,} more, left out for length."] if left else shown

    def bullets(self, items: Sequence[Item], write: Callable[[Item], str]) -> str:
        return "\n".join(f"- {item}" for item in self.each(items, write))

    def paths(self, paths: Sequence[str]) -> str:
        shown = self.first(paths, min(self.max_items or 1, MAX_NAMED_PATHS))
        rest = f" and {len(paths) - len(shown):,} more" if len(shown) < len(paths) else ""
        return ", ".join(map(self.path, shown)) + rest

    def fold(self, title: str, *parts: str) -> str:
        """A section that is collapsed when there is a limit.

        `title` goes into HTML, so it must be Tercet's own words.
        """
        if self.max_items is None or not any(parts):
            return section(title, *parts)
        return blocks(f"<details><summary>{title}</summary>", *parts, "</details>")

    def title(self, finding: Finding) -> str:
        return f"**{finding_text.severity(finding)}:** {self.line(finding.title)}"

    def where(self, finding: Finding) -> str:
        return self.path(finding.where) + (" (removed code)" if finding.side == "old" else "")

    def explanation(self, finding: Finding) -> str:
        return blocks(self.prose(finding.message), *map(self.line, finding_text.remarks(finding)))

    def proof(self, finding: Finding) -> str:
        """The test that shows the flaw, and its failure. A test is shown whole or not at all."""
        if not (proof := proofs.shown(finding)):
            return ""
        opening = f"**{proof.label}.** {proof.why}"
        if self.max_items is not None and len(proof.test.encode()) > self.max_items * PATCH_BYTES_PER_ITEM:
            self.shortened = True
            return opening
        test = escape.fence(proof.test, proof.language)
        caption = proofs.FAILURE.format(file=escape.code(proof.file))
        return blocks(opening, test, caption, self.code(proof.failure, "text"))

    def fix(self, finding: Finding) -> str:
        """The fix as a diff."""
        if not finding.edits:
            diff = self.code(finding_text.fix_diff(finding), "diff")
            return diff and blocks("Suggested fix:", diff)
        patch = finding_text.patch(finding)
        if self.max_items is not None and len(patch.diff.encode()) > self.max_items * PATCH_BYTES_PER_ITEM:
            patch = finding_text.PATCH_ELSEWHERE
        return blocks(patch.caption, patch.diff and escape.fence(patch.diff, "diff"))
