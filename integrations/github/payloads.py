"""The parts of GitHub's answers that Tercet reads, beyond those in `integrations.payloads`."""

from typing import Annotated

from pydantic import AliasPath, BeforeValidator, Field

from integrations import forge
from integrations.answers import or_else
from integrations.payloads import Authored, Spare, is_marked
from review.value import Text, Value

IsBot = Annotated[bool, BeforeValidator(lambda kind: kind == "Bot"), Field(validation_alias=AliasPath("user", "type"))]


class Viewer(Value):
    login: str | None = Field(None, validation_alias=AliasPath("data", "viewer", "login"))


class Node(Value):
    id: int
    node_id: str
    """What GraphQL knows it by."""


class Written(Authored, Node):
    """A comment or a review, as a feed reads it."""

    body: Annotated[Text, BeforeValidator(lambda body: "" if body is None else body)] = ""
    by_bot: IsBot = False

    @property
    def person(self) -> str | None:
        """Its author, unless that is a bot or Tercet, or is gone."""
        return None if self.by_bot or is_marked(self.body) else self.author


class Comment(Authored, forge.Comment):
    by_bot: IsBot = False


class PostedReview(Authored, forge.PostedReview):
    by_bot: IsBot = False
    commit: str | None = Field(None, validation_alias="commit_id")


class InlineComment(Authored, forge.InlineComment):
    by_bot: IsBot = False
    review: Annotated[int | None, or_else(None)] = Field(None, validation_alias="pull_request_review_id")
    reply_to: int | None = Field(None, validation_alias="in_reply_to_id")
    commit: Spare = Field("", validation_alias="original_commit_id")
