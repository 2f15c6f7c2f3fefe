"""Hits for the secrets that a change brings in."""

from collections.abc import Iterator, Sequence

from checks.masking import DiffSecrets
from checks.secret_formats import FORMATS
from checks.secrets import CREDENTIAL, KEY_FRAGMENT, PASSWORD, PRIVATE_KEY, URL_PASSWORD
from review.diff import FileDiff
from review.finding import Hit
from review.paths import is_test

_UNCERTAIN_KINDS = {URL_PASSWORD: "Password in a URL", PASSWORD: "Possible password", CREDENTIAL: "Possible credential"}
_ADVICE = "Revoke it, as it stays in the history, and load its replacement from the environment or a secret store."


def leak_hits(scans: Sequence[tuple[FileDiff, DiffSecrets]]) -> Iterator[Hit]:
    """Yields a hit for each added secret. A secret that the change also removes, from any file, has only moved."""
    removed = {
        secret.value for file, found in scans for line in file.lines() if line.mark == "-" for secret in found.on(line)
    }
    for file, found in scans:
        spans: dict[str, list[list[int]]] = {}
        for line in sorted(file.added & found.new.keys()):
            for kind in {secret.kind for secret in found.new[line] if secret.value not in removed} - {KEY_FRAGMENT}:
                of_kind = spans.setdefault(kind, [])
                if kind == PRIVATE_KEY and of_kind and of_kind[-1][1] == line - 1:
                    of_kind[-1][1] = line
                else:
                    of_kind.append([line, line])
        yield from (_hit(kind, file.path, *span) for kind, of_kind in spans.items() for span in of_kind)


def _hit(kind: str, path: str, line: int, end_line: int) -> Hit:
    name = _UNCERTAIN_KINDS.get(kind) or next((known.name for known in FORMATS if known.kind == kind), "Private key")
    certain = kind not in _UNCERTAIN_KINDS and not (kind == PRIVATE_KEY and is_test(path))
    who = "Anyone" if certain else "If this is real, anyone"
    return Hit(
        check=f"secret/{kind}",
        strength="certain" if certain else "loose",
        severity="critical" if certain else "warning",
        specialist="security",
        path=path,
        line=line,
        end_line=end_line,
        title=f"{name} committed",
        message=f"{who} who can read the repository can use it. {_ADVICE}",
    )
