"""Addresses of a change's code on its forge."""

import hashlib
from typing import NamedTuple
from urllib.parse import quote

from review.change import Change
from review.finding import Finding
from review.languages import is_prose

RENDERED = (".ipynb", ".csv", ".tsv", ".svg")


class Layout(NamedTuple):
    """How one kind of forge lays out its pages."""

    name: str
    files: str
    """What stands between a repository's address and a commit's id."""
    as_source: str
    """The query that shows the lines of a file which would otherwise be rendered."""
    diff: str
    """What stands between a pull request's address and the hash that names a file in its diff."""
    diff_hash: str
    span: str = "L{}-L{}"


class Links(NamedTuple):
    change: Change
    layout: Layout

    @property
    def forge(self) -> str:
        return self.layout.name

    def lines(self, finding: Finding) -> str:
        """The finding's lines in the commit that was reviewed. Removed ones may have had another path."""
        if finding.side == "old":
            return self.diff(finding.path)
        repository = (self.change.url or "").rsplit("/", 2)[0]
        query = f"?{self.layout.as_source}" if is_prose(finding.path) or finding.path.endswith(RENDERED) else ""
        span = (self.layout.span if finding.end_line > finding.line else "L{}").format(finding.line, finding.end_line)
        return f"{repository}/{self.layout.files}/{self.change.head}/{quote(finding.path)}{query}#{span}"

    def diff(self, path: str) -> str:
        anchor = hashlib.new(self.layout.diff_hash, path.encode(), usedforsecurity=False).hexdigest()
        return f"{self.change.url}/{self.layout.diff}{anchor}"
