"""The edits of a fix that reaches beyond its finding's own lines."""

from collections.abc import Sequence

from review.value import Text, Value


class Edit(Value):
    """Replaces adjacent lines of a file at the head."""

    path: Text
    line: int
    old: tuple[Text, ...]
    new: tuple[Text, ...]


def as_diff(edits: Sequence[Edit]) -> str:
    """The edits as a unified diff."""
    rows, path, shift = [], None, 0
    for edit in sorted(edits, key=lambda edit: (edit.path, edit.line)):
        if edit.path != path:
            path, shift = edit.path, 0
            rows += [f"--- a/{path}", f"+++ b/{path}"]
        rows.append(f"@@ -{edit.line},{len(edit.old)} +{edit.line + shift},{len(edit.new)} @@")
        rows += [*(f"-{line}" for line in edit.old), *(f"+{line}" for line in edit.new)]
        shift += len(edit.new) - len(edit.old)
    return "\n".join(rows)
