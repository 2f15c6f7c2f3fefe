"""Small pieces of English for reasons and questions."""

from collections.abc import Sequence


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else plural(noun)}"


def plural(noun: str) -> str:
    if noun.endswith("y") and noun[-2] not in "aeiou":
        return f"{noun[:-1]}ies"
    return noun + ("es" if noun.endswith("s") else "s")


def join_names(names: Sequence[str], limit: int = 3) -> str:
    """`a`, `a and b`, or `a, b, c and 4 more`."""
    shown = [*names[:limit], f"{len(names) - limit:,} more"] if len(names) > limit else list(names)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def how_to_install(extra: str = "") -> str:
    """The sentence that says how to install Tercet again, with this extra."""
    wanted = f".[{extra}]" if extra else "."
    return f"In Tercet's folder and environment, run: pip install '{wanted}'"
