"""The base of every value that is stored or crosses a module border."""

import hashlib
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    def but(self, **changes: Any) -> Self:
        """A copy with these fields changed. An unknown field or a wrong value raises `ValidationError`."""
        # All changes are in place before any is validated, since a model's own validator may relate them.
        copy = self.model_copy(update=changes)
        for name, value in changes.items():
            self.__pydantic_validator__.validate_assignment(copy, name, value)
        return copy


def storable(text: str) -> str:
    """Replace NULs and lone surrogates, which neither PostgreSQL nor a checkpoint can hold."""
    return text.encode(errors="replace").decode().replace("\0", "\ufffd")


def clipped(text: str, length: int) -> str:
    """At most that many characters, the last of which shows a cut."""
    return text if len(text) <= length else f"{text[: length - 1]}…"


Text = Annotated[str, BeforeValidator(lambda value: storable(value) if isinstance(value, str) else value)]
"""A string that came from outside."""

Choice = TypeVar("Choice")
AnyCase = Annotated[Choice, BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)]
"""Neither people nor models keep to the letter case of a choice."""


def _line_or_zero(value: Any, validate: ValidatorFunctionWrapHandler) -> int:
    try:
        line: int = validate(value)
    except ValidationError:
        return 0
    return line if 0 <= line < 2**31 else 0


LineHint = Annotated[int, WrapValidator(_line_or_zero)]
"""A line number that a model gave. One that no file could have, and no checkpoint could hold, becomes 0: no hint."""


def digest(*parts: str, length: int = 16) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:length]
