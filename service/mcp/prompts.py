"""The prompts: each is a way through the tools for one everyday task."""


def pre_merge_check(base: str = "") -> str:
    """Check the current change before it is merged."""
    against = f" with base {base!r}" if base else ""
    return f"""Check whether my change is ready to merge.
1. Call `open_findings` for what the team's reviewer has already said.
2. Call `review_change`{against}, once: it may cost money.
3. Call `impact`{against} and no symbol. Read the callers that my change could break.
4. Call `tests` for the changed symbols, and `lessons` for the changed files.
Tell me what must be fixed, what to test, and what was not checked. If no model read the change, say that first."""


def debug(symptom: str) -> str:
    """Trace a failure to its cause."""
    return f"""Find the cause of this failure: {symptom}
1. Call `search` with the names in it, or with `meaning` if it names nothing, and read those definitions.
2. Call `callers` to follow the bad value back to where it comes from.
3. Call `impact` with no symbol, to see whether the current change reaches this code.
4. Call `tests` for the suspect, and reproduce the failure in one of them.
Give me the cause with its file and line, and the smallest fix. Keep what you confirmed apart from what you suspect."""


def onboard(area: str = "") -> str:
    """Get to know this codebase, or one area of it."""
    return f"""Introduce me to {area or "this codebase"}.
1. Call `architecture` for the main parts and how they depend on each other.
2. Call `search` and `callers` to follow one typical request from start to end.
3. Call `lessons` for what the team expects, and `tests` to see how the central code is tested.
Give me a short tour, and the five files to read first, in order."""
