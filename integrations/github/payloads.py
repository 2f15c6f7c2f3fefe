"""The parts of GitHub's answers that Tercet reads, beyond those in `integrations.payloads`."""

from typing import Annotated

from pydantic import AliasPath, Field

from integrations import forge
from integrations.answers import or_else
from integrations.payloads import Authored, Spare
from review.value import Value


class Viewer(Value):
    login: str | None = Field(None, validation_alias=AliasPath("data", "viewer", "login"))


class Comment(Authored, forge.Comment):
    pass


class PostedReview(Authored, forge.PostedReview):
    commit: str | None = Field(None, validation_alias="commit_id")


class InlineComment(Authored, forge.InlineComment):
    review: Annotated[int | None, or_else(None)] = Field(None, validation_alias="pull_request_review_id")
    reply_to: int | None = Field(None, validation_alias="in_reply_to_id")
    commit: Spare = Field("", validation_alias="original_commit_id")
