"""Reads a forge's JSON, so that one damaged item costs no more than itself."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import structlog
from pydantic import TypeAdapter, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from integrations.forge import MARKER_START
from integrations.forge_kind import ForgeKind
from review.errors import Outage

T = TypeVar("T")
Vital = Callable[[object], bool]
"""Says of a damaged item whether the list would mislead without it."""


class NotTheApi(Exception):
    """The answer is something else altogether, such as a proxy's page."""


class Unreadable(Outage):
    """One thing on the forge is damaged. Only the work that needs it must wait."""


def or_else(spare: object) -> WrapValidator:
    """Marks a field that is not worth the loss of its item."""

    def read(value: object, validate: ValidatorFunctionWrapHandler) -> object:
        try:
            return validate(value)
        except ValidationError:
            return spare

    return WrapValidator(read)


def always(item: object) -> bool:
    return True


def never(item: object) -> bool:
    return False


def may_be_by(login: str) -> Vital:
    """For a list in which Tercet looks for what it has written: what it misses there, it would write again."""

    def vital(item: object) -> bool:
        match item:
            case {"user": {"login": str(author)}} | {"author": {"username": str(author)}}:
                return author == login
        return MARKER_START in str(item)

    return vital


def decoded(text: str) -> object:
    # Unlike pydantic's parser, this one takes half a surrogate pair, which a forge leaves when it cuts a text short.
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        raise NotTheApi from None


def one(forge: ForgeKind[Any], given: object, shape: type[T]) -> T:
    try:
        return cast("T", _reader(cast("type", shape)).validate_python(given))
    except ValidationError as error:
        if not (isinstance(given, dict) and "id" in given):
            raise NotTheApi from None
        raise _unreadable(forge, given, error) from None


def many(forge: ForgeKind[Any], given: object, shape: type[T], vital: Vital = never) -> list[T]:
    """The sound items of a list. A damaged one is logged, or raises `Unreadable` if it is `vital`."""
    if not isinstance(given, list):
        raise NotTheApi
    sound, reader = [], _reader(cast("type", shape))
    for item in given:
        try:
            sound.append(reader.validate_python(item))
        except ValidationError as error:
            if vital(item):
                raise _unreadable(forge, item, error) from None
            structlog.get_logger().warning("an item is passed over", cause=str(_unreadable(forge, item, error)))
    return sound


def _unreadable(forge: ForgeKind[Any], item: object, error: ValidationError) -> Unreadable:
    """It quotes none of the item's text, which may hold a secret."""
    match item:
        case {"number": int(number)} | {"iid": int(number)}:
            name = f"#{number}"
        case {"id": int(number)}:
            name = f"item {number}"
        case _:
            name = "an item"
    fields = ", ".join(sorted({str(fault["loc"][0]) for fault in error.errors() if fault["loc"]})) or "all of it"
    cure = "Edit or delete it there, and check any proxy."
    return Unreadable(forge.name, f"{forge.title} sent {name} in a form that cannot be read ({fields}). {cure}")


@cache
def _reader(shape: type) -> TypeAdapter[Any]:
    return TypeAdapter(shape)
