"""Reads the JSON object in what a model wrote: an answer, or a tool's arguments.

A server that does not enforce the schema lets reasoning, fences and prose through around it.
"""

import json
import re
from collections.abc import Collection
from typing import Any

TAG = r"(?:\w+:)?(?:think|thinking|thought|reasoning)"
OPENING = rf"<{TAG}>|\[THINK\]|◁think▷|<\|channel\|>analysis"
CLOSING = rf"</{TAG}>|\[/THINK\]|◁/think▷|<\|channel\|>final"
REASONING_ENDS = re.compile(rf"(?<!`)(?:{CLOSING})", re.IGNORECASE)
LANDMARK = re.compile(
    rf'(?<!`)(?:(?P<opening>{OPENING})|(?P<closing>{CLOSING}))|\{{\s*(?:\}}|"(?P<key>\w*)|\Z)|"(?P<stray>\w+)"\s*:',
    re.IGNORECASE,
)
"""A tag that is not quoted in backticks, the start of an object, or a key that is outside any."""


class Unreadable(ValueError):
    """The text holds no single, whole object. The message says so in words that a model can act on."""


def read_object(text: str, keys: Collection[str] = ()) -> dict[str, Any]:
    """Returns the one object outside the reasoning. Nothing is repaired or completed.

    With `keys`, an object that has none of them counts as prose, unless there is no other.
    """
    whole, broken = _objects(text)
    if broken and (not keys or any(key.startswith(tuple(broken)) for key in keys)):
        raise Unreadable("its JSON was broken or cut short")
    fitting = [found for found in whole if found.keys() & keys] or whole
    if not fitting:
        raise Unreadable("it was not JSON")
    # Either might be a draft, or text of the change that the model repeats.
    if any(found != fitting[0] for found in fitting):
        raise Unreadable("it held more than one JSON object")
    return fitting[0]


def _objects(text: str) -> tuple[list[dict[str, Any]], list[str]]:
    """The whole objects after the reasoning, and a key of each broken one, or as much of it as there is.

    An object is passed over in one step, so a tag that it quotes is never taken for one.
    """
    decoder, position = json.JSONDecoder(strict=False), 0
    whole: list[dict[str, Any]] = []
    broken: list[str] = []
    while landmark := LANDMARK.search(text, position):
        position = landmark.end()
        if landmark["opening"]:
            position = _reasoning_end(text, position)
        elif landmark["closing"]:
            # All before it was reasoning, even with no opening tag: many chat templates put that in the prompt.
            whole, broken = [], []
        elif landmark["stray"]:
            broken.append(landmark["stray"])
        else:
            try:
                found, position = decoder.raw_decode(text, landmark.start())
                whole.append(found)
            except (ValueError, RecursionError) as error:
                broken.append(landmark["key"] or "")
                # A broken draft's open string may run on past the end of the reasoning.
                position = max(position, min(getattr(error, "pos", len(text)), _reasoning_end(text, position)))
    return whole, broken


def _reasoning_end(text: str, start: int) -> int:
    return closing.start() if (closing := REASONING_ENDS.search(text, start)) else len(text)
