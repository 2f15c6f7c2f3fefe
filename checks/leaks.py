"""Hits for the secrets that a change brings in."""

import asyncio
from collections.abc import Iterator, Sequence

from checks.secret_formats import CLIENT_CONFIGS, FORMATS, GOOGLE_API_KEY
from checks.secret_occurrences import Occurrence, Occurrences, find_occurrences
from checks.secrets import CREDENTIAL, PASSWORD, PRIVATE_KEY, URL_PASSWORD
from review.english import count
from review.finding import Hit, Leak
from review.globs import matches
from review.paths import is_test
from review.rules import Rules
from review.source import MAX_VERSION_BYTES, Source, Version
from review.value import digest

_UNCERTAIN_KINDS = {URL_PASSWORD: "Password in a URL", PASSWORD: "Possible password", CREDENTIAL: "Possible credential"}
_NAMES = {known.kind: known.name for known in FORMATS} | {PRIVATE_KEY: "Private key"} | _UNCERTAIN_KINDS
_REPLACEMENT = "load its replacement from the environment or a secret store"


async def secret_hits(source: Source, rules: Rules) -> list[Hit]:
    """A hit for each secret that the change adds, in any of its commits, and that the team has not allowed."""
    found = await find_occurrences(source)
    return await asyncio.to_thread(lambda: [*dict.fromkeys(_hits(found, rules)), *_unsearched(found.unsearched)])


def _hits(found: Occurrences, rules: Rules) -> Iterator[Hit]:
    def new(occurrences: list[Occurrence]) -> Iterator[Occurrence]:
        for occurrence in occurrences:
            allowed = rules.allows_secret(occurrence.path, _leak(occurrence).fingerprint)
            if not allowed and occurrence.secret.whole not in found.inherited:
                yield occurrence

    committed = {occurrence.secret.whole for occurrence in found.in_commits}
    seen, settled = set[str](), set[str]()
    for occurrences in (found.in_diff, found.in_binaries, found.in_commits):
        for occurrence in new(occurrences):
            secret, certain, public = occurrence.secret.whole, _is_certain(occurrence), _is_public(occurrence)
            if occurrences is found.in_diff:
                yield _hit(occurrence, committed=secret in committed)
            elif not public and secret not in (settled if certain else seen):
                yield _outside_diff(occurrence, committed=secret in committed)
            seen.add(secret)
            if certain or public:
                settled.add(secret)


def _is_public(occurrence: Occurrence) -> bool:
    return occurrence.secret.public or (
        occurrence.secret.kind == GOOGLE_API_KEY and matches(occurrence.path, CLIENT_CONFIGS)
    )


def _is_certain(occurrence: Occurrence) -> bool:
    kind = occurrence.secret.kind
    return not (
        kind in _UNCERTAIN_KINDS or (kind == PRIVATE_KEY and is_test(occurrence.path)) or _is_public(occurrence)
    )


def _leak(occurrence: Occurrence) -> Leak:
    secret = occurrence.secret
    # Any hash of a weak password gives it away, so its fingerprint names only its place.
    public = ("place", occurrence.path, occurrence.prefix) if secret.guessable else (secret.whole,)
    return Leak(fingerprint=digest(*public), identity=digest("identity", secret.whole))


def _hit(occurrence: Occurrence, *, committed: bool) -> Hit:
    certain, leak = _is_certain(occurrence), _leak(occurrence)
    danger = f"{'Anyone' if certain else 'If this is real, anyone'} who can read the repository can use it."
    if _is_public(occurrence):
        advice = "This kind of key ships in the app and is public by design. It only needs restricting to that app."
    elif committed:
        advice = f"{danger} Deleting it does not help, as it stays in the history. Revoke it, and {_REPLACEMENT}."
    else:
        advice = f"{danger} Take it out, and {_REPLACEMENT}. If it was ever pushed, revoke it."
    return Hit(
        check=f"secret/{occurrence.secret.kind}",
        strength="certain" if certain else "loose",
        severity="critical" if certain else "suggestion" if _is_public(occurrence) else "warning",
        specialist="security",
        path=occurrence.path,
        line=occurrence.line,
        end_line=occurrence.end_line,
        title=f"{_NAMES[occurrence.secret.kind]} committed",
        message=f"{advice} If it is harmless, add `{leak.fingerprint}` to `allow_secrets` on the base branch.",
        leak=leak,
    )


def _outside_diff(occurrence: Occurrence, *, committed: bool) -> Hit:
    """A hit that carries its own quote. No model is shown these lines, so a doubtful one becomes a suggestion."""
    hit = _hit(occurrence, committed=committed)
    return hit.but(
        strength="certain",
        severity="critical" if _is_certain(occurrence) else "suggestion",
        end_line=hit.line,
        side="old" if occurrence.commit else "new",
        quote=occurrence.prefix + occurrence.secret.mask,
        message=f"Commit {occurrence.commit[:7]} added it. {hit.message}" if occurrence.commit else hit.message,
    )


def _unsearched(versions: Sequence[Version]) -> Iterator[Hit]:
    if versions:
        yield Hit(
            check="history/unsearched",
            strength="certain",
            severity="suggestion",
            specialist="security",
            path=versions[0].path or ".",
            line=1,
            end_line=1,
            side="old",
            quote="",
            title="Part of the history was not searched for secrets",
            message=f"Tercet could not read {count(len(versions), 'version')} of a file, the first in commit "
            f"{versions[0].commit[:7]}. A version is over {MAX_VERSION_BYTES // 10**6} MB, or this clone lacks it.",
        )
