"""Who a team lets decide, and an approver's override of the gate."""

from datetime import datetime

from review.change import Change
from review.value import Text, Value


class Authority(Value):
    """The part of a team's rules that says who may decide."""

    approvers: tuple[Text, ...] = ()
    only_approvers_decide: bool = False
    author_may_approve: bool = False
    author_may_dismiss: bool = True

    @property
    def teams(self) -> list[str]:
        return [name for name in self._names if "/" in name]

    def names(self, login: str) -> bool:
        return login.lower() in self._names

    @property
    def _names(self) -> list[str]:
        return [name.removeprefix("@").lower() for name in self.approvers]


class Override(Value):
    """An approver's word that one head may merge into one target, whatever its review says."""

    author: Text
    reason: Text
    head: str
    target: Text | None
    at: datetime

    def covers(self, change: Change) -> bool:
        return (self.head, self.target) == (change.head, change.target)
