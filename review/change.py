"""What is under review: a change, and the repository that it belongs to."""

from review.errors import BadInput
from review.value import Text, Value

MIN_SHA_LENGTH = 7


class Repository(Value):
    id: str
    """Survives a rename: `FORGE:HOST:NUMBER` or `local:PATH`."""
    name: Text
    """`owner/name` on GitHub, `FORGE:owner/name` on another forge, or the path of a local repository."""


class Change(Value):
    """A pull request, a branch, a range, uncommitted work or a patch, at one head."""

    repository: Text
    head: str
    """A commit id. Uncommitted work has the id of its tree, and a patch has its hash."""
    base: str | None = None
    """The merge base. None for a patch, and until git has been asked."""
    number: int | None = None
    branch: Text | None = None
    target: Text | None = None
    """The branch that the change would merge into. Rules come from there."""
    target_hint: str | None = None
    """A commit that the forge moves whenever the merge base may have moved."""
    title: Text = ""
    description: Text = ""
    author: Text | None = None
    url: str | None = None
    whole: bool = False
    """An audit: the files are shown as if they were added, though nothing is changing."""
    from_fork: bool | None = None
    """Whether a pull request's commits came from outside the repository's own branches. None if that is not known."""
    draft: bool = False
    labels: tuple[Text, ...] = ()
    closing_words: tuple[str, ...] = ()
    """The words that close an issue on its forge, besides the forms of close, fix and resolve that all share."""

    @property
    def key(self) -> str:
        """Names the change within its repository, whatever its head."""
        return str(self.number) if self.number is not None else self.branch or self.head

    def is_same(self, other: "Change") -> bool:
        """Whether both are one head aimed at one target, which is what a verdict or a decision is about."""
        return (self.head, self.target) == (other.head, other.target)

    def has_head(self, sha: str) -> bool:
        """Whether `sha` is its head, or enough of the start of it."""
        return len(sha) >= MIN_SHA_LENGTH and self.head.startswith(sha.lower())

    def is_by(self, login: str) -> bool:
        return login.lower() == (self.author or "").lower()

    @property
    def pull_number(self) -> int:
        if self.number is None:
            raise BadInput(f"{self.label} is not a pull request. Name one as OWNER/NAME#N.")
        return self.number

    @property
    def label(self) -> str:
        if self.whole:
            return self.repository
        if self.number is not None:
            return f"{self.repository}#{self.number}"
        return f"{self.repository}@{self.branch or self.head[:7]}"
