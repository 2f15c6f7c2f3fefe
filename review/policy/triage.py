"""Account for every changed file before any is read: to be read, excluded by a rule, or unreadable."""

from collections.abc import Sequence

from review.diff import MAX_FILE_BYTES, FileDiff
from review.globs import matches
from review.languages import is_source
from review.record import FileState
from review.rules import Rules

BUILT_IN = {
    "lock file": (
        *("*.lock", "*.lockb", "*.lockfile", "go.sum", "go.work.sum", "npm-shrinkwrap.json", "package-lock.json"),
        *("packages.lock.json", "pnpm-lock.yaml", "Package.resolved", ".terraform.lock.hcl"),
    ),
    "vendored": ("/vendor/", "/third_party/", "node_modules/"),
    "generated": ("*.min.js", "*.min.css", "*.js.map", "*.css.map", "*.pb.go", "*_pb2.py", "*_pb2.pyi"),
}
RULE_FILES = ("/.tercet.yml", "/.tercet.yaml", ".gitattributes", "agents.md", "claude.md", "review.md")
"""Files that steer reviews. They are never excluded, and an edit to one is pointed out."""

Exclusions = dict[str, tuple[str, ...]]


def triage(
    diff: Sequence[FileDiff], rules: Rules, attributes: str, skipped: str | None = None
) -> tuple[FileState, ...]:
    """Give each changed file its first state.

    `attributes` is the target branch's `.gitattributes`, and `skipped` names a rule that excludes the whole change.
    """
    exclusions = {
        **({skipped: ("*",)} if skipped else {}),
        **BUILT_IN,
        "exclude pattern": rules.exclude,
        **_marked(attributes),
    }
    return tuple(
        _state(file, exclusions).but(
            sensitive=any(matches(path, rules.sensitive) for path in _names(file)),
            rules=rules.fingerprint(file.path),
        )
        for file in diff
    )


def rule_edits(diff: Sequence[FileDiff]) -> tuple[str, ...]:
    return tuple(
        f"This change edits {path}. The edit has no effect on this review: rules come from the base branch."
        for file in diff
        for path in _names(file)
        if matches(path.lower(), RULE_FILES)
    )


def _state(file: FileDiff, exclusions: Exclusions) -> FileState:
    state = FileState(path=file.path, patch=file.patch, state="unreviewed", readable=False)
    if rule := _excluding_rule(file, exclusions):
        return state.but(state="excluded", reason=rule)
    if file.content == "binary":
        return state.but(reason="binary content under a source file's name")
    if file.content == "too_large":
        return state.but(reason=f"larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB for one file")
    return state.but(readable=True, reason="not read yet")


def _excluding_rule(file: FileDiff, exclusions: Exclusions) -> str | None:
    if matches(file.path.lower(), RULE_FILES):
        return None
    for rule, globs in exclusions.items():
        # Both names must match, or moving a file into an excluded folder would hide an edit to it.
        if all(matches(path, globs) for path in _names(file)):
            return rule
    if file.content == "submodule":
        return "submodule"
    if file.content == "binary" and (file.status == "deleted" or not is_source(file.path)):
        return "binary"
    return None


def _names(file: FileDiff) -> list[str]:
    return [file.path, file.old_path] if file.old_path else [file.path]


def _marked(attributes: str) -> Exclusions:
    lines = [line.split() for line in attributes.splitlines() if not line.lstrip().startswith(("#", "!"))]
    marked = {}
    for kind in ("generated", "vendored"):
        name = f"linguist-{kind}"
        sign = {name: "", f"{name}=true": "", f"-{name}": "!", f"!{name}": "!", f"{name}=false": "!"}
        globs = tuple(sign[word] + words[0] for words in lines for word in words[1:] if word in sign)
        marked[f"marked {kind} on the base branch"] = globs
    return marked
