"""Account for every changed file before any is read: to be read, excluded by a rule, or unreadable."""

from collections.abc import Collection, Mapping, Sequence
from posixpath import dirname, join, normpath

from review.dependency import MAX_LISTED, Listing, is_lock_file
from review.diff import MAX_FILE_BYTES, FileDiff
from review.globs import matches
from review.media import NOT_MEDIA, has_media_name
from review.record import FileState
from review.rules import Rules

LOCK_FILE = "lock file"
BUILT_IN = {
    LOCK_FILE: (
        *("*.lock", "*.lockb", "*.lockfile", "go.sum", "go.work.sum", "npm-shrinkwrap.json", "package-lock.json"),
        *("packages.lock.json", "pnpm-lock.yaml", "Package.resolved", ".terraform.lock.hcl"),
    ),
    "vendored": ("/vendor/", "/third_party/", "node_modules/"),
    "generated": ("*.min.js", "*.min.css", "*.js.map", "*.css.map", "*.pb.go", "*_pb2.py", "*_pb2.pyi"),
}
RULE_FILES = (
    *("/.tercet.yml", "/.tercet.yaml", ".gitattributes", "agents.md", "claude.md", "review.md"),
    *("/.github/copilot-instructions.md", ".cursorrules", "**/.cursor/rules/"),
)
"""Files that steer reviews. They are never excluded, and an edit to one is pointed out."""
LFS_POINTERS = ("version https://git-lfs.github.com/spec/", "version https://hawser.github.com/spec/")
MAX_UNLISTED_CHARS = 60_000
"""How much of a lock file's diff security reads when no list can be made of it."""

Exclusions = dict[str, tuple[str, ...]]


def triage(
    diff: Sequence[FileDiff],
    rules: Rules,
    attributes: str,
    skipped: str | None = None,
    locks: Mapping[str, Listing] | None = None,
) -> tuple[FileState, ...]:
    """Give each changed file its first state.

    `attributes` is the target branch's `.gitattributes`, and `skipped` names a rule that excludes the whole change.
    A lock file that is in `locks` is read if its list calls for that.
    """
    exclusions = {
        **({skipped: ("*",)} if skipped else {}),
        **BUILT_IN,
        "exclude pattern": rules.exclude,
        **_marked(attributes),
    }
    locks = locks or {}
    # Every lock file is generated, so a mark that says so is no wish to leave it unread.
    wished = {rule: globs for rule, globs in exclusions.items() if rule not in (LOCK_FILE, _mark("generated"))}
    excluded = {
        file.path: rule
        for file in diff
        if (rule := _excluding_rule(file, wished if file.path in locks else exclusions) or _routine(file, locks))
    }
    return tuple(
        _state(file, excluded, locks.get(file.path)).but(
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


def _routine(file: FileDiff, locks: Mapping[str, Listing]) -> str | None:
    listing = locks.get(file.path)
    return LOCK_FILE if listing and not listing.needs_reading and is_lock_file(file.old_path or file.path) else None


def _state(file: FileDiff, excluded: Mapping[str, str], listing: Listing | None) -> FileState:
    if file.path in excluded:
        return FileState(path=file.path, patch=file.patch, state="excluded", reason=excluded[file.path], readable=False)
    cause = (listing and _why_unlisted(file, listing)) or _why_unreadable(file, excluded)
    return FileState(
        path=file.path, patch=file.patch, state="unreviewed", reason=cause or "not read yet", readable=not cause
    )


def _why_unlisted(file: FileDiff, listing: Listing) -> str | None:
    if listing.overflows:
        return f"a lock file with more than {MAX_LISTED} changes that are not routine"
    if listing.fault and (not file.hunks or sum(len(line.text) for line in file.lines()) > MAX_UNLISTED_CHARS):
        return f"{listing.fault}, and its diff cannot be read in its place"
    return None


def _why_unreadable(file: FileDiff, excluded: Collection[str]) -> str | None:
    if file.unread:
        return file.unread
    if file.content == "submodule":
        return f"{file.mode or 'a submodule'}, whose code is in another repository"
    if file.content == "binary":
        return NOT_MEDIA
    if file.content == "too_large":
        return f"larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB for one file"
    if file.status == "deleted" or has_media_name(file.path) or not file.hunks:
        return None
    first = next((line.text for line in file.hunks[0].lines if line.new == 1), "")
    if file.content == "symlink" and (target := normpath(join(dirname(file.path), first))) in excluded:
        return f"a link to {target}, which is changed too and is not read"
    if first.startswith(LFS_POINTERS):
        return "a pointer to content in Git LFS"
    return None


def _excluding_rule(file: FileDiff, exclusions: Exclusions) -> str | None:
    if matches(file.path.lower(), RULE_FILES):
        return None
    for rule, globs in exclusions.items():
        if file.content == "submodule" and rule in BUILT_IN:
            continue
        # Both names must match, or moving a file into an excluded folder would hide an edit to it.
        if all(matches(path, globs) for path in _names(file)):
            return rule
    # A bare patch does not hold a binary file's content, so there the name has to do.
    if file.content == "binary" and not file.unread and has_media_name(file.path):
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
        marked[_mark(kind)] = globs
    return marked


def _mark(kind: str) -> str:
    return f"marked {kind} on the base branch"
