"""What a change does to one dependency, as a lock file or a submodule tells it."""

from typing import Literal

from review.value import Text, Value


class DependencyChange(Value):
    path: Text
    """The lock file, or the submodule."""
    name: Text
    kind: Literal["added", "removed", "up", "down", "source", "hash", "moved"]
    """`source`: it comes from a new place. `hash`: the same version has other content. `moved`: to another commit."""
    before: Text | None = None
    """The version, or for `source` and `hash` the source and the hash."""
    after: Text | None = None

    @property
    def is_routine(self) -> bool:
        return self.kind in ("added", "removed", "up")
